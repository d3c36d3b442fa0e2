//! The `spvlower` command.

fn main() {}
