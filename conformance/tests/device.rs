//! `scripts/test-device` on lavapipe, and its messages about phones. `scripts/test-embedding-long` gives it a phone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

struct Run {
    status: Option<i32>,
    /// Standard output, then standard error.
    printed: String,
    report: String,
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("device").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs the script in `folder`, after the shell commands `setting`.
fn test_device(folder: &Path, setting: &str, arguments: &str) -> Run {
    let script = format!(
        "unset ANDROID_SERIAL ANDROID_HOME ANDROID_NDK_HOME ANDROID_NDK_ROOT
         cd \"$ROOT\"; . scripts/drivers.sh; use_lavapipe_22; cd \"$OLDPWD\"
         {setting}
         \"$ROOT/scripts/test-device\" --report report.md {arguments}"
    );
    let variables = [("ROOT", ROOT), ("RUNNER", env!("CARGO_BIN_EXE_device"))];
    let output = Command::new("sh").args(["-ec", &script]).envs(variables).current_dir(folder).output().unwrap();
    Run {
        status: output.status.code(),
        printed: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        report: fs::read_to_string(folder.join("report.md")).unwrap_or_default(),
    }
}

const LOCAL: &str = "--local --runner \"$RUNNER\"";

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is missing from:\n{text}"));
}

/// A file test that stores 42, and expects this.
fn storing_kernel(expected: u32) -> String {
    format!(
        "// classes: bare\n// buffer x i32: 0\n// expect x: {expected}
         gpu.module @kernels {{
           gpu.func @main(%x: memref<i32>) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             %answer = arith.constant 42 : i32
             memref.store %answer, %x[] : memref<i32>
             gpu.return
           }}
         }}"
    )
}

#[test]
fn each_kind_of_case_runs_and_the_report_names_the_device() {
    let filters = "programs/saxpy models/attention random/7@ plans/7@ kernels/matrix/matmul@extended-8";
    let run = test_device(&empty_folder("kinds"), "", &format!("{LOCAL} {filters}"));
    assert_eq!(run.status, Some(0), "{}", run.printed);
    assert_has(&run.report, &["12 passed, 0 failed, 1 not run", "| Device | llvmpipe", "| Driver | llvmpipe Mesa"]);
    assert_has(&run.report, &["saxpy@device | Lower to SPIR-V |", "attention@device | Run ", "| 1 | kernels/matrix/"]);
}

/// This kernel goes wrong on SwiftShader if the target that names it drops the workaround for values that leave a loop.
#[test]
fn another_driver_gets_the_right_values_from_its_own_target() {
    let run =
        test_device(&empty_folder("swiftshader"), "use_swiftshader", &format!("{LOCAL} control/while_loaded_result@"));
    assert_eq!(run.status, Some(0), "{}", run.printed);
    assert_has(&run.report, &["| Device | SwiftShader", "6 passed, 0 failed"]);
}

#[test]
fn a_wrong_value_reaches_the_report_with_its_input() {
    let folder = empty_folder("wrong");
    fs::write(folder.join("right.mlir"), storing_kernel(42)).unwrap();
    fs::write(folder.join("wrong.mlir"), storing_kernel(43)).unwrap();
    let run = test_device(&folder, "", &format!("{LOCAL} --kernels . kernels/"));
    assert_eq!(run.status, Some(1), "{}", run.printed);
    assert_has(&run.printed, &["FAILED kernels/wrong@bare"]);
    assert_has(&run.report, &["1 passed, 1 failed", "x[0] is 42, expected 43", "#spirv.vce<v1.0", &storing_kernel(43)]);
}

#[test]
fn a_driver_that_hangs_fails_one_case_and_the_rest_still_run() {
    let folder = empty_folder("hang");
    ["a", "b", "c"].iter().for_each(|name| fs::write(folder.join(format!("{name}.mlir")), storing_kernel(42)).unwrap());
    let mock = "cc -shared -fPIC \"$ROOT/cli/tests/programs/mock_loader.c\" -o libvulkan.so.1 -ldl
                export REAL_LOADER=$(cc -print-file-name=libvulkan.so) LD_LIBRARY_PATH=. HANG_AT_SUBMISSION=2";
    let run = test_device(&folder, mock, &format!("{LOCAL} --timeout 6 --kernels . kernels/"));
    assert_eq!(run.status, Some(1), "{}", run.printed);
    assert_has(
        &run.report,
        &["2 passed, 1 failed", "## Failed: kernels/b@bare", "no result after 6s", "// expect x: 42"],
    );
}

#[test]
fn a_run_that_cannot_start_says_what_to_do() {
    let folder = empty_folder("problems");
    for (setting, arguments, message) in [
        ("PHONES=", "", "adb sees no phone"),
        ("PHONES='a=device b=device'", "", "Choose one with --serial: a, b"),
        ("PHONES=a=device", "--serial b", "adb does not see b"),
        ("PHONES=a=unauthorized", "", "allow USB debugging"),
        ("PHONES='a=offline b=device'", "--serial b", "there is no Android NDK"),
        ("PHONES=a=device ANDROID_NDK_HOME=.", "", "is no Android NDK: it lacks aarch64-linux-android24-clang"),
        ("VK_ICD_FILENAMES=none", LOCAL, "there is no Vulkan device"),
        ("PHONES=", &format!("{LOCAL} nothing-is-called-this"), "no case has a name that holds"),
    ] {
        let run =
            test_device(&folder, &format!("export PATH=\"$ROOT/ffi/tests/android/bin:$PATH\" {setting}"), arguments);
        assert_eq!((run.status, run.report.as_str()), (Some(2), ""), "{}", run.printed);
        assert_has(&run.printed, &[message]);
    }
}
