//! The command as a shell sees it: statuses, streams and files.
#![cfg(unix)]

mod shell;

use serde_json::{Value, json};
use shell::Folder;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

const KERNEL: &str = r#"gpu.module @m {
  gpu.func @k(%x: memref<?x?xi1>, %y: memref<4xf32>, %by: f32, %on: i1)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %flag = memref.load %x[%i, %i] : memref<?x?xi1>
    %both = arith.andi %flag, %on : i1
    %weight = arith.uitofp %both : i1 to f32
    %scaled = arith.mulf %weight, %by : f32
    memref.store %scaled, %y[%i] : memref<4xf32>
    gpu.return
  }
}"#;

impl Folder {
    /// A folder that holds `k.mlir`, and `bad.mlir` with a fault on line 6.
    fn new() -> Self {
        let folder = Self::empty();
        folder.write("k.mlir", KERNEL);
        folder.write("bad.mlir", &KERNEL.replace("%flag, %on", "%flag, %off"));
        folder
    }

    fn module(&self, flags: &str) -> Vec<u8> {
        self.run(&format!("spvlower compile k.mlir -o - {flags}"), 0).stdout
    }

    fn reflection(&self, flags: &str) -> Value {
        serde_json::from_slice(
            &self.run(&format!("spvlower compile k.mlir -o /dev/null --reflect - {flags}"), 0).stdout,
        )
        .unwrap()
    }
}

