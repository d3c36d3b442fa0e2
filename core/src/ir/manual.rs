//! Keeps the manual's list of operations the same as their definitions.

use super::ops::{OpKind, Trait};
use std::{env, format, fs, string::String, vec::Vec};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/operations.md");
const HEAD: &str = "| Dialect | Operations |\n| --- | --- |\n";

fn rows() -> String {
    let mut names: Vec<_> = OpKind::ALL
        .iter()
        .filter(|kind| !kind.has(Trait::Host))
        .filter_map(|kind| kind.name().split_once('.'))
        .collect();
    names.sort();
    let row = |dialect: &[(&str, &str)]| {
        let operations: Vec<_> = dialect.iter().map(|(_, name)| format!("`{name}`")).collect();
        format!("| `{}` | {} |\n", dialect[0].0, operations.join(" "))
    };
    names.chunk_by(|one, other| one.0 == other.0).map(row).collect()
}

#[test]
fn the_manual_lists_every_operation() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (before, table) = page.split_once(HEAD).expect("the page has no table of operations");
    let after = table.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect::<String>();
    let wanted = format!("{before}{HEAD}{}{after}", rows());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &wanted).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == wanted, "docs/operations.md is stale: run again with UPDATE_DOCS=1");
}
