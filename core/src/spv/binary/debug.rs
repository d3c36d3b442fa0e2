//! The debug instructions. Their ids come after all others, so the code is the same with and without them.

use super::writer::{Writer, finish, put};
use crate::base::{Pool, Reporter, Result};
use crate::spv::Id;
use crate::spv::debug::prefix;
use spirv::{Op, SourceLanguage};

/// A literal string holds 65,535 bytes, and a byte that is not text becomes three.
const SOURCE_CHUNK_BYTES: usize = 0xffff / 3;

impl Writer<'_> {
    /// Gives the position of the instruction that is written next, if it differs from that of the one before.
    pub(super) fn line(&mut self, id: Id) -> Result {
        if self.module.debug.lines.is_empty() { Ok(()) } else { self.update_line(id) }
    }

    #[cold]
    fn update_line(&mut self, id: Id) -> Result {
        let position = self.module.debug.position(id).filter(|_| !self.is_in_helper);
        if core::mem::replace(&mut self.position, position) == position {
            return Ok(());
        }
        let Some(position) = position else { return put(self.code, Op::NoLine, &[]) };
        self.out.file_operands.push(self.code.count() + 1)?;
        put(self.code, Op::Line, &[position.file, position.line, position.column])
    }

    /// Writes the sources and the names, once all the code is written.
    pub(super) fn debug_info(&mut self) -> Result {
        self.sources()?;
        let debug = &self.module.debug;
        for (&name, &id) in debug.names.iter().zip(self.ids.iter()).filter(|&(name, &id)| name.len > 0 && id != 0) {
            put_with_text(&mut self.out.debug, Op::Name, &[id], debug.texts.list(name), self.reporter)?;
        }
        for member in debug.members.iter().filter(|member| member.name.len > 0) {
            if let ty @ 1.. = self.type_ids.at(member.ty.number()) {
                let name = debug.texts.list(member.name);
                put_with_text(&mut self.out.debug, Op::MemberName, &[ty, member.member], name, self.reporter)?;
            }
        }
        Ok(())
    }

    /// Declares each file that a line refers to, and puts its id in place of its number.
    fn sources(&mut self) -> Result {
        self.out.file_ids.resize(self.module.debug.files.len(), 0)?;
        for n in 0..self.out.file_operands.count() {
            let operand = self.out.file_operands.at(n);
            let file = self.code.at(operand);
            if self.out.file_ids.at(file) == 0 {
                self.source(file)?;
            }
            self.code.set(operand, self.out.file_ids.at(file));
        }
        Ok(())
    }

    fn source(&mut self, number: u32) -> Result {
        let (debug, id) = (&self.module.debug, self.fresh());
        let (file, head) = (debug.files.at(number), [SourceLanguage::Unknown as u32, 0, id]);
        self.out.file_ids.set(number, id);
        put_with_text(&mut self.out.strings, Op::String, &[id], debug.texts.list(file.name), self.reporter)?;
        let (mut rest, mut op, mut operands) = (debug.contents.list(file.content), Op::Source, head.as_slice());
        if rest.is_empty() {
            return put(&mut self.out.debug, op, operands);
        }
        while let Some((chunk @ [_, ..], later)) = rest.split_at_checked(prefix(rest, SOURCE_CHUNK_BYTES).len()) {
            put_with_text(&mut self.out.debug, op, operands, chunk, self.reporter)?;
            (rest, op, operands) = (later, Op::SourceContinued, &[]);
        }
        Ok(())
    }
}

/// Appends an instruction that ends in a literal string. U+FFFD replaces a NUL, and whatever is not UTF-8.
fn put_with_text(section: &mut Pool<u32>, op: Op, operands: &[u32], text: &[u8], reporter: &Reporter) -> Result {
    const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
    let start = section.count();
    put(section, op, operands)?;
    let (mut word, mut filled) = (0, 0);
    let mut append = |bytes: &[u8]| {
        bytes.iter().try_for_each(|&byte| {
            (word, filled) = (word | u32::from(byte) << (8 * filled), (filled + 1) % 4);
            if filled == 0 { section.push(core::mem::take(&mut word)) } else { Ok(()) }
        })
    };
    for chunk in text.utf8_chunks() {
        for byte in chunk.valid().as_bytes() {
            append(if *byte == 0 { REPLACEMENT } else { core::slice::from_ref(byte) })?;
        }
        append(if chunk.invalid().is_empty() { &[] } else { REPLACEMENT })?;
    }
    section.push(word)?;
    finish(section, start, reporter)
}
