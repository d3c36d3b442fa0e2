//! Writes a module's live instructions as text in MLIR's `spirv` dialect.

mod body;
mod constant;
mod forms;
mod instruction;
mod module;
mod printer;
mod syntax;

pub(crate) use instruction::Verbatim;
pub(crate) use module::{Requirements, show_models};
pub(crate) use printer::{Kept, Printer, PrinterScratch, Symbol, new_line};
