//! `spvlower run` and `spvlower plan`, as a shell sees them.
#![cfg(target_os = "linux")]

mod arrays;
mod devices;
mod npy;
mod plan;
mod run;
#[path = "../shell/mod.rs"]
mod shell;

#[test]
fn the_manual_is_true() {
    shell::follow("docs/programs.md");
    shell::follow("docs/run-a-model.md");
    shell::follow("docs/lower-a-kernel.md");
}
