//! The section of operations, as a sequence of events. Open regions wait on a stack.

use super::cursor::{Cursor, Extent};
use super::tables::{File, since};
use crate::base::{OrInternal, Pool, Result, pools};
use crate::ir::Value;
use core::ops::Range;

/// The parts that an operation may have, as bits of its mask.
mod has {
    pub const DICTIONARY: u8 = 1;
    pub const RESULTS: u8 = 2;
    pub const OPERANDS: u8 = 4;
    pub const SUCCESSORS: u8 = 8;
    pub const REGIONS: u8 = 16;
    pub const USE_LIST_ORDERS: u8 = 32;
    pub const PROPERTIES: u8 = 64;
}

/// Consecutive positions in the table of values.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    first: u32,
    count: u32,
}

impl Slots {
    pub fn range(self) -> Range<u32> {
        self.first..self.first + self.count
    }
}

/// What is known of one of the file's values.
#[derive(Clone, Copy, Default)]
pub(super) enum Slot {
    #[default]
    Unknown,
    Value(Value),
    /// It was used before its definition.
    Placeholder(Value),
    /// An integer in code that does not become IR.
    Constant(u64),
}

/// An operation. Its result types, operands and successors are in the walker's lists until the next event.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub name: u32,
    pub loc: u32,
    pub dictionary: Option<u32>,
    pub properties: Option<Extent>,
    pub operand_count: u32,
    pub results: Slots,
    /// If it has any, their events come next, and then [`Event::EndOperation`].
    pub regions: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Operation(Operation),
    BeginRegion {
        is_empty: bool,
    },
    /// A block with these arguments, whose types and locations are in the walker's lists.
    Block(Slots),
    EndRegion,
    /// The end of an operation that has regions, with its results.
    EndOperation(Slots),
    EndFile,
}

/// An operation whose regions are being read.
#[derive(Clone, Copy, Default)]
struct Frame {
    results: Slots,
    /// What is left of the operation, of its open region and of that region's open block.
    regions: u32,
    blocks: u32,
    operations: u32,
    is_in_region: bool,
    /// Where the open region's values start in the table, and the next of them. They end with the table.
    first_value: u32,
    next_value: u32,
    /// Operands are counted from here: the first value of the nearest region that uses none from outside.
    base: u32,
    /// Where the section ends that holds the regions, if they have their own.
    section_end: Option<u64>,
}

pools! {
    pub(super) struct Scratch {
        /// Those around the innermost.
        frames: Pool<Frame>,
        /// The values of the open regions.
        pub values: Pool<Slot>,
        /// Of the latest event. Operands are positions in `values`.
        pub types: Pool<u32>,
        pub locs: Pool<Option<u32>>,
        pub operands: Pool<u32>,
        pub successors: Pool<u32>,
    }
}

/// A place right after an [`Event::Operation`], which a walker can go back to until that operation has ended.
#[derive(Clone, Copy)]
pub(super) struct Mark<'s> {
    cursor: Cursor<'s>,
    frame: Frame,
    depth: u32,
    values: u32,
}

pub(super) struct Walker<'a, 's> {
    file: &'a File<'s>,
    cursor: Cursor<'s>,
    frame: Frame,
    pub scratch: &'a mut Scratch,
}

impl<'a, 's> Walker<'a, 's> {
    /// The section is one block, outside any region.
    pub fn new(file: &'a File<'s>, scratch: &'a mut Scratch) -> Self {
        scratch.clear();
        Self { file, cursor: file.cursor(file.operations), frame: Frame { blocks: 1, ..Frame::default() }, scratch }
    }

    /// How many operations have begun and not ended.
    pub fn depth(&self) -> u32 {
        self.scratch.frames.count()
    }

