//! Writes constants from the source into a buffer of weights, in the layout that kernels read.

use super::product::{BufferKind, Plan, Weight};
use super::signature::ScalarKind;
use crate::base::{Reporter, Result, Span, fail};
use crate::ir::{Elements, Ir};

impl Plan<'_> {
    /// Refuses a program that is plainly not the one that was planned.
    pub(crate) fn check_program(&self, ir: &Ir, source: &[u8], reporter: &Reporter) -> Result {
        reporter.at.set(Span::NONE);
        if self.program != (source.len(), ir.ops.len()) {
            return fail!(reporter, Usage, "this is not the program that the plan was made from");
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
    plan.check_program(ir, source, reporter)?;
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
        let part = out.get_mut((from - offset) as usize..(to - offset) as usize).unwrap_or_default();
        write_part(weight, &elements, from - weight.offset, part, reporter)?;
    }
    Ok(())
}

fn write_part(weight: &Weight, elements: &Elements, start: u64, out: &mut [u8], reporter: &Reporter) -> Result {
    let stored = u64::from(weight.element.stored_bits).max(1);
    if u64::from(elements.scalar_bytes()) * 8 == stored {
        // What lies beyond the constant is padding.
        let length = elements.byte_count().saturating_sub(start).min(out.len() as u64);
        return out
            .get_mut(..length as usize)
            .filter(|out| !out.is_empty())
            .map_or(Ok(()), |out| elements.read(start, out, reporter));
    }
    let count = elements.byte_count() / u64::from(elements.scalar_bytes()).max(1);
    for (bit, byte) in (start..u64::MAX).map(|position| position * 8).zip(out) {
        for scalar in bit / stored..(bit + 8).div_ceil(stored).min(count) {
            let bits = elements.scalar(scalar, reporter)?;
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
