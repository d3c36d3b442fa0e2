//! Runs lowered kernels and checks their values.
