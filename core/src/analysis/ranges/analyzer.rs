//! The state of the walk, and how it records what it finds.

use super::range::Range;
use super::table::{Activation, Facts, Ranges};
use crate::base::{List, Result};
use crate::ir::{DYNAMIC, Ir, OpId, Type, Value, Values};
use crate::options::Bind;

/// What is known about a function besides its source.
#[derive(Clone, Copy)]
pub(crate) struct Assumptions<'a> {
    pub index_bits: u32,
    pub workgroup_size: Option<[u32; 3]>,
    /// The arguments that are fixed.
    pub bound: &'a [Bind<'a>],
}

impl Assumptions<'_> {
    pub fn new(index_bits: u32) -> Self {
        Self { index_bits, workgroup_size: None, bound: &[] }
    }
}

/// Is shown an operation, with the ranges that hold where it stands.
pub(super) type Visitor<'v> = &'v mut dyn FnMut(OpId, &Facts);

pub(super) struct Analyzer<'a> {
    pub ir: &'a Ir,
    pub table: &'a mut Ranges,
    pub assumed: Assumptions<'a>,
    /// The one that is being walked.
    pub activation: Activation,
    /// Accounts for work before it is done.
    pub spend: &'a dyn Fn(u64) -> Result,
    /// With one, the walk stays out of calls.
    pub visitor: Option<Visitor<'a>>,
}

impl Analyzer<'_> {
    pub fn facts(&self) -> Facts<'_> {
        self.table.facts(self.ir, self.assumed.index_bits, self.activation)
    }

    /// As [`Facts::of`].
    pub fn range(&self, value: Value) -> Option<Range> {
        self.facts().of(value)
    }

    /// As [`Facts::size`].
    pub fn size(&self, memref: Value, dimension: usize) -> Range {
        self.facts().size(memref, dimension)
    }

    pub fn any_index(&self) -> Range {
        Range::full(self.assumed.index_bits)
    }

    /// The range of a value that is an `index`.
    pub fn index(&self, value: Value) -> Range {
        self.range(value).unwrap_or_else(|| self.ir.broken())
    }

    /// An `index` that the source states.
    pub fn stated(&self, number: i64) -> Range {
        let range = Range::constant(number, self.assumed.index_bits);
        if range.min == number { range } else { self.any_index() }
    }

    /// An entry of one of MLIR's mixed lists: the number itself, or if that is dynamic the next of its operands.
    pub fn mixed(&self, entry: i64, operands: &mut dyn Iterator<Item = &Value>) -> Range {
        if entry != DYNAMIC {
            return self.stated(entry);
        }
        operands.next().map_or_else(|| self.ir.broken(), |&operand| self.index(operand))
    }

    /// Whether a value is an `index` constant that does not fit. It is not cut short, so no range holds it.
    pub fn is_too_wide(&self, value: Value) -> bool {
        let overflows = |bits: u64| self.stated(bits as i64).as_constant().is_none();
        self.ir.type_of(value) == Type::INDEX && self.ir.constant_of(value).is_some_and(overflows)
    }

    pub fn slot(&self, value: Value) -> u32 {
        self.table.slot(self.activation, value)
    }

    pub fn known(&self, value: Value) -> List<Range> {
        self.table.slots.at(self.slot(value)).known
    }

    pub fn set_known(&mut self, slot: u32, known: List<Range>) {
        self.table.slots.edit(slot, |slot| slot.known = known);
    }

    /// Gives an integer its range, or a memref those of its sizes.
    pub fn define(&mut self, value: Value, ranges: &[Range]) -> Result {
        let known = self.table.ranges.extend(ranges)?;
        self.set_known(self.slot(value), known);
        Ok(())
    }

    /// Notes that `source` is one of the values that the slot `target` can take.
    pub fn pass(&mut self, source: Value, target: u32) -> Result {
        let (earlier, start) = (self.table.slots.at(target).incoming, self.table.ranges.count());
        let integer = self.range(source);
        let rank = self.ir.memref(self.ir.type_of(source)).map_or(0, |memref| memref.shape.len as usize);
        for n in 0..rank.max(integer.is_some().into()) {
            let range = integer.unwrap_or_else(|| self.size(source, n));
            let union = self.table.ranges.list(earlier).get(n).map_or(range, |earlier| earlier.union(range));
            self.table.ranges.push(union)?;
        }
        let incoming = self.table.ranges.since(start);
        self.table.slots.edit(target, |slot| slot.incoming = incoming);
        Ok(())
    }

    /// Passes values to the results or the arguments of an activation.
    pub fn pass_all(&mut self, sources: &[Value], activation: Activation, targets: Values) -> Result {
        let mut pairs = sources.iter().zip(targets.iter());
        pairs.try_for_each(|(&source, target)| self.pass(source, self.table.slot(activation, target)))
    }

    /// Defines values by all that has been passed to them.
    pub fn receive(&mut self, values: Values) {
        for value in values.iter() {
            self.table.slots.edit(self.slot(value), |slot| slot.known = slot.incoming);
        }
    }
}
