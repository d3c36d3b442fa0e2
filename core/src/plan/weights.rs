//! Writes constants from the source into a buffer of weights, in the layout that kernels read.

use super::graph::Interleave;
use super::product::{BufferKind, Plan, Weight};
use super::signature::ScalarKind;
use crate::base::{OrInternal, Reporter, Result, fail};
use crate::ir::{Elements, FloatKind, Ir};

/// The greatest finite `f16`.
pub(super) const F16_MOST: f32 = 65_504.0;

/// The scalars of a constant, as `f16` if they are `f32` and the plan has halved them.
struct Scalars<'a> {
    elements: Elements<'a>,
    is_halved: bool,
    /// The bytes of each.
    size: u32,
}

impl Scalars<'_> {
    fn byte_count(&self) -> u64 {
        self.elements.byte_count() >> u32::from(self.is_halved)
    }

    fn read(&self, mut start: u64, out: &mut [u8], reporter: &Reporter) -> Result {
        const STRETCH: usize = 128;
        if !self.is_halved {
            return self.elements.read(start, out, reporter);
        }
        let halve = |bytes: &[u8; 4]| {
            let value = f32::from_le_bytes(*bytes);
            let value = if libm::fabsf(value) > F16_MOST { libm::copysignf(F16_MOST, value) } else { value };
            (FloatKind::F16.encode(value.into()) as u16).to_le_bytes()
        };
        let mut wide = [0; 2 * STRETCH + 4];
        for part in out.chunks_mut(STRETCH) {
            let skipped = start as usize % 2;
            let wide = wide.get_mut(..(skipped + part.len()).div_ceil(2) * 4).or_internal(reporter)?;
            self.elements.read(start / 2 * 4, wide, reporter)?;
            start += part.len() as u64;
            let mut narrow = [[0; 2]; STRETCH / 2 + 1];
            narrow.iter_mut().zip(wide.as_chunks().0).for_each(|(to, from)| *to = halve(from));
            part.iter_mut()
                .zip(narrow.as_flattened().get(skipped..).unwrap_or_default())
                .for_each(|(to, &from)| *to = from);
        }
        Ok(())
    }
}

/// Fills `out` with the bytes of a buffer from `offset` on.
pub(crate) fn write_weights(
    plan: &Plan,
    ir: &Ir,
    source: &[u8],
    (buffer, offset): (u32, u64),
    out: &mut [u8],
    reporter: &Reporter,
) -> Result {
    let end = offset.saturating_add(out.len() as u64);
    if !plan.buffers().get(buffer as usize).is_some_and(|it| it.kind == BufferKind::Weights && end <= it.bytes) {
        return fail!(reporter, Usage, "buffer {} has no weights from byte {} up to {}", buffer, offset, end);
    }
    out.fill(0);
    let first =
        plan.rows.weights.partition_point(|weight| (weight.buffer, weight.offset + weight.bytes) <= (buffer, offset));
    for weight in
        plan.rows.weights.iter().skip(first).take_while(|weight| (weight.buffer, weight.offset) < (buffer, end))
    {
        let (from, to) = (weight.offset.max(offset), (weight.offset + weight.bytes).min(end));
        let elements = Elements::new(ir, source, weight.literal.data, weight.literal.ty, reporter.on(weight.span))?;
        let is_halved =
            (weight.element.kind, weight.element.stored_bits, elements.scalar_bytes()) == (ScalarKind::Float, 16, 4);
        let elements = Scalars { elements, is_halved, size: if is_halved { 2 } else { elements.scalar_bytes() } };
        let part = out.get_mut((from - offset) as usize..(to - offset) as usize).unwrap_or_default();
        write_part(weight, &elements, from - weight.offset, part, reporter)?;
    }
    Ok(())
}

fn write_part(weight: &Weight, elements: &Scalars, start: u64, out: &mut [u8], reporter: &Reporter) -> Result {
    let (stored, count) =
        (u64::from(weight.element.stored_bits).max(1), elements.byte_count() / u64::from(elements.size).max(1));
    let interleave = Some(weight.literal.interleave).filter(|it| count.checked_rem(it.block()) == Some(0));
    if u64::from(elements.size) * 8 == stored {
        // What lies beyond the constant is padding.
        let length = elements.byte_count().saturating_sub(start).min(out.len() as u64);
        let Some(out) = out.get_mut(..length as usize).filter(|out| !out.is_empty()) else { return Ok(()) };
        return match interleave.filter(|it| it.rows == 4 && stored <= 32) {
            Some(interleave) => write_four_rows(interleave, elements, start, out, reporter),
            None => elements.read(start, out, reporter),
        };
    }
    for (bit, byte) in (start..u64::MAX).map(|position| position * 8).zip(out) {
        for scalar in bit / stored..(bit + 8).div_ceil(stored).min(count) {
            let bits =
                elements.elements.scalar(interleave.and_then(|it| it.source(scalar)).unwrap_or(scalar), reporter)?;
            if weight.element.kind == ScalarKind::Index && i32::try_from(bits as i64).is_err() {
                return fail!(
                    reporter,
                    Unsupported,
                    "{} does not fit an `index` of 32 bits\nuse --index-bits 64",
                    bits as i64
                );
            }
            let at = scalar * stored;
            *byte |= if at >= bit { bits.wrapping_shl((at - bit) as u32) } else { bits.wrapping_shr((bit - at) as u32) }
                as u8;
        }
    }
    Ok(())
}

impl Interleave {
    /// The element of the source that lies at a position of the buffer.
    fn source(self, position: u64) -> Option<u64> {
        let (inside, rows) = (position.checked_rem(self.block())?, u64::from(self.rows));
        Some(position - inside + inside.checked_rem(rows)? * u64::from(self.stride) + inside.checked_div(rows)?)
    }
}

/// Reads a stretch of each row of a block, and deals their scalars out.
fn write_four_rows(
    interleave: Interleave,
    elements: &Scalars,
    mut start: u64,
    mut out: &mut [u8],
    reporter: &Reporter,
) -> Result {
    const STRETCH: usize = 512;
    let size = u64::from(elements.size).max(1);
    let (row_bytes, mut stretch, mut dealt) =
        ((u64::from(interleave.stride) * size).max(1), [0; STRETCH], [0; 4 * STRETCH]);
    while !out.is_empty() {
        let column = start / size / 4;
        let first = interleave.source(4 * column).or_internal(reporter)? * size;
        let stretch =
            stretch.get_mut(..(row_bytes - first % row_bytes).min(STRETCH as u64) as usize).or_internal(reporter)?;
        for row in 0..4 {
            elements.read(first + row as u64 * row_bytes, stretch, reporter)?;
            match size {
                4 => deal::<4>(stretch, row, &mut dealt),
                2 => deal::<2>(stretch, row, &mut dealt),
                _ => deal::<1>(stretch, row, &mut dealt),
            }
        }
        let ready = dealt.get((start - 4 * column * size) as usize..4 * stretch.len()).or_internal(reporter)?;
        let (part, rest) = out.split_at_mut_checked(ready.len().min(out.len())).or_internal(reporter)?;
        part.iter_mut().zip(ready).for_each(|(to, &from)| *to = from);
        (start, out) = (start + part.len() as u64, rest);
    }
    Ok(())
}

fn deal<const SIZE: usize>(scalars: &[u8], row: usize, out: &mut [u8]) {
    let columns = out.as_chunks_mut::<SIZE>().0.as_chunks_mut::<4>().0;
    columns
        .iter_mut()
        .filter_map(|column| column.get_mut(row))
        .zip(scalars.as_chunks().0)
        .for_each(|(to, from)| *to = *from);
}
