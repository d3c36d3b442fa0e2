//! The SPIR-V module: an append-only list of instructions with structured control, and its writers.

mod annotate;
mod binary;
mod constants;
mod control;
mod debug;
mod emit;
mod emitter;
mod fold;
mod infer;
mod inst;
mod interface;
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

pub(crate) use binary::{Environment, WriterScratch, text_words, write_binary};
pub(crate) use control::{Branch, Loop};
pub(crate) use emit::last_if;
pub(crate) use emitter::{Emitter, Exhausted, MAX_NESTING, Val};
pub(crate) use fold::unsigned_comparison;
pub(crate) use inst::{Code, Flags, Id, Inst, Library};
pub(crate) use module::{EntryPoint, Module, Variable};
pub(crate) use types::{Block, ImageType, Kind, Member, Ty, TyData, Types, pointer_capability};
