//! Reflection as JSON.

use super::{Assertion, Binding, BindingKind, EntryPoint, Image, MatrixShape, Module, Slot, SlotRole};
use crate::base::{Show, Sink, write};

/// A JSON string of printable ASCII, so that a name from the input is inert on a terminal too.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Show for Quoted<'_> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(b"\"");
        for unit in self.0.encode_utf16() {
            let hex = |shift: u16| match (unit >> shift & 15) as u8 {
                digit @ 0..10 => b'0' + digit,
                digit => b'a' - 10 + digit,
            };
            match u8::try_from(unit) {
                Ok(byte @ (b'"' | b'\\')) => out.put(&[b'\\', byte]),
                Ok(byte @ b' '..=b'~') => out.put(&[byte]),
                _ => out.put(&[b'\\', b'u', hex(12), hex(8), hex(4), hex(0)]),
            }
        }
        out.put(b"\"");
    }
}

pub(crate) struct OrNull(pub Option<u64>);

impl Show for OrNull {
    fn show(&self, out: &mut dyn Sink) {
        match self.0 {
            Some(number) => number.show(out),
            None => out.put(b"null"),
        }
    }
}

pub(crate) fn boolean(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

/// Writes `"key": ["name", …],` on a line of its own.
fn names(out: &mut dyn Sink, key: &str, names: &mut dyn Iterator<Item = &'static str>) {
    write(out, "  \"{}\": [", &[&key]);
    for (index, name) in names.enumerate() {
        write(out, if index == 0 { "{}" } else { ", {}" }, &[&Quoted(name)]);
    }
    out.put(b"],\n");
}

/// Writes a member of an entry point that is an array with one item to a line.
fn rows<T>(out: &mut dyn Sink, key: &str, mut items: impl ExactSizeIterator<Item = T>, row: fn(&mut dyn Sink, T)) {
    array(out, key, items.len(), &mut |out| items.next().into_iter().for_each(|item| row(out, item)));
}

fn array(out: &mut dyn Sink, key: &str, len: usize, next_row: &mut dyn FnMut(&mut dyn Sink)) {
    write(out, ",\n      \"{}\": [", &[&key]);
    for index in 0..len {
        out.put(if index == 0 { b"\n        " } else { b",\n        " });
        next_row(out);
    }
    out.put(if len == 0 { b"]" } else { b"\n      ]" });
}

fn binding(out: &mut dyn Sink, it: &Binding) {
    let kind = match it.kind {
        BindingKind::StorageBuffer => "storage_buffer",
        BindingKind::UniformBuffer => "uniform_buffer",
        BindingKind::Pointer => "pointer",
        BindingKind::CombinedImageSampler => "combined_image_sampler",
        BindingKind::StorageImage => "storage_image",
    };
    let (argument, element) = (OrNull(it.argument.map(u64::from)), Quoted(it.element.as_str()));
    write(
        out,
        r#"{"argument": {}, "set": {}, "binding": {}, "kind": "{}", "#,
        &[&argument, &it.set, &it.binding, &kind],
    );
    write(out, r#""element": {}, "element_bits": {}, "bytes": {}, "#, &[&element, &it.element_bits, &OrNull(it.bytes)]);
    if let Some(Image { format, dimensions, extent }) = it.image {
        let [x, y, z] = extent.map(|size| OrNull((size != 0).then_some(size.into())));
        write(out, r#""format": "{}", "dimensions": {}, "#, &[&format.vulkan_name(), &dimensions]);
        write(out, r#""extent": [{}, {}, {}], "#, &[&x, &y, &z]);
    }
    write(out, r#""read": {}, "written": {}}"#, &[&boolean(it.read), &boolean(it.written)]);
}

fn slot(out: &mut dyn Sink, it: &Slot) {
    let role = match it.role {
        SlotRole::Value => "value",
        SlotRole::Size => "size",
        SlotRole::Offset => "offset",
        SlotRole::Stride => "stride",
        SlotRole::Address => "address",
    };
    write(out, r#"{"argument": {}, "role": "{}", "dimension": {}, "#, &[&it.argument, &role, &it.dimension]);
    write(out, r#""offset": {}, "bytes": {}, "type": {}"#, &[&it.offset, &it.bytes, &Quoted(it.ty.as_str())]);
    if it.role == SlotRole::Address {
        write(out, r#", "read": {}, "written": {}"#, &[&boolean(it.read), &boolean(it.written)]);
    }
    out.put(b"}");
}

fn matrix(out: &mut dyn Sink, it: &MatrixShape) {
    let [a, b, c] = [&it.a, &it.b, &it.c].map(|element| Quoted(element.as_str()));
    write(out, r#"{"m": {}, "n": {}, "k": {}, "a": {}, "b": {}, "c": {}}"#, &[&it.m, &it.n, &it.k, &a, &b, &c]);
}

fn assertion(out: &mut dyn Sink, it: Assertion) {
    write(out, r#"{"number": {}, "message": {}, "#, &[&it.number, &Quoted(it.message)]);
    write(out, r#""file": {}, "line": {}, "column": {}}"#, &[&Quoted(it.file), &it.line, &it.column]);
}

fn entry_point(out: &mut dyn Sink, it: EntryPoint) {
    let [x, y, z] = it.workgroup_size();
    write(out, "    {\n      \"name\": {},\n", &[&Quoted(it.name())]);
    write(out, "      \"workgroup_size\": [{}, {}, {}],\n", &[&x, &y, &z]);
    write(out, "      \"subgroup_size\": {},\n", &[&OrNull(it.subgroup_size().map(u64::from))]);
    write(out, "      \"workgroup_memory_bytes\": {},\n", &[&it.workgroup_memory_bytes()]);
    write(out, "      \"push_constant_bytes\": {}", &[&it.push_constant_bytes()]);
    rows(out, "bindings", it.bindings().iter(), binding);
    rows(out, "slots", it.slots().iter(), slot);
    if !it.matrices().is_empty() {
        rows(out, "matrices", it.matrices().iter(), matrix);
    }
    if it.assertions().len() > 0 {
        rows(out, "assertions", it.assertions(), assertion);
    }
    out.put(b"\n    }");
}

impl Module<'_> {
    /// Writes the reflection as JSON, piece by piece. It is all ASCII.
    pub fn write_json(&self, mut out: &mut dyn FnMut(&[u8])) {
        let out: &mut dyn Sink = &mut out;
        write(out, "{\n  \"spirv_version\": \"{}.{}\",\n", &[&self.version.major(), &self.version.minor()]);
        names(out, "capabilities", &mut self.features.capabilities().map(|it| it.name()));
        names(out, "extensions", &mut self.features.extensions().map(|it| it.name()));
        if let Some(vulkan) = self.vulkan() {
            let (major, minor) = vulkan.version();
            write(out, "  \"vulkan_version\": \"{}.{}\",\n", &[&major, &minor]);
            names(out, "vulkan_features", &mut vulkan.features());
            names(out, "vulkan_extensions", &mut vulkan.extensions().map(|it| it.name()));
        }
        if self.subgroup_size_range() != [None; 2] {
            let [least, most] = self.subgroup_size_range().map(|size| OrNull(size.map(u64::from)));
            write(out, "  \"subgroup_size_range\": [{}, {}],\n", &[&least, &most]);
        }
        out.put(b"  \"entry_points\": [");
        for (index, it) in self.entry_points().enumerate() {
            out.put(if index == 0 { b"\n" } else { b",\n" });
            entry_point(out, it);
        }
        out.put(b"\n  ]\n}\n");
    }
}
