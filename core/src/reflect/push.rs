//! Fills a kernel's push constants from shapes and scalars.

use super::module::{EntryPoint, MemRefRow};
use super::{BindingKind, Slot, SlotRole};
use crate::base::{FloatKind, without_nul};
use crate::options::{Bind, Bound, DYNAMIC};
use core::slice::from_ref;

/// Why push constants could not be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushError {
    /// The argument at fault, if it is one.
    pub argument: Option<u32>,
    /// What is wrong. A NUL follows it in memory.
    pub reason: &'static str,
}

impl core::fmt::Display for PushError {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.argument.map_or(Ok(()), |argument| write!(out, "argument {argument}: "))?;
        out.write_str(self.reason)
    }
}

impl core::error::Error for PushError {}

/// The error is the reason, with a NUL at its end.
type Checked<T = ()> = Result<T, &'static str>;

impl EntryPoint<'_> {
    /// Writes the push constants of one dispatch to the start of `out`, and gives their size in bytes. Under
    /// [`Scalars::Uniform`](crate::Scalars::Uniform), those are the bytes of the uniform block.
    ///
    /// `values` may come in any order, but a vector or a complex number takes one for each lane, in order. It is an
    /// error if one is missing, does not fit its type, or differs from a size, stride or offset that the module has fixed.
    ///
    /// ```
    /// use spvlower_core::{Bind, Bound, Context, Options};
    ///
    /// let source = b"gpu.module @m {
    ///   gpu.func @k(%a: f32, %x: memref<?x8xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    ///     gpu.return
    ///   }
    /// }";
    /// let mut context = Context::default();
    /// let kernel = context.compile(source, &Options::default())?.entry_points().next().unwrap();
    /// let values = [Bind::new(0, Bound::Float(2.0)), Bind::new(1, Bound::Shape(&[5, 8]))];
    /// let mut push = [0; 128];
    /// let size = kernel.fill_push_constants(&values, &mut push)?;
    /// assert_eq!(push[..size], [5, 0, 0, 0, 0, 0, 0, 0x40]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fill_push_constants(&self, values: &[Bind], out: &mut [u8]) -> Result<usize, PushError> {
        let error = |argument, reason| PushError { argument, reason: without_nul(reason) };
        let is_block = |binding: &super::Binding| binding.kind == BindingKind::UniformBuffer;
        if self.push_constant_bytes() == 0 && !self.slots().is_empty() && !self.bindings().iter().any(is_block) {
            return Err(error(None, "an OpenCL kernel has parameters, and no push constants\0"));
        }
        for (position, bind) in values.iter().enumerate() {
            let is_same = |it: &&Bind| it.argument == bind.argument && it.value.overlaps(&bind.value);
            let earlier = values.iter().take(position).filter(is_same).count();
            self.check(bind, earlier as u32).map_err(|reason| error(Some(bind.argument), reason))?;
        }
        let mut size = 0;
        for slot in self.slots() {
            let bits = content(slot, values).map_err(|reason| error(Some(slot.argument), reason))?;
            let end = (slot.offset as usize).saturating_add(slot.bytes as usize);
            let room = out.get_mut(size..end).ok_or(error(None, "the buffer is too short\0"))?;
            // A slot of eight bytes may have padding before it.
            room.fill(0);
            let own = room.iter_mut().skip((slot.offset as usize).saturating_sub(size));
            own.zip(bits.to_le_bytes()).for_each(|(byte, bits)| *byte = bits);
            size = end;
        }
        Ok(size)
    }

    /// Checks that a value means something to the kernel, after so many `earlier` ones for the same part of its argument.
    fn check(&self, &Bind { argument, ref value }: &Bind, earlier: u32) -> Checked {
        let has_slot = |role, dimension| {
            self.slots().iter().any(|slot| (slot.argument, slot.role, slot.dimension) == (argument, role, dimension))
        };
        let (memrefs, parts) = (self.reflection.memrefs.list(self.row.memrefs), &self.reflection.parts);
        let Some(MemRefRow { sizes, offset, strides, .. }) = memrefs.iter().find(|row| row.argument == argument) else {
            return match value {
                Bound::Integer(_) | Bound::Float(_) if has_slot(SlotRole::Value, earlier) => Ok(()),
                Bound::Integer(_) | Bound::Float(_) if earlier > 0 => Err("it is given too many values\0"),
                Bound::Integer(_) | Bound::Float(_) => Err("the push constants have no value for it\0"),
                _ => Err("it is not a memref of the kernel\0"),
            };
        };
        let (given, fixed) = match value {
            _ if earlier > 0 => return Err("a part of it is given twice\0"),
            Bound::Shape(given) => (*given, parts.list(*sizes)),
            Bound::Integer(given) => (from_ref(given), parts.list(*sizes)),
            Bound::Offset(given) => (from_ref(given), from_ref(offset)),
            Bound::Strides(given) => (*given, parts.list(*strides)),
            Bound::Address(_) if has_slot(SlotRole::Address, 0) => return Ok(()),
            Bound::Address(_) => return Err("it is not passed by its address\0"),
            Bound::Float(_) => return Err("it is a memref, and is given a float\0"),
        };
        if given.len() != fixed.len() {
            Err("it is not given as many sizes or strides as its type has\0")
        } else if given.iter().zip(fixed).any(|(&given, &fixed)| fixed != DYNAMIC && given != fixed) {
            Err("a size, stride or offset differs from the one that the module was lowered for\0")
        } else {
            Ok(())
        }
    }
}

