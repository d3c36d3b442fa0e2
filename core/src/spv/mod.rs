//! The SPIR-V module: an append-only list of instructions with structured control, and its writers.

mod binary;
mod control;
mod emit;
mod fold;
mod known;
mod liveness;
mod module;
mod numbering;
#[cfg(feature = "printer")]
pub(crate) mod print;
mod spelling;
mod types;
mod uniformity;
mod value;

pub(crate) use binary::{Environment, WriterScratch, put_text, write_binary};
pub(crate) use control::{Branch, Loop, MAX_NESTING};
pub(crate) use emit::{Emitter, Exhausted, last_if};
pub(crate) use fold::unsigned_comparison;
pub(crate) use module::{Code, EntryPoint, Flags, Id, Inst, Library, Module, Variable};
pub(crate) use types::{Block, Kind, Member, Ty, TyData, Types};
pub(crate) use value::Val;
