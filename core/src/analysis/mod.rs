//! Facts about a function, worked out from the IR without changing it.

mod uses;

pub(crate) use uses::Uses;