/// The bits that `values` give a slot.
fn content(slot: &Slot, values: &[Bind]) -> Checked<u64> {
    let mut own = values.iter().filter(|bind| bind.argument == slot.argument).map(|bind| bind.value);
    let dimension = slot.dimension as usize;
    if slot.role == SlotRole::Value {
        return scalar(slot, own.nth(dimension).ok_or("its value is missing\0")?);
    }
    let part = own.find_map(|value| match (slot.role, value) {
        (SlotRole::Size, Bound::Shape(parts)) | (SlotRole::Stride, Bound::Strides(parts)) => {
            parts.get(dimension).copied()
        }
        (SlotRole::Size, Bound::Integer(part)) | (SlotRole::Offset, Bound::Offset(part)) => Some(part),
        (SlotRole::Address, Bound::Address(address)) => Some(address as i64),
        _ => None,
    });
    match (slot.role, part) {
        (SlotRole::Size, None) => Err("its shape is missing\0"),
        (SlotRole::Offset, None) => Err("its offset is missing\0"),
        (SlotRole::Stride, None) => Err("its strides are missing\0"),
        (_, None) => Err("its address is missing\0"),
        (SlotRole::Address, Some(address)) => Ok(address as u64),
        (SlotRole::Size | SlotRole::Offset, Some(..0)) | (_, Some(DYNAMIC)) => {
            Err("a size or offset is negative, or a stride is not given\0")
        }
        (_, Some(part)) => index(slot, part),
    }
}

fn index(slot: &Slot, value: i64) -> Checked<u64> {
    let fits = slot.bytes == 8 || i32::try_from(value).is_ok();
    fits.then_some(value as u64).ok_or("a number does not fit an `index` of 32 bits\0")
}

fn scalar(slot: &Slot, value: Bound) -> Checked<u64> {
    let name = slot.ty.as_str();
    match (value, FloatKind::ALL.iter().find(|kind| kind.name() == name && kind.bits() <= 64)) {
        (Bound::Float(value), Some(kind)) => Ok(kind.encode(value)),
        (Bound::Integer(value), Some(kind)) => Ok(kind.encode(value as f64)),
        (Bound::Integer(value), None) if name == "index" => index(slot, value),
        (Bound::Integer(value), None) => {
            let digits = name.bytes().filter(u8::is_ascii_digit).take(2);
            let unused = 64 - digits.fold(0, |width, digit| width * 10 + u32::from(digit - b'0')).clamp(1, 64);
            // As in MLIR, an integer may be written with either sign.
            let (signed, unsigned) = (value << unused >> unused, (value as u64) << unused >> unused);
            (signed == value || unsigned == value as u64).then_some(unsigned).ok_or("its value does not fit its type\0")
        }
        _ => Err("it is an integer, and is given a float\0"),
    }
}
