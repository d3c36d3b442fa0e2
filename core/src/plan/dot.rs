//! A plan as a drawing for Graphviz: an arrow leads to each dispatch from whatever wrote the bytes that it reads.

use super::product::{BufferKind, BufferRange, Dispatch, Plan};
use super::signature::Port;
use crate::base::{Show, Sink, write};

/// How many dispatches back a writer is looked for, so that drawing takes time in proportion to the plan.
const LOOK_BACK: usize = 1024;

/// Text within a quoted label, where Graphviz gives a meaning to backslashes and to HTML's entities.
struct Escaped<'a>(&'a str);

impl Show for Escaped<'_> {
    fn show(&self, out: &mut dyn Sink) {
        for byte in self.0.bytes() {
            match byte {
                b'"' | b'\\' => out.put(&[b'\\', byte]),
                b'&' => out.put(b"&amp;"),
                _ if byte.is_ascii_control() => out.put(b" "),
                _ => out.put(&[byte]),
            }
        }
    }
}

impl Dispatch<'_> {
    /// Writes the operations that it came from, such as `linalg.matmul 12:8, linalg.generic 13:8`.
    pub fn write_label(&self, mut out: &mut dyn FnMut(&[u8])) {
        self.show_sources(", ", &mut out);
    }

    fn show_sources(&self, separator: &str, out: &mut dyn Sink) {
        for (index, source) in self.sources.iter().enumerate() {
            let template = if source.line == 0 { "{}{}" } else { "{}{} {}:{}" };
            write(
                out,
                template,
                &[&if index == 0 { "" } else { separator }, &source.name, &source.line, &source.column],
            );
        }
    }
}

fn show_port(out: &mut dyn Sink, role: &str, number: u32, port: &Port) {
    write(out, r#"  {}{} [shape=ellipse, style=filled, label="{} {}\n"#, &[&role, &number, &role, &number]);
    port.shape.iter().for_each(|size| write(out, "{}x", &[size]));
    write(out, "{}\"];\n", &[&port.element.scalar.as_str()]);
}

impl Plan<'_> {
    /// Writes the dispatches and buffers in Graphviz's `dot` language, piece by piece. Set-up dispatches are dashed.
    pub fn write_dot(&self, mut out: &mut dyn FnMut(&[u8])) {
        let (out, signature): (&mut dyn Sink, _) = (&mut out, self.signature());
        write(out, "digraph plan {\n  label=\"{}\";\n  node [shape=box];\n", &[&Escaped(signature.name())]);
        (0..).zip(signature.inputs()).for_each(|(number, port)| show_port(out, "input", number, &port));
        let count = self.setup().len() + self.dispatches().len();
        for (step, dispatch) in (0..count).filter_map(|step| Some((step, self.step(step)?))) {
            self.show_dispatch(out, step, &dispatch);
        }
        for (number, port) in (0..).zip(signature.outputs()) {
            show_port(out, "output", number, &port);
            let Some(buffer) = port.buffer else { continue };
            let bytes = self.buffers().get(buffer as usize).map_or(0, |it| it.bytes);
            self.show_writers(out, count, &BufferRange { buffer, bytes, ..Default::default() }, ("output", number));
        }
        out.put(b"}\n");
    }

    /// The dispatch at a position in the set-up followed by one run.
    fn step(&self, step: usize) -> Option<Dispatch<'_>> {
        match step.checked_sub(self.setup().len()) {
            Some(position) => self.dispatch(position as u32),
            None => self.setup_dispatch(step as u32),
        }
    }

    fn show_dispatch(&self, out: &mut dyn Sink, step: usize, dispatch: &Dispatch) {
        let (node, [x, y, z]) = (step as u32, dispatch.groups);
        let style = if step < self.setup().len() { "dashed" } else { "solid" };
        let template = r#"  step{} [style={}, label="kernel_{}, {}x{}x{} groups\n"#;
        write(out, template, &[&node, &style, &dispatch.module, &x, &y, &z]);
        dispatch.show_sources(r"\n", out);
        out.put(b"\"];\n");
        let Some(kernel) = self.module(dispatch.module).and_then(|module| module.entry_points().next()) else { return };
        for read in kernel.bindings().iter().filter(|binding| binding.read) {
            if let Some(range) = dispatch.bindings.get(read.binding as usize) {
                self.show_writers(out, step, range, ("step", node));
            }
        }
    }

    /// Draws an arrow from each of the last steps before `end` that wrote a part of the range, else from its origin.
    fn show_writers(&self, out: &mut dyn Sink, end: usize, range: &BufferRange, (role, node): (&str, u32)) {
        let kind = self.buffers().get(range.buffer as usize).map(|buffer| buffer.kind);
        let (mut low, mut high) = (range.offset, range.offset.saturating_add(range.bytes));
        let label = match kind {
            Some(BufferKind::Assertions) => return,
            Some(BufferKind::Scratch) => r#" [label=" scratch {} at {}\n {} bytes"]"#,
            Some(BufferKind::Weights) => r#" [label=" weights {} at {}\n {} bytes"]"#,
            _ => "",
        };
        let arrow = |out: &mut dyn Sink| {
            write(out, " -> {}{}", &[&role, &node]);
            write(out, label, &[&range.buffer, &range.offset, &range.bytes]);
            out.put(b";\n");
        };
        let end = if kind == Some(BufferKind::Weights) { end.min(self.setup().len()) } else { end };
        for step in (0..end).rev().take(LOOK_BACK) {
            let bindings = self.step(step).map_or(&[][..], |dispatch| dispatch.bindings);
            for written in bindings.iter().filter(|it| it.written && it.buffer == range.buffer) {
                let (start, stop) = (written.offset, written.offset.saturating_add(written.bytes));
                if start.max(low) < stop.min(high) {
                    write(out, "  step{}", &[&(step as u32)]);
                    arrow(out);
                    // Earlier writes to this part were overwritten.
                    (low, high) = (if start <= low { stop } else { low }, if stop >= high { start } else { high });
                }
            }
            if low >= high {
                return;
            }
        }
        if let Some(input) = self.signature().inputs().position(|port| port.buffer == Some(range.buffer)) {
            write(out, "  input{}", &[&(input as u32)]);
            arrow(out);
        } else if kind == Some(BufferKind::Weights) {
            let template = "  weights{}_{} [shape=cylinder, label=\"\", width=0.3, height=0.3];\n  weights{}_{}";
            write(out, template, &[&range.buffer, &range.offset, &range.buffer, &range.offset]);
            arrow(out);
        }
    }
}
