//! `run` on each driver, on none, and on one that misbehaves.

use crate::npy::{RUN_LOOKUP, lookup_folder, printed};

const RESULT: &str = "output 0: 3xf32 = [13.5, 11.5, 12.5]\n";

/// A script that starts with one of the functions of `scripts/drivers.sh`.
fn on(driver: &str, script: &str) -> String {
    format!("cd '{}/..'; . scripts/drivers.sh; cd \"$OLDPWD\"; use_{driver}; {script}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn each_driver_gives_the_result() {
    let folder = lookup_folder();
    for driver in ["lavapipe_22", "lavapipe_26", "swiftshader"] {
        assert_eq!(printed(&folder, &on(driver, RUN_LOOKUP)), RESULT, "{driver}");
    }
}

#[test]
fn the_validation_layer_says_nothing() {
    let script = format!("use_validation; {RUN_LOOKUP} --repeat 2 --profile -o y.npy");
    let output = lookup_folder().run(&on("lavapipe_26", &script), 0);
    let [printed, loader] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(loader.contains("Insert instance layer \"VK_LAYER_KHRONOS_validation\""), "{loader}");
    assert!(!printed.contains("Validation"), "{printed}");
}

#[test]
fn a_target_with_more_than_the_device_has_is_refused() {
    let folder = lookup_folder();
    folder.write("p.mlir", "func.func @main(%x: f16) -> f16 { %y = arith.mulf %x, %x : f16\n return %y : f16 }");
    let message = folder.refusal(&on("swiftshader", "spvlower run p.mlir --input bias.npy --target android-15"), 1);
    assert!(message.contains("lacks shaderFloat16\nhelp: without --target"), "{message}");
    assert_eq!(printed(&folder, &on("swiftshader", "spvlower run p.mlir --input bias.npy")), "output 0: f16 = 100.0\n");
}

#[test]
fn without_a_driver_or_a_loader_it_says_what_to_install() {
    let folder = lookup_folder();
    folder.write("libvulkan.so.1", "not a library");
    for setting in ["VK_ICD_FILENAMES=none", "LD_LIBRARY_PATH=."] {
        let message = folder.refusal(&format!("{setting} {RUN_LOOKUP}"), 1);
        assert!(message.contains("there is no Vulkan device") && message.contains("mesa-vulkan-drivers"), "{message}");
    }
}

/// A script that runs `command` with `mock_loader.c` in front of the real loader.
fn mocked(command: &str) -> String {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/mock_loader.c");
    format!(
        "cc -shared -fPIC -Wall -Wextra -Wpedantic -Werror '{source}' -o libvulkan.so.1 -ldl
         export REAL_LOADER=$(cc -print-file-name=libvulkan.so) LD_LIBRARY_PATH=.; {command}"
    )
}

#[test]
fn a_lost_device_is_an_error_and_leaves_no_output() {
    let folder = lookup_folder();
    let script = mocked(&format!(
        "n=1; until LOSE_AT_SUBMISSION=$n {RUN_LOOKUP} -o y.npy --stats s.json 2>error; do
           grep 'lookup.mlir: error: the device was lost' error; test ! -e y.npy; test ! -e s.json; n=$((n + 1))
         done"
    ));
    assert!(printed(&folder, &script).lines().count() > 4);
}

#[test]
fn memory_that_the_host_cannot_map_holds_the_buffers() {
    let output = lookup_folder().run(&mocked(&format!("DISCRETE=1 {RUN_LOOKUP}")), 0);
    assert_eq!(String::from_utf8_lossy(&output.stdout), RESULT);
    // The two inputs, the output, the weights and the word for assertions.
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("device-local").count(), 5);
}

#[test]
fn a_long_run_shows_progress_only_on_a_terminal() {
    let folder = lookup_folder();
    let slow = format!("SLOW=1 {RUN_LOOKUP}");
    let script =
        mocked(&format!("{slow} 2>quiet; test ! -s quiet; TERM=xterm script -qec 'stty cols 80; {slow}' /dev/null"));
    let screen = printed(&folder, &script);
    assert!(screen.contains("running") && screen.contains(" 0/"), "{screen}");
}
