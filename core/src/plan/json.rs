//! A plan as JSON.

use super::product::{BufferKind, Dispatch, Plan, PlanBuffer, SourceOp};
use super::signature::Port;
use crate::base::{Sentence, Show, Sink, write};
use crate::reflect::json::{OrNull, Quoted, boolean};
use crate::reflect::{EntryPoint, Module};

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

/// The open member of the plan, which is an array with one item to a line.
struct Rows<'o> {
    out: &'o mut dyn Sink,
    count: usize,
}

impl Rows<'_> {
    /// Starts an item.
    fn row(&mut self) -> &mut dyn Sink {
        self.out.put(if self.count == 0 { b"\n    " } else { b",\n    " });
        self.count += 1;
        self.out
    }

    fn close(&mut self) {
        self.out.put(if self.count == 0 { b"]" } else { b"\n  ]" });
    }

    /// Ends this member, and starts the next.
    fn next(&mut self, key: &str) {
        self.close();
        write(self.out, ",\n  \"{}\": [", &[&key]);
        self.count = 0;
    }
}

fn port(out: &mut dyn Sink, it: &Port) {
    let (argument, buffer) = (OrNull(it.argument.map(u64::from)), OrNull(it.buffer.map(u64::from)));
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

fn dispatch(out: &mut dyn Sink, it: &Dispatch) {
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

fn buffer(out: &mut dyn Sink, number: usize, it: &PlanBuffer) {
    let (kind, file) = match it.kind {
        BufferKind::Input => ("input", ""),
        BufferKind::Output => ("output", ""),
        BufferKind::InOut => ("in_out", ""),
        BufferKind::Weights => ("weights", r#", "file": "weights_{}.bin""#),
        BufferKind::Scratch => ("scratch", ""),
        BufferKind::Assertions => ("assertions", ""),
    };
    write(out, r#"{"kind": "{}", "bytes": {}{}}"#, &[&kind, &it.bytes, &Sentence(file, &[&number])]);
}

fn module(out: &mut dyn Sink, number: usize, it: &Module, entry: &EntryPoint) {
    let template =
        r#"{"file": "kernel_{}.spv", "entry": "main", "workgroup_size": {}, "subgroup_size": {}, "vulkan_features": ["#;
    let subgroup_size = OrNull(entry.subgroup_size().map(u64::from));
    write(out, template, &[&number, &Array(&entry.workgroup_size(), u32::show), &subgroup_size]);
    let quote =
        |out: &mut dyn Sink, position, name| write(out, if position == 0 { "{}" } else { ", {}" }, &[&Quoted(name)]);
    if let Some(needs) = it.vulkan() {
        needs.features().enumerate().for_each(|(position, name)| quote(out, position, name));
    }
    out.put(br#"], "vulkan_extensions": ["#);
    if let Some(needs) = it.vulkan() {
        needs.extensions().enumerate().for_each(|(position, extension)| quote(out, position, extension.name()));
    }
    out.put(b"]}");
}

impl Plan<'_> {
    /// Writes the plan as JSON, piece by piece.
    ///
    /// It calls module N `kernel_N.spv`, and buffer N `weights_N.bin` if that holds weights.
    pub fn write_json(&self, mut out: &mut dyn FnMut(&[u8])) {
        let out: &mut dyn Sink = &mut out;
        write(out, "{\n  \"entry\": {},\n  \"inputs\": [", &[&Quoted(self.signature().name())]);
        let mut rows = Rows { out, count: 0 };
        self.signature().inputs().for_each(|it| port(rows.row(), &it));
        rows.next("outputs");
        self.signature().outputs().for_each(|it| port(rows.row(), &it));
        rows.next("buffers");
        self.buffers().iter().enumerate().for_each(|(number, it)| buffer(rows.row(), number, it));
        rows.next("modules");
        for (number, it) in self.modules().enumerate() {
            it.entry_points().for_each(|entry| module(rows.row(), number, it, &entry));
        }
        rows.next("setup");
        self.setup().for_each(|it| dispatch(rows.row(), &it));
        rows.next("dispatches");
        self.dispatches().for_each(|it| dispatch(rows.row(), &it));
        rows.next("assertions");
        for (position, it) in self.assertions().enumerate() {
            let template = r#"{"number": {}, "message": {}, "line": {}, "column": {}}"#;
            write(rows.row(), template, &[&(position + 1), &Quoted(it.message), &it.source.line, &it.source.column]);
        }
        rows.close();
        out.put(b"\n}\n");
    }
}
