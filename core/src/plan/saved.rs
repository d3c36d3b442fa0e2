//! What is saved of a plan, and what must hold of one that is loaded.
//!
//! A new field needs its name in a list here. If it refers to something else, it also needs a rule below.

use super::graph::{Interleave, Literal};
use super::place::ALIGNMENT;
use super::product::{AssertionRow, BufferKind, BufferRange, DispatchRow, Plan, PlanBuffer, Rows, SourceOp, Weight};

use super::signature::{Element, PortRow, Ports, ScalarKind, Signature};
use super::term::product;
use crate::base::{List, Persist, Reader, Shelf, Writer, persist};
use crate::ir::{AttrData, BlobId, Ir, OpKind, Type};

/// Sizes in bits then fit in 63.
const MOST_BYTES: u64 = 1 << 60;

persist!(
    enum ScalarKind {
        Integer,
        Unsigned,
        Bool,
        Index,
        Float,
    }
);
persist!(Element { scalar, kind, bits, stored_bits, lanes, is_complex } if |it| (1..=64).contains(&it.stored_bits));
persist!(PortRow { element, shape, argument, buffer, is_fixed });
persist!(Ports { name, inputs, outputs, sizes });
persist!(
    enum BufferKind {
        Input,
        Output,
        InOut,
        Weights,
        Scratch,
        Assertions,
    }
);
persist!(PlanBuffer { kind, bytes } if is_buffer);
persist!(BufferRange { binding, buffer, offset, bytes, written } if |it| it.offset % ALIGNMENT == 0 && it.bytes > 0);
persist!(SourceOp { name, line, column, span });
persist!(DispatchRow { module, bindings, push_constants, groups, barrier, sources });
persist!(AssertionRow { message, source });
persist!(Type { 0 });
persist!(Interleave { rows, stride });
persist!(Literal { data, ty, interleave });
persist!(Weight { buffer, offset, bytes, literal, element, span });
persist!(Rows { buffers, setup, dispatches, bindings, push_constants, sources, assertions, messages, weights, mlir });
persist!(Plan<'m> { signature, rows, modules, warnings, program } if is_consistent);

fn is_buffer(&PlanBuffer { kind, bytes }: &PlanBuffer) -> bool {
    bytes % 4 == 0 && bytes <= MOST_BYTES && (kind != BufferKind::Assertions || bytes == 4)
}

fn is_consistent(plan: &Plan) -> bool {
    let (rows, ports) = (&plan.rows, &plan.signature.ports);
    let holds = |buffer: u32, offset: u64, bytes: u64| {
        rows.buffers.get(buffer as usize).is_some_and(|it| offset.saturating_add(bytes) <= it.bytes)
    };
    let is_port = |port: &PortRow| {
        let shape = port.shape.within(&ports.sizes).filter(|shape| shape.iter().all(|&size| size >= 0));
        let buffer = port.buffer.and_then(|buffer| rows.buffers.get(buffer as usize));
        shape.zip(buffer).is_some_and(|(shape, buffer)| {
            matches!(buffer.kind, BufferKind::Input | BufferKind::Output | BufferKind::InOut)
                && buffer.bytes == port.element.bytes_for(product(shape) as u64)
        })
    };
    let mut end = (0, 0);
    let is_next_weight = |it: &Weight| {
        let before = core::mem::replace(&mut end, (it.buffer, it.offset.saturating_add(it.bytes)));
        holds(it.buffer, it.offset, it.bytes) && before <= (it.buffer, it.offset)
    };
    [&ports.inputs, &ports.outputs].iter().all(|ports| ports.iter().all(is_port))
        && plan.modules().all(|module| module.entry_points().len() == 1)
        && rows.bindings.iter().all(|it| holds(it.buffer, it.offset, it.bytes))
        && [&rows.setup, &rows.dispatches].iter().all(|rows| rows.iter().all(|row| suits_its_module(plan, row)))
        && rows.assertions.iter().all(|it| it.message.is_text_in(&rows.messages) && it.source < rows.sources.count())
        && rows.weights.iter().all(is_next_weight)
}

/// Whether a dispatch gives its module all that it takes.
fn suits_its_module(plan: &Plan, row: &DispatchRow) -> bool {
    let (Some(module), Some(ranges), Some(pushed), Some(_)) = (
        plan.module(row.module),
        row.bindings.within(&plan.rows.bindings),
        row.push_constants.within(&plan.rows.push_constants),
        row.sources.within(&plan.rows.sources),
    ) else {
        return false;
    };
    // A module that was refused may have rows that lead nowhere.
    let entries = &module.reflection.entries;
    let bindings = entries.first().and_then(|entry| entry.bindings.within(&module.reflection.bindings));
    ranges.iter().enumerate().all(|(position, range)| range.binding as usize == position)
        && entries.iter().all(|entry| entry.push_constant_bytes as usize == size_of_val(pushed))
        && bindings.is_some_and(|all| all.iter().all(|it| it.set == 0 && (it.binding as usize) < ranges.len()))
}

impl Plan<'_> {
    /// Whether a program has each constant that the plan writes to its buffers of weights.
    pub(crate) fn finds_weights_in(&self, ir: &Ir) -> bool {
        self.rows.weights.iter().all(|weight| ir.has_constant(weight.literal.data, weight.literal.ty))
    }
}

impl<'m> Persist<'m> for Signature<'m> {
    fn save(&self, out: &mut Writer) {
        let Self { ports, _lease } = self;
        ports.save(out);
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        let mut ports = Ports::load(input);
        // A NUL follows the name in memory.
        input.allocated(ports.name.push(0));
        ports.name.pop();
        Self { ports, _lease: Persist::load(input) }
    }
}

impl<'m, T: Persist<'m>> Persist<'m> for Shelf<T> {
    fn save(&self, out: &mut Writer) {
        self.count().save(out);
        self.iter().for_each(|item| item.save(out));
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        let mut shelf = Self::new(input.heap());
        input.list(&mut |input| {
            let pushed = shelf.push(T::load(input));
            input.allocated(pushed);
        });
        shelf
    }
}

/// The name of an operation. Any other text is refused when it is loaded.
impl Persist<'_> for &'static str {
    fn save(&self, out: &mut Writer) {
        OpKind::ALL.iter().position(|kind| kind.name() == *self).unwrap_or(OpKind::ALL.len()).save(out);
    }

    fn load(input: &mut Reader) -> Self {
        let kind = OpKind::ALL.get(usize::load(input));
        input.require(kind.is_some());
        kind.map_or("", |kind| kind.name())
    }
}

/// Where a constant's elements are. Any other attribute is refused by [`Plan::finds_weights_in`].
impl Persist<'_> for AttrData {
    fn save(&self, out: &mut Writer) {
        let (kind, place) = match *self {
            Self::Dense(bytes) => (1, bytes),
            Self::Resource(name) => (2, name),
            Self::Blob(BlobId(id)) => (3, List::new(id, 0)),
            _ => (0u8, List::default()),
        };
        (kind, place).save(out);
    }

    fn load(input: &mut Reader) -> Self {
        match Persist::load(input) {
            (1u8, bytes) => Self::Dense(bytes),
            (2, name) => Self::Resource(name),
            (3, place) => Self::Blob(BlobId(place.start)),
            _ => Self::Unit,
        }
    }
}
