//! What is saved of a module, and what must hold of one that is loaded.

use super::module::{AssertionRow, EntryRow, MemRefRow, Module, Reflection};
use super::{Binding, BindingKind, Image, MatrixShape, Slot, SlotRole, TypeName};
use crate::base::persist;

persist!(TypeName { 0 } if |TypeName(bytes @ [.., last])| bytes.is_ascii() && *last == 0);
persist!(
    enum BindingKind {
        StorageBuffer,
        UniformBuffer,
        Pointer,
        CombinedImageSampler,
        StorageImage,
    }
);
persist!(Image { format, dimensions, extent } if |it| (1..=3).contains(&it.dimensions));
persist!(Binding { argument, set, binding, kind, element, element_bits, bytes, read, written, image });
persist!(
    enum SlotRole {
        Value,
        Size,
        Offset,
        Stride,
        Address,
    }
);
persist!(Slot { argument, role, dimension, offset, bytes, ty, read, written } if |it| matches!(it.bytes, 1 | 2 | 4 | 8));
persist!(MatrixShape { m, n, k, a, b, c });
persist!(AssertionRow { number, message, file, line, column, span });
persist!(MemRefRow { argument, sizes, offset, strides });
persist!(EntryRow {
    name,
    workgroup_size,
    bindings,
    slots,
    matrices,
    assertions,
    memrefs,
    push_constant_bytes,
    workgroup_memory_bytes,
    subgroup_size,
});
persist!(Reflection { entries, bindings, slots, matrices, assertions, memrefs, parts, names } if is_consistent);
persist!(Module<'m> { words, version, features, limits, reflection, _lease } if is_whole);

fn is_consistent(
    Reflection { entries, bindings, slots, matrices, assertions, memrefs, parts, names }: &Reflection,
) -> bool {
    let is_entry = |row: &EntryRow| {
        let pushed = u64::from(row.push_constant_bytes);
        let is_pushed = |slot: &Slot| pushed == 0 || u64::from(slot.offset) + u64::from(slot.bytes) <= pushed;
        row.name.is_text_in(names)
            && pushed % 4 == 0
            && row.slots.within(slots).is_some_and(|slots| slots.iter().all(is_pushed))
            && row.bindings.within(bindings).is_some()
            && row.matrices.within(matrices).is_some()
            && row.assertions.within(assertions).is_some()
            && row.memrefs.within(memrefs).is_some()
    };
    !entries.is_empty()
        && entries.iter().all(is_entry)
        && assertions.iter().all(|row| row.message.is_text_in(names) && row.file.is_text_in(names))
        && memrefs.iter().all(|row| row.sizes.within(parts).is_some() && row.strides.within(parts).is_some())
}

/// Whether the words are a header of the module's version, and then whole instructions.
fn is_whole(Module { words, version, .. }: &Module) -> bool {
    let Some((&[magic, stated, _, _, _], mut rest)) = words.split_first_chunk() else { return false };
    while let Some(after) =
        rest.first().map(|first| first >> 16).filter(|&len| len > 0).and_then(|len| rest.get(len as usize..))
    {
        rest = after;
    }
    rest.is_empty() && magic == spirv::MAGIC_NUMBER && stated == version.major() << 16 | version.minor() << 8
}
