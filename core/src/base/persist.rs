//! Plain data to bytes and back, for modules and plans that are kept on disk.
//!
//! Only the build that wrote the bytes reads them, so the format has no tags and no versions: a struct is its fields in
//! order, a list starts with its length, and a number is LEB128.

use super::{Buffer, Heap, Lease, List, Pool, Sink, Span};

/// Data that can be saved and loaded. [`persist!`] implements it for a struct or an enum.
pub(crate) trait Persist<'m> {
    fn save(&self, out: &mut Writer);

    /// After a fault the value is a placeholder, and the reader remembers the fault.
    fn load(input: &mut Reader<'_, 'm>) -> Self;
}

/// Gathers small pieces into larger ones for a sink.
pub(crate) struct Writer<'a> {
    pending: heapless::Vec<u8, 512>,
    sink: &'a mut dyn Sink,
}

impl Writer<'_> {
    /// Gives `sink` all that `save` writes.
    pub fn write(sink: &mut dyn Sink, save: &dyn Fn(&mut Writer)) {
        let mut writer = Writer { pending: heapless::Vec::new(), sink };
        save(&mut writer);
        writer.sink.put(&writer.pending);
    }

    pub fn number(&mut self, mut number: u64) {
        loop {
            let more = number > 0x7f;
            let byte = number as u8 & 0x7f | u8::from(more) << 7;
            while self.pending.push(byte).is_err() {
                self.sink.put(&self.pending);
                self.pending.clear();
            }
            if !more {
                return;
            }
            number >>= 7;
        }
    }

    pub fn list<'m, T: Persist<'m>>(&mut self, items: &[T]) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| item.save(self));
    }
}

/// Why a [`Reader`] stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Malformed,
    OutOfMemory,
}

/// Reads bytes that may be anything. After the first fault, every number is 0 and every list is empty.
pub(crate) struct Reader<'a, 'm> {
    rest: &'a [u8],
    fault: Option<Fault>,
    lease: &'a Lease<'m>,
}

impl<'a, 'm> Reader<'a, 'm> {
    pub fn new(bytes: &'a [u8], lease: &'a Lease<'m>) -> Self {
        Self { rest: bytes, fault: None, lease }
    }

    /// The first fault. Bytes that are left over are one too.
    pub fn finish(mut self) -> Option<Fault> {
        self.require(self.rest.is_empty());
        self.fault
    }

    pub fn heap(&self) -> Heap {
        self.lease.heap()
    }

    pub fn require(&mut self, holds: bool) {
        if !holds {
            self.stop(Fault::Malformed);
        }
    }

    /// Takes note of an allocation that may have failed.
    pub fn allocated<T>(&mut self, outcome: super::Result<T>) {
        if outcome.is_err() {
            self.stop(Fault::OutOfMemory);
        }
    }

    fn stop(&mut self, fault: Fault) {
        self.rest = &[];
        self.fault.get_or_insert(fault);
    }

    /// A number that is at most `most`.
    pub fn number(&mut self, most: u64) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let (Some((&byte, rest)), ..64) = (self.rest.split_first(), shift) {
            (self.rest, number, shift) = (rest, number | u64::from(byte & 0x7f) << shift, shift + 7);
            if number > most {
                break;
            } else if byte <= 0x7f {
                return number;
            }
        }
        self.stop(Fault::Malformed);
        0
    }

    /// Calls `item` for each item of a list. Each takes a byte or more, so memory stays in proportion to the input.
    pub fn list(&mut self, item: &mut dyn FnMut(&mut Self)) {
        for _ in 0..self.number(self.rest.len() as u64) {
            if self.fault.is_none() {
                item(self);
            }
        }
    }
}

/// Implements [`Persist`]. Leaving out a field or a variant is a compile error.
///
/// - `persist!(Point { x, y })` is for a struct, and `if Point::is_valid` after it refuses one that breaks a rule.
/// - `persist!(enum Axis { X, Y })` is for an enum without fields.
macro_rules! persist {
    (enum $ty:ty { $first:ident $(, $variant:ident)* $(,)? }) => {
        impl<'m> $crate::base::Persist<'m> for $ty {
            fn save(&self, out: &mut $crate::base::Writer) {
                let (Self::$first $(| Self::$variant)*) = self;
                out.number(*self as u64);
            }

            fn load(input: &mut $crate::base::Reader<'_, 'm>) -> Self {
                let number = input.number(u64::MAX);
                let found = [Self::$first $(, Self::$variant)*].into_iter().find(|&it| it as u64 == number);
                input.require(found.is_some());
                found.unwrap_or(Self::$first)
            }
        }
    };
    ($ty:ty { $($field:tt),* $(,)? } $(if $rule:expr)?) => {
        impl<'m> $crate::base::Persist<'m> for $ty {
            fn save(&self, out: &mut $crate::base::Writer) {
                $($crate::base::Persist::save(&self.$field, out);)*
            }

            fn load(input: &mut $crate::base::Reader<'_, 'm>) -> Self {
                let loaded = Self { $($field: $crate::base::Persist::load(input)),* };
                $(let rule: fn(&Self) -> bool = $rule;
                input.require(rule(&loaded));)?
                loaded
            }
        }
    };
}
pub(crate) use persist;

