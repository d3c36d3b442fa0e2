//! What `plan` writes.

use crate::npy::{LOOKUP, lookup_folder, printed};
use serde_json::Value;

/// No driver can be found, since planning needs none.
const PLAN: &str = "VK_ICD_FILENAMES=none spvlower plan lookup.mlir --target android-2021";

#[test]
fn the_folder_holds_the_files_that_the_plan_names() {
    let folder = lookup_folder();
    folder.run(&format!("{PLAN} --bind 0=3 -o out/bound; {PLAN} --input ids.npy -o out/given; diff -r out/*"), 0);
    let plan: Value = serde_json::from_slice(&folder.read("out/bound/plan.json")).unwrap();
    let files = |key: &str| -> Vec<_> {
        let names = plan[key].as_array().unwrap().iter().filter_map(|item| item["file"].as_str());
        names.map(|name| folder.read(&format!("out/bound/{name}"))).collect()
    };
    let (modules, weights) = (files("modules"), files("buffers"));
    assert_eq!(printed(&folder, "ls out/bound").lines().count(), modules.len() + weights.len() + 1);
    assert!(!modules.is_empty() && modules.iter().all(|module| module.starts_with(&0x0723_0203u32.to_le_bytes())));
    assert!(weights[0].starts_with(bytemuck::cast_slice(&[1.5f32, 2.5, 3.5])));
}

#[test]
fn a_failure_leaves_no_folder() {
    let folder = lookup_folder();
    assert!(folder.refusal(&format!("{PLAN} -o out/plan"), 1).starts_with("lookup.mlir:1:"));
    assert!(folder.refusal(&format!("{PLAN} --bind 0=3"), 2).contains("-o must name a folder"));
    assert!(folder.refusal(&format!("{PLAN} --bind 0=3 -o ids.npy/plan"), 1).contains("cannot make the folder"));
    folder.run("test ! -e out", 0);
}

#[test]
fn the_kernels_that_are_printed_can_be_compiled() {
    lookup_folder()
        .run(&format!("{PLAN} --bind 0=3 --emit mlir | spvlower compile - --target android-2021 -o k.spv"), 0);
}

#[test]
fn the_drawing_follows_the_data_and_names_stay_text() {
    let folder = lookup_folder();
    folder.write("lookup.mlir", &LOOKUP.replace("@lookup", r#"@"a\22]; \\N &lt;\0A""#));
    let dot = printed(&folder, &format!("{PLAN} --bind 0=3 --emit dot"));
    assert!(dot.starts_with("digraph plan {\n  label=\"a\\\"]; \\\\N &amp;lt; \";\n"), "{dot}");
    for part in ["input0 -> step", "input1 -> step", " -> output0;", "weights", "linalg.map 7:", "3xi32"] {
        assert!(dot.contains(part), "{part}: {dot}");
    }
}
