//! `include/spvlower.h` is what cbindgen makes of this crate. `SPVLOWER_BLESS=1` rewrites it.

use std::path::Path;

#[test]
fn the_header_has_not_drifted() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut generated);

    let path = root.join("../include/spvlower.h");
    if std::env::var_os("SPVLOWER_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let current = std::fs::read(path).unwrap() == generated;
    assert!(
        current,
        "include/spvlower.h is out of date: run `SPVLOWER_BLESS=1 cargo test -p spvlower-ffi --test header`"
    );
}

#[test]
fn the_version_is_the_package_s() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(spvlower::spvl_version(), parts.fold(0, |version, part| version * 1000 + part));
}
