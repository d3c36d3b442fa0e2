//! Lowers MLIR kernels to SPIR-V.
#![no_std]
