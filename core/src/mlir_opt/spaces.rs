//! `-map-memref-spirv-storage-class` by itself, which rewrites types and converts nothing.

use super::source::copy;
use crate::base::{Buffer, Result, Span, utf8, write};
use crate::convert::class_of;
use crate::ir::Space;
use crate::read::text::{Lexer, memory_space};

/// Copies the source, with a storage class in place of each memory space that stands for one.
pub(super) fn copy_mapped(source: &[u8], mut lexer: Lexer, opencl: bool, out: &mut Buffer) -> Result {
    let mut copied = 0;
    while !lexer.rest().is_empty() {
        if lexer.take_token() != b"memref" || !lexer.eat(b'<') {
            continue;
        }
        // Code that the reader stepped over may hold anything, and is left as it is.
        let Some(Some((space, written))) = lexer.reporter.tolerate(find_space(&mut lexer))? else { continue };
        if let Some(class) = class_of(space, opencl) {
            copy(source, Span { start: copied, end: written.start }, out);
            write(out, ", #spirv.storage_class<{}>", &[&class]);
            copied = written.end;
        }
    }
    copy(source, Span { start: copied, end: source.len() as u32 }, out);
    Ok(())
}

/// Takes a memref type up to its `>`. Gives its memory space, if that is known, and where it is written with its comma.
fn find_space(lexer: &mut Lexer) -> Result<Option<(Space, Span)>> {
    while lexer.peek() != b'>' {
        let comma = lexer.previous_end();
        if lexer.eat(b',') && !is_at_layout(lexer) {
            return Ok(memory_space(lexer)?.map(|space| (space, lexer.since(comma))));
        }
        lexer.skip()?;
    }
    Ok(Some((Space::Default, lexer.since(lexer.previous_end()))))
}

/// An alias is taken for a layout.
fn is_at_layout(lexer: &Lexer) -> bool {
    match lexer.text(lexer.token()) {
        [b'#', name @ ..] => !name.contains(&b'.'),
        word => matches!(utf8(word), "strided" | "affine_map" | "offset" | "strides"),
    }
}
