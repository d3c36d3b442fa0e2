//! Another Rust static library, with `std` and unwinding, in the same program as spvlower.

#[unsafe(no_mangle)]
extern "C" fn neighbour_catches_its_panic() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
