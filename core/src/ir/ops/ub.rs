//! The `ub` dialect.

use super::attributes::*;
use super::macros::operations;

operations! {
    Poison = "ub.poison" {
        results: [result: Any],
        attributes: [value: DroppedAttr],
        traits: [ConstantLike],
        format: "attr-dict (`<` $value^ `>`)? `:` type($result)",
    }

    Unreachable = "ub.unreachable" {
        traits: [Terminator],
        format: "attr-dict",
    }
}
