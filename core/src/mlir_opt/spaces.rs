//! `-map-memref-spirv-storage-class` by itself, which rewrites types and converts nothing.

use super::source::{Tokens, copy};
use crate::base::{Buffer, Span, utf8, write};
use crate::convert::class_of;
use crate::ir::Space;

/// Copies a part of the source, with a storage class in place of each memory space that stands for one.
pub(super) fn copy_mapped(source: &[u8], span: Span, opencl: bool, out: &mut Buffer) {
    let (mut tokens, mut copied) = (Tokens::new(source, span), span.start);
    while let Some(token) = tokens.significant() {
        if token != b"memref" || !tokens.eat(b"<") {
            continue;
        }
        let (mut space, mut place) = (Space::Default, None);
        while !matches!(tokens.peek(), b">" | b"") {
            let comma = tokens.at;
            if tokens.eat(b",") {
                (space, place) = space_of(tokens.clone()).map_or((Space::Default, None), |space| (space, Some(comma)));
            }
            tokens.group();
        }
        if let Some(class) = class_of(space, opencl) {
            copy(source, Span { start: copied, end: place.unwrap_or(tokens.at) }, out);
            write(out, ", #spirv.storage_class<{}>", &[&class]);
            copied = tokens.at;
        }
    }
    copy(source, Span { start: copied, end: span.end }, out);
}

/// The memory space that comes next, or `None` for a layout. An alias is taken for a layout.
fn space_of(mut tokens: Tokens) -> Option<Space> {
    Some(match tokens.significant()? {
        word if matches!(utf8(word), "strided" | "affine_map") => return None,
        [b'#', name @ ..] if !name.contains(&b'.') => return None,
        b"0" => Space::Default,
        word if word == b"#gpu.address_space" => match utf8(tokens.significant().and(tokens.significant())?) {
            "global" => Space::GpuGlobal,
            "workgroup" => Space::GpuWorkgroup,
            _ => Space::GpuPrivate,
        },
        &[ones @ b'1'..=b'9'] => Space::Number((ones - b'0').into()),
        &[b'1', ones @ b'0'..=b'9'] => Space::Number(10 + u32::from(ones - b'0')),
        _ => Space::Other(Default::default()),
    })
}
