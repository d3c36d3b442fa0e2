//! A plan as JSON.

use super::product::{BufferKind, Dispatch, Plan, SourceOp};
use super::signature::Port;
use crate::base::{Sentence, Show, Sink, write};
use crate::reflect::json::{OrNull, Quoted, boolean};

/// An array on one line, whose items a function writes.
struct Array<'a, T>(&'a [T], fn(&T, &mut dyn Sink));

impl<T> Show for Array<'_, T> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(b"[");
        for (position, item) in self.0.iter().enumerate() {
            out.put(if position == 0 { b"" } else { b", " });
            self.1(item, out);
        }
        out.put(b"]");
    }
}

/// Writes a member that is an array with one item to a line.
fn rows<T>(out: &mut dyn Sink, key: &str, items: impl Iterator<Item = T>, row: &dyn Fn(&mut dyn Sink, usize, T)) {
    write(out, ",\n  \"{}\": [", &[&key]);
    let count = items.fold(0, |position, item| {
        out.put(if position == 0 { b"\n    " } else { b",\n    " });
        row(out, position, item);
        position + 1
    });
    out.put(if count == 0 { b"]" } else { b"\n  ]" });
}

fn port(out: &mut dyn Sink, _: usize, it: Port) {
    let [argument, buffer] = [it.argument, it.buffer].map(|number| OrNull(number.map(u64::from)));
    write(
        out,
        r#"{"argument": {}, "buffer": {}, "scalar": {}, "scalar_bits": {}, "lanes": {}, "shape": {}, "fixed": {}}"#,
        &[
            &argument,
            &buffer,
            &Quoted(it.element.scalar.as_str()),
            &it.element.stored_bits,
            &it.element.lanes,
            &Array(it.shape, i64::show),
            &boolean(it.is_fixed),
        ],
    );
}

fn source(it: &SourceOp, out: &mut dyn Sink) {
    write(out, r#"{"operation": "{}", "line": {}, "column": {}}"#, &[&it.name, &it.line, &it.column]);
}

fn dispatch(out: &mut dyn Sink, _: usize, it: Dispatch) {
    let bindings = Array(it.bindings, |it, out| {
        let template = r#"{"binding": {}, "buffer": {}, "offset": {}, "bytes": {}, "written": {}}"#;
        write(out, template, &[&it.binding, &it.buffer, &it.offset, &it.bytes, &boolean(it.written)]);
    });
    write(
        out,
        r#"{"module": {}, "groups": {}, "barrier": {}, "bindings": {}, "push_constants": {}, "sources": {}}"#,
        &[
            &it.module,
            &Array(&it.groups, u32::show),
            &boolean(it.barrier),
            &bindings,
            &Array(it.push_constants, u32::show),
            &Array(it.sources, source),
        ],
    );
}

impl Plan<'_> {
    /// Writes the plan as JSON, piece by piece.
    ///
    /// It calls module N `kernel_N.spv`, and buffer N `weights_N.bin` if that holds weights.
    pub fn write_json(&self, mut out: &mut dyn FnMut(&[u8])) {
        let out: &mut dyn Sink = &mut out;
        write(out, "{\n  \"entry\": {}", &[&Quoted(self.signature().name())]);
        rows(out, "inputs", self.signature().inputs(), &port);
        rows(out, "outputs", self.signature().outputs(), &port);
        rows(out, "buffers", self.buffers().iter(), &|out, number, buffer| {
            let (kind, file) = match buffer.kind {
                BufferKind::Input => ("input", ""),
                BufferKind::Output => ("output", ""),
                BufferKind::InOut => ("in_out", ""),
                BufferKind::Weights => ("weights", r#", "file": "weights_{}.bin""#),
                BufferKind::Scratch => ("scratch", ""),
                BufferKind::Assertions => ("assertions", ""),
            };
            write(out, r#"{"kind": "{}", "bytes": {}{}}"#, &[&kind, &buffer.bytes, &Sentence(file, &[&number])]);
        });
        rows(
            out,
            "modules",
            self.modules().flat_map(|module| module.entry_points().map(move |entry| (module, entry))),
            &|out, number, (module, entry)| {
                let template = r#"{"file": "kernel_{}.spv", "entry": "main", "workgroup_size": {}, "subgroup_size": {}, "vulkan_features": ["#;
                write(
                    out,
                    template,
                    &[
                        &number,
                        &Array(&entry.workgroup_size(), u32::show),
                        &OrNull(entry.subgroup_size().map(u64::from)),
                    ],
                );
                let quote = |out: &mut dyn Sink, (position, name)| {
                    write(out, if position == 0 { "{}" } else { ", {}" }, &[&Quoted(name)])
                };
                module
                    .vulkan()
                    .into_iter()
                    .flat_map(|needs| needs.features())
                    .enumerate()
                    .for_each(|item| quote(out, item));
                out.put(br#"], "vulkan_extensions": ["#);
                module
                    .vulkan()
                    .into_iter()
                    .flat_map(|needs| needs.extensions())
                    .map(|it| it.name())
                    .enumerate()
                    .for_each(|item| quote(out, item));
                out.put(b"]}");
            },
        );
        rows(out, "setup", self.setup(), &dispatch);
        rows(out, "dispatches", self.dispatches(), &dispatch);
        rows(out, "assertions", self.assertions(), &|out, position, it| {
            let template = r#"{"number": {}, "message": {}, "line": {}, "column": {}}"#;
            write(out, template, &[&(position + 1), &Quoted(it.message), &it.source.line, &it.source.column]);
        });
        out.put(b"\n}\n");
    }
}
