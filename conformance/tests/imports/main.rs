//! Imports point one way: the core's folders keep to their layers, and no crate's files form a circle, but for
//! those of [`IR_DEFINITION`].
//!
//! A file depends on every item that it names by a path. A call of a method names none, so it is not seen.

mod graph;
mod source;

use graph::Graph;

/// Each part of the core, and what it may import besides itself and `base`.
const PARTS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("target", &[]),
    // Two parts of the API are plain data, which the lowering reads and fills.
    ("options", &["target"]),
    ("reflect", &["target", "options"]),
    ("ir", &["target"]),
    ("read", &["ir", "target"]),
    ("analysis", &["ir", "options"]),
    ("passes", &["ir", "analysis", "target", "options"]),
    ("plan", &["ir", "analysis", "passes", "target", "options", "reflect"]),
    ("spv", &["target"]),
    ("convert", &["ir", "spv", "target", "options"]),
    ("lower", &["ir", "analysis", "convert", "spv", "target", "options", "reflect"]),
    ("mlir_opt", &["read", "lower", "ir", "analysis", "convert", "spv", "target", "options", "reflect"]),
];

/// The API, which may import everything.
const API: &[&str] = &["lib", "context", "cache", "pack"];

/// The layers of `lower/`, from the lowest. Each may import those before it.
const LOWER: &[&[&str]] = &[
    &["dispatch"],
    &["scalar"],
    &["values"],
    &["vector", "affine", "constant", "elementwise"],
    &["memory"],
    &["gpu"],
    &["control"],
    &["interface"],
    &["module", "mod"],
];

/// The one circle that is allowed, because the IR's definition is recursive: a program holds operations, whose kinds
/// come from their records, whose accessors and rules read the program. These files count as one.
const IR_DEFINITION: &[&str] = &[
    "ir/affine/mod.rs",
    "ir/attribute.rs",
    "ir/builder/complete.rs",
    "ir/operation.rs",
    "ir/ops/attributes.rs",
    "ir/ops/macros.rs",
    "ir/ops/mod.rs",
    "ir/ops/record.rs",
    "ir/ops/view.rs",
    "ir/program.rs",
    "ir/spelling.rs",
    "ir/types.rs",
    "ir/verify/checker.rs",
];

const CRATES: &[(&str, &str)] = &[
    ("core/src", "lib.rs"),
    ("ffi/src", "lib.rs"),
    ("cli/src", "main.rs"),
    ("conformance/src", "lib.rs"),
    ("conformance/benches/src", "main.rs"),
];

fn read_crate((folder, root): (&str, &str)) -> Graph {
    let read = |file: &str| std::fs::read_to_string(format!("../{folder}/{file}")).ok();
    let graph = Graph::of_crate(root, &read);
    assert!(graph.edges().next().is_some(), "no import was found in {folder}");
    graph
}

/// The folder or file at this depth of a path: 0 for a part, 1 for a layer of `lower/`.
fn step(file: &str, depth: usize) -> &str {
    file.trim_end_matches(".rs").split('/').nth(depth).unwrap_or_default()
}

/// A file that the tables do not list may import nothing.
fn is_allowed(from: &str, to: &str) -> bool {
    let layer = |file| LOWER.iter().position(|layer| layer.contains(&step(file, 1)));
    match (step(from, 0), step(to, 0)) {
        ("lower", "lower") => layer(to).is_some_and(|used| Some(used) <= layer(from)),
        (part, _) if API.contains(&part) => true,
        (part, used) => PARTS
            .iter()
            .any(|(name, allowed)| *name == part && ([part, "base"].contains(&used) || allowed.contains(&used))),
    }
}

fn forbidden(graph: &Graph) -> Vec<String> {
    let edges = graph.edges().filter(|(from, to, _)| !is_allowed(from, to));
    edges.map(|(from, to, name)| format!("{from} -> {to} ({name})")).collect()
}

#[test]
fn the_core_keeps_to_its_layers() {
    let forbidden = forbidden(&read_crate(CRATES[0]));
    assert!(forbidden.is_empty(), "these imports are not allowed:\n{}", forbidden.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut circles = Vec::new();
    for &(folder, root) in CRATES {
        let graph = read_crate((folder, root)).merge(IR_DEFINITION, "the IR's definition");
        circles.extend(graph.circles().iter().map(|circle| format!("{folder}: {circle}")));
    }
    assert!(circles.is_empty(), "these files form circles:\n{}", circles.join("\n"));
}

/// A small core in which `ir/types.rs` has this text.
fn core_with(types: &str) -> Graph {
    let files = [
        ("lib.rs", "mod ir; mod lower; pub use lower::Lowering;"),
        ("ir/mod.rs", "mod types; pub use types::*;"),
        ("ir/types.rs", &format!("handle!(Type); {types}")),
        ("lower/mod.rs", "mod scalar; pub(crate) use scalar::{Arithmetic as Lowering, add};"),
        ("lower/scalar.rs", "use crate::ir::Type; pub struct Arithmetic(Type); pub fn add() {}"),
    ];
    Graph::of_crate("lib.rs", &|name| files.iter().find(|file| file.0 == name).map(|file| file.1.into()))
}

#[test]
fn every_way_to_name_an_item_is_caught() {
    for text in [
        "use crate::lower::scalar::Arithmetic;",
        "use crate::{Lowering as _};",
        "use super::super::lower::{self}; fn f() { lower::add() }",
        "use crate::lower::*; fn f(_: Lowering) {}",
        "fn f() { let _ = crate::lower::add; }",
        "fn f() { use crate::Lowering; }",
        "macro_rules! m { () => { $crate::lower::add() } }",
        "mod inner { use super::super::super::lower::add; }",
        "#[cfg(test)] mod tests {} type T = Option<crate::Lowering>;",
    ] {
        let graph = core_with(text);
        let (forbidden, circles) = (forbidden(&graph), graph.circles());
        assert!(matches!(&forbidden[..], [it] if it.starts_with("ir/types.rs -> lower/scalar.rs")), "{text}");
        assert!(matches!(&circles[..], [it] if it.ends_with("-> ir/types.rs (crate::ir::Type)")), "{text}");
    }
}

#[test]
fn tests_comments_and_methods_are_no_imports() {
    for text in [
        "#[cfg(test)] mod tests { use crate::Lowering; }",
        "#[cfg(all(test, unix))] fn f() { crate::lower::add() }",
        "/// See [`crate::Lowering`].\nfn f() -> &'static str { \"crate::Lowering\" }",
        "use crate::lower::*; fn f(add: Type) { add.add() }",
    ] {
        let graph = core_with(text);
        assert_eq!((forbidden(&graph), graph.circles()), (vec![], vec![]), "{text}");
    }
}

#[test]
fn a_circle_through_merged_files_is_caught_unless_it_stays_among_them() {
    let circles = |merged| core_with("use crate::Lowering;").merge(merged, "merged").circles().len();
    assert_eq!(circles(&["ir/types.rs", "ir/mod.rs"]), 1);
    assert_eq!(circles(&["ir/types.rs", "lower/scalar.rs"]), 0);
}

#[test]
fn the_layers_of_lower_point_down() {
    assert!(is_allowed("lower/control/call.rs", "lower/memory/view.rs"));
    assert!(!is_allowed("lower/memory/view.rs", "lower/control/call.rs"));
}