    pub fn mark(&self) -> Mark<'s> {
        Mark { cursor: self.cursor, frame: self.frame, depth: self.depth(), values: self.scratch.values.count() }
    }

    pub fn go_back(&mut self, mark: Mark<'s>) {
        (self.cursor, self.frame) = (mark.cursor, mark.frame);
        self.scratch.frames.truncate(mark.depth);
        self.scratch.values.truncate(mark.values);
    }

    pub fn next(&mut self) -> Result<Event> {
        let frame = &mut self.frame;
        if frame.operations > 0 {
            frame.operations -= 1;
            self.operation().map(Event::Operation)
        } else if frame.blocks > 0 {
            frame.blocks -= 1;
            self.block().map(Event::Block)
        } else if core::mem::take(&mut frame.is_in_region) {
            self.cursor.require(frame.next_value == self.scratch.values.count(), "a region's values are miscounted")?;
            self.scratch.values.truncate(frame.first_value);
            Ok(Event::EndRegion)
        } else if frame.regions > 0 {
            frame.regions -= 1;
            self.region()
        } else if self.scratch.frames.is_empty() {
            self.cursor.require(self.cursor.is_at_end(), "something follows the last operation")?;
            Ok(Event::EndFile)
        } else {
            let is_whole = frame.section_end.is_none_or(|end| end == self.cursor.offset() as u64);
            self.cursor.require(is_whole, "an operation's regions do not fill their section")?;
            let outer = self.scratch.frames.pop().or_internal(self.file.reporter)?;
            Ok(Event::EndOperation(core::mem::replace(frame, outer).results))
        }
    }

    fn region(&mut self) -> Result<Event> {
        let (blocks, first_value) = (self.cursor.count()?, self.scratch.values.count());
        let values = first_value as usize + if blocks > 0 { self.cursor.count()? as usize } else { 0 };
        self.cursor.require(values <= self.file.operations.len(), "a region's values are miscounted")?;
        self.scratch.values.resize(values, Slot::Unknown)?;
        self.frame = Frame { blocks, is_in_region: true, first_value, next_value: first_value, ..self.frame };
        Ok(Event::BeginRegion { is_empty: blocks == 0 })
    }

    fn block(&mut self) -> Result<Slots> {
        let Self { file, cursor, scratch, .. } = self;
        let (operations, has_arguments) = cursor.flagged()?;
        self.frame.operations = cursor.as_count(operations)?;
        scratch.types.clear();
        scratch.locs.clear();
        for _ in 0..if has_arguments { cursor.count()? } else { 0 } {
            let may_lack_loc = file.version >= since::OPTIONAL_ARGUMENT_LOCS;
            let (ty, has_loc) = if may_lack_loc { cursor.flagged()? } else { (cursor.varint()?, true) };
            scratch.types.push(cursor.as_index(ty, file.type_count())?)?;
            scratch.locs.push(has_loc.then(|| file.attribute_at(cursor)).transpose()?)?;
        }
        if has_arguments && file.version >= since::USE_LIST_ORDERS && cursor.byte()? != 0 {
            skip_use_list_orders(cursor, scratch.types.count())?;
        }
        self.claim_values()
    }

    fn operation(&mut self) -> Result<Operation> {
        let Self { file, cursor, scratch, frame } = self;
        let (name, mask) = (cursor.index(file.tables.operation_names.count())?, cursor.byte()?);
        cursor.require(mask < has::PROPERTIES << 1, "an operation has a part that is not known")?;
        let has = |part: u8| mask & part != 0;
        let count = |cursor: &mut Cursor, part: u8| if has(part) { cursor.count() } else { Ok(0) };

        let loc = file.attribute_at(cursor)?;
        let dictionary = has(has::DICTIONARY).then(|| file.attribute_at(cursor)).transpose()?;
        let properties = has(has::PROPERTIES).then(|| file.properties_at(cursor)).transpose()?;
        scratch.types.clear();
        for _ in 0..count(cursor, has::RESULTS)? {
            scratch.types.push(file.type_at(cursor)?)?;
        }
        scratch.operands.clear();
        for _ in 0..count(cursor, has::OPERANDS)? {
            scratch.operands.push(frame.base + cursor.index(scratch.values.count() - frame.base)?)?;
        }
        scratch.successors.clear();
        for _ in 0..count(cursor, has::SUCCESSORS)? {
            scratch.successors.push(cursor.index(u32::MAX)?)?;
        }
        if has(has::USE_LIST_ORDERS) {
            skip_use_list_orders(cursor, scratch.types.count())?;
        }
        let (operand_count, results) = (scratch.operands.count(), self.claim_values()?);
        let regions = if has(has::REGIONS) { self.enter(results)? } else { 0 };
        Ok(Operation { name, loc, dictionary, properties, operand_count, results, regions })
    }

    /// Takes the number of an operation's regions, and goes inside it if it has any.
    fn enter(&mut self, results: Slots) -> Result<u32> {
        let (regions, is_isolated) = self.cursor.flagged()?;
        let regions = self.cursor.as_count(regions)?;
        if regions == 0 {
            return Ok(0);
        }
        let base = if is_isolated { self.scratch.values.count() } else { self.frame.base };
        let mut frame = Frame { results, regions, base, ..Frame::default() };
        if is_isolated && self.file.version >= since::NESTED_SECTIONS {
            let (_, length) = self.cursor.section()?;
            frame.section_end = Some(length.saturating_add(self.cursor.offset() as u64));
        }
        self.scratch.frames.push(core::mem::replace(&mut self.frame, frame)).map(|()| regions)
    }

    /// Gives the next of the region's values to the types of the latest event.
    fn claim_values(&mut self) -> Result<Slots> {
        let slots = Slots { first: self.frame.next_value, count: self.scratch.types.count() };
        let is_declared = slots.count <= self.scratch.values.count() - slots.first;
        self.cursor.require(is_declared, "a region's values are miscounted")?;
        self.frame.next_value += slots.count;
        Ok(slots)
    }
}

/// Steps over the order in which MLIR lists the uses of so many values.
fn skip_use_list_orders(cursor: &mut Cursor, values: u32) -> Result {
    for _ in 0..if values > 1 { cursor.count()? } else { 1 } {
        if values > 1 {
            cursor.varint()?;
        }
        let (uses, _) = cursor.flagged()?;
        (0..uses).try_for_each(|_| cursor.varint().map(drop))?;
    }
    Ok(())
}