macro_rules! numbers {
    ($($ty:ty as $unsigned:ty),*) => {$(
        impl Persist<'_> for $ty {
            fn save(&self, out: &mut Writer) {
                out.number(*self as $unsigned as u64);
            }

            fn load(input: &mut Reader) -> Self {
                input.number(<$unsigned>::MAX as u64) as Self
            }
        }
    )*};
}

numbers!(u8 as u8, u32 as u32, u64 as u64, i64 as u64, usize as usize);

impl Persist<'_> for bool {
    fn save(&self, out: &mut Writer) {
        out.number((*self).into());
    }

    fn load(input: &mut Reader) -> Self {
        input.number(1) == 1
    }
}

impl<'m, T: Persist<'m>> Persist<'m> for Option<T> {
    fn save(&self, out: &mut Writer) {
        self.is_some().save(out);
        self.iter().for_each(|value| value.save(out));
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        bool::load(input).then(|| T::load(input))
    }
}

impl<'m, A: Persist<'m>, B: Persist<'m>> Persist<'m> for (A, B) {
    fn save(&self, out: &mut Writer) {
        self.0.save(out);
        self.1.save(out);
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        (A::load(input), B::load(input))
    }
}

impl<'m, T: Persist<'m> + Copy + Default, const N: usize> Persist<'m> for [T; N] {
    fn save(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.save(out));
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        let mut items = [T::default(); N];
        items.fill_with(|| T::load(input));
        items
    }
}

impl<const N: usize> Persist<'_> for heapless::Vec<u8, N> {
    fn save(&self, out: &mut Writer) {
        out.list(self);
    }

    fn load(input: &mut Reader) -> Self {
        let mut bytes = Self::new();
        input.list(&mut |input| {
            let fits = bytes.push(u8::load(input)).is_ok();
            input.require(fits);
        });
        bytes
    }
}

impl<'m, T: Persist<'m> + Copy> Persist<'m> for Pool<T> {
    fn save(&self, out: &mut Writer) {
        out.list(self);
    }

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        let mut pool = Self::new(input.heap());
        input.list(&mut |input| {
            let pushed = pool.extend(&[T::load(input)]);
            input.allocated(pushed);
        });
        pool
    }
}

/// Its owner must check that it lies in its pool, with [`List::within`].
impl<T> Persist<'_> for List<T> {
    fn save(&self, out: &mut Writer) {
        (self.start, self.len).save(out);
    }

    fn load(input: &mut Reader) -> Self {
        Self::new(u32::load(input), u32::load(input))
    }
}

impl<T> List<T> {
    /// Its items, if the pool has them.
    pub fn within<'p>(&self, pool: &'p [T]) -> Option<&'p [T]> {
        pool.get(self.range())
    }
}

impl List<u8> {
    /// Whether the pool has UTF-8 there, and a NUL after it.
    pub fn is_text_in(&self, pool: &[u8]) -> bool {
        self.within(pool).is_some_and(|text| core::str::from_utf8(text).is_ok())
            && pool.get(self.range().end) == Some(&0)
    }
}

impl Persist<'_> for Buffer {
    fn save(&self, out: &mut Writer) {
        self.bytes.save(out);
    }

    fn load(input: &mut Reader) -> Self {
        let mut buffer = Self::new(input.heap());
        buffer.bytes = Pool::load(input);
        input.allocated(buffer.finish());
        buffer
    }
}

/// What is loaded takes its memory from the reader's allocator.
impl<'m> Persist<'m> for Lease<'m> {
    fn save(&self, _: &mut Writer) {}

    fn load(input: &mut Reader<'_, 'm>) -> Self {
        input.lease.clone()
    }
}

persist!(Span { start, end });
