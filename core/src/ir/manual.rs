//! Keeps the manual's lists of operations the same as their definitions.

use super::ops::{OpKind, Trait};
use std::{env, format, fs, string::String, vec::Vec};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/operations.md");

/// The rows of the operations that only a program may have, or of the others.
fn rows(are_host: bool) -> String {
    let mut names: Vec<_> = OpKind::ALL
        .iter()
        .filter(|kind| kind.has(Trait::Host) == are_host)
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
    let mut wanted = fs::read_to_string(PAGE).unwrap();
    for (title, are_host) in [("Operations", false), ("Operations of programs", true)] {
        let head = format!("| Dialect | {title} |\n| --- | --- |\n");
        let (before, table) = wanted.split_once(&head).expect("the page lacks a table of operations");
        let after = table.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect::<String>();
        wanted = format!("{before}{head}{}{after}", rows(are_host));
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &wanted).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == wanted, "docs/operations.md is stale: run again with UPDATE_DOCS=1");
}
