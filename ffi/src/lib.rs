//! The C ABI of spvlower.
