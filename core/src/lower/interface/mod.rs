//! How the outside reaches a function: a kernel's bindings and push constants, or plain parameters for `opt`.

mod bound;
mod kernel;
mod limits;
#[cfg(feature = "printer")]
mod signature;
mod slots;

#[cfg(not(feature = "printer"))]
impl super::state::Lowering<'_> {
    /// Only `opt` keeps calls.
    pub(super) fn call_by_name(&mut self, _: crate::ir::Op) -> crate::base::Result {
        Ok(())
    }
}
