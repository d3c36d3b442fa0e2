//! The operation of the `builtin` dialect that is inside functions.

use super::macros::operations;

operations! {
    UnrealizedCast = "builtin.unrealized_conversion_cast" {
        operands: [inputs: Variadic(Any)],
        results: [outputs: Variadic(Any)],
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    }
}