#[test]
fn every_kind_of_output_gets_the_same_bytes() {
    let folder = Folder::new();
    let expected = folder.module("");
    assert_eq!(expected[..4], 0x0723_0203_u32.to_le_bytes());
    for script in [
        "spvlower compile - -o - < k.mlir",
        "spvlower compile k.mlir -o new.spv; cat new.spv",
        "spvlower compile k.mlir -o /dev/stdout | cat",
        "mkfifo pipe; spvlower compile k.mlir -o pipe & cat pipe; wait; test -p pipe",
        "mkdir sub; ln -s ../absent.spv sub/link; spvlower compile k.mlir -o sub/link; test -L sub/link; cat absent.spv",
        "printf x > log; spvlower compile k.mlir -o /dev/stdout >> log; test $(head -c1 log) = x; tail -c +2 log",
    ] {
        assert_eq!(folder.run(script, 0).stdout, expected, "{script}");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_links() {
    let folder = Folder::new();
    let path = folder.0.path().join("out.spv");
    folder.write("out.spv", &"old".repeat(9999));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out.spv", folder.0.path().join("link")).unwrap();
    folder.run("spvlower compile k.mlir -o link; test -L link", 0);
    assert_eq!(folder.read("out.spv"), folder.module(""));
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out.spv", "old");
    for (script, start) in [
        ("spvlower compile bad.mlir -o out.spv", "bad.mlir:6:31: error: "),
        ("spvlower compile - -o out.spv < bad.mlir", "<stdin>:6:31: error: "),
        ("spvlower compile absent.mlir -o out.spv", "absent.mlir: error: cannot read"),
        ("spvlower compile . -o out.spv", ".: error: cannot read"),
        ("yes | spvlower compile - -o out.spv --max-input-bytes 1000", "<stdin>"),
        ("spvlower compile k.mlir -o out.spv --entry other", "k.mlir"),
        ("spvlower compile k.mlir -o out.spv --reflect absent/out.json", "absent/out.json: error: cannot write"),
        ("spvlower compile k.mlir -o out.spv --reflect .", ".: error: cannot write"),
        ("trap '' XFSZ; ulimit -f 0; spvlower compile k.mlir -o out.spv", "out.spv: error: cannot write"),
    ] {
        let message = folder.refusal(script, 1);
        assert!(message.starts_with(start), "{script}: {message}");
        assert_eq!(folder.read("out.spv"), b"old");
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3, "{script} left a file behind");
    }
}

#[test]
fn a_wrong_command_line_is_status_2() {
    let folder = Folder::new();
    for flags in [
        "--target android-2020",
        "--target '#spirv.target_env<'",
        "--workgroup-size 0,1,1",
        "--workgroup-size 1,1,1,1",
        "--bind 0",
        "--bind 0=4x-1",
        "--bind 2=two",
        "--bind 2=18446744073709551615",
        "--may-alias 0",
        "--fastmath quick",
        "--bool-bits 4",
        "--reflect ./out.spv",
        "--unknown",
    ] {
        let message = folder.refusal(&format!("spvlower compile k.mlir -o out.spv {flags}"), 2);
        assert!(message.contains(flags.split(' ').next().unwrap()), "{message}");
    }
    folder.refusal("spvlower", 2);
    folder.refusal("spvlower compile k.mlir", 2);
}

#[test]
fn each_flag_changes_the_module() {
    let folder = Folder::new();
    let mut modules = [
        "",
        "--target android-15",
        "--workgroup-size 2,2",
        "--bind 0=?x8",
        "--bind 2=-1.5",
        "--bind 2=3",
        "--bind 3=true",
        "--bind 3=false",
        "--scalars uniform",
        "--scalars buffer",
        "--fastmath nnan,contract,reassoc",
        "--bool-bits 1",
        "--index-bits 64",
        "--target android-15 --emit mlir",
    ]
    .map(|flags| (folder.module(flags), flags));
    modules.sort();
    modules.windows(2).for_each(|pair| assert!(pair[0].0 != pair[1].0, "`{}` and `{}`", pair[0].1, pair[1].1));
}

#[test]
fn promises_reach_the_lowering() {
    let folder = Folder::new();
    folder.write("k.mlir", &KERNEL.replace("gpu.return", "gpu.barrier gpu.return"));
    assert_ne!(folder.module("--no-alias"), folder.module(""));
    assert_eq!(folder.module("--no-alias --may-alias 0,1"), folder.module(""));
    let reflection = folder.run("spvlower compile k.mlir -o k.spv --subgroup-size 16 --reflect -", 0).stdout;
    assert_eq!(serde_json::from_slice::<Value>(&reflection).unwrap()["entry_points"][0]["subgroup_size"], json!(16));
}

#[test]
fn reflection_describes_the_interface_and_the_device() {
    let folder = Folder::new();
    let target = "'#spirv.target_env<#spirv.vce<v1.0, [Shader, StorageBuffer8BitAccess], \
        [SPV_KHR_8bit_storage, SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>'";
    let expected = json!({
        "spirv_version": "1.0",
        "capabilities": ["Shader", "StorageBuffer8BitAccess"],
        "extensions": ["SPV_KHR_storage_buffer_storage_class", "SPV_KHR_8bit_storage"],
        "vulkan_version": "1.0",
        "vulkan_features": ["storageBuffer8BitAccess"],
        "vulkan_extensions": ["VK_KHR_storage_buffer_storage_class", "VK_KHR_8bit_storage"],
        "entry_points": [{
            "name": "k",
            "workgroup_size": [4, 1, 1],
            "subgroup_size": null,
            "workgroup_memory_bytes": 0,
            "push_constant_bytes": 8,
            "bindings": [
                {"argument": 0, "set": 0, "binding": 0, "kind": "storage_buffer", "element": "i1", "element_bits": 8,
                 "bytes": null, "read": true, "written": false},
                {"argument": 1, "set": 0, "binding": 1, "kind": "storage_buffer", "element": "f32", "element_bits": 32,
                 "bytes": 16, "read": false, "written": true},
            ],
            "slots": [
                {"argument": 0, "role": "size", "dimension": 0, "offset": 0, "bytes": 4, "type": "index"},
                {"argument": 2, "role": "value", "dimension": 0, "offset": 4, "bytes": 4, "type": "f32"},
            ],
        }],
    });
    assert_eq!(folder.reflection(&format!("--target {target} --bind '0=?x8' --bind 3=true")), expected);
    assert_eq!(folder.reflection("--target opencl1.2").get("vulkan_version"), None);
}

#[test]
fn names_stay_text_in_json() {
    let folder = Folder::new();
    folder.write("k.mlir", &KERNEL.replace("@k", r#"@"a\22\\{}\0A\1B[2Jé𝄞""#));
    assert_eq!(folder.reflection("")["entry_points"][0]["name"], "a\"\\{}\n\x1b[2Jé𝄞");
    let text = folder.run("spvlower compile k.mlir -o /dev/null --reflect -", 0).stdout;
    assert!(text.iter().all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
}

#[test]
fn each_listed_target_is_taken() {
    let folder = Folder::new();
    let listing = String::from_utf8(folder.run("spvlower targets", 0).stdout).unwrap();
    let names: Vec<_> = listing.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    assert!(names.contains(&"android-2021") && names.contains(&"vulkan1.4"));
    names.iter().for_each(|name| assert!(!folder.module(&format!("--target {name}")).is_empty()));
}

#[test]
fn the_manual_is_true() {
    shell::follow("docs/command-line.md");
}

#[test]
fn a_tensor_argument_is_refused_however_scalars_are_passed() {
    let folder = Folder::new();
    folder.write("k.mlir", &KERNEL.replace("%on: i1", "%on: i1, %t: tensor<2xf32>"));
    for flags in ["", "--scalars buffer"] {
        assert!(folder.refusal(&format!("spvlower compile k.mlir -o - {flags}"), 1).contains("a tensor can only be"));
    }
}

#[test]
fn a_large_file_gives_what_the_same_stream_gives() {
    let folder = Folder::new();
    let padding = "// padding\n".repeat(20_000);
    folder.write("large.mlir", &format!("{padding}{KERNEL}"));
    folder.run("spvlower compile large.mlir -o file.spv; spvlower compile - -o stream.spv < large.mlir", 0);
    assert_eq!(folder.read("file.spv"), folder.read("stream.spv"));
    folder.write("large.mlir", &format!("{padding}{}", KERNEL.replace("%flag, %on", "%flag, %off")));
    assert!(folder.refusal("spvlower compile large.mlir -o file.spv", 1).contains("large.mlir:20006:"));
}
