//! Writes a program as MLIR text, which `mlir-opt` reads and which lowers to the same bytes.
//!
//! The IR keeps no names of values and no attributes that mean nothing here, so those do not come back. A function or
//! global with a defect is left out.

mod attribute;
mod body;

use super::{BlockId, Function, Global, GlobalId, Ir, ScopeId, Type, Visibility};
use crate::base::{Buffer, List, Pool, Reporter, Result, Show, Sink, pools, write};
use crate::target::Target;
use attribute::{Identifier, SymbolRef, elements, hex, in_pieces};
use body::{BodyPrinter, new_line, value_name};

pools! {
    pub(crate) struct Scratch {
        body: body::Scratch,
        /// Each scope's globals, as a list through `next_global`.
        first_global: Pool<Option<GlobalId>>,
        next_global: Pool<Option<GlobalId>>,
    }
}

struct Printer<'p> {
    ir: &'p Ir,
    source: &'p [u8],
    out: &'p mut Buffer,
    scratch: &'p mut Scratch,
    reporter: &'p Reporter,
    /// The innermost open module, and how many are open.
    scope: ScopeId,
    depth: u32,
}

/// Appends the program to `out`.
pub(crate) fn program(ir: &Ir, source: &[u8], scratch: &mut Scratch, reporter: &Reporter, out: &mut Buffer) -> Result {
    scratch.clear();
    scratch.first_global.resize(ir.scopes.len(), None)?;
    scratch.next_global.resize(ir.globals.len(), None)?;
    for (id, global) in ir.globals.entries().rev().filter(|(_, global)| global.defect.is_none()) {
        scratch.next_global.set(id.0, scratch.first_global.at(global.scope.0));
        scratch.first_global.set(global.scope.0, Some(id));
    }

    let mut printer = Printer { ir, source, out, scratch, reporter, scope: ScopeId(0), depth: 0 };
    printer.globals()?;
    // Scopes are numbered in the order in which they open, and functions are in the order of the source.
    let mut unopened = 1;
    for function in ir.functions.iter().filter(|function| function.defect.is_none()) {
        while unopened <= function.scope.0 {
            printer.open_module(ScopeId(unopened))?;
            unopened += 1;
        }
        printer.close_modules_inside(function.scope);
        printer.function(function)?;
    }
    (unopened..ir.scopes.next().0).try_for_each(|scope| printer.open_module(ScopeId(scope)))?;
    printer.close_modules_inside(ScopeId(0));
    printer.resources()?;
    out.put(b"\n");
    out.check()
}

impl Printer<'_> {
    fn line(&mut self, template: &str, arguments: &[&dyn Show]) {
        new_line(self.out, self.depth);
        write(self.out, template, arguments);
    }

    fn open_module(&mut self, id: ScopeId) -> Result {
        let scope = self.ir.scopes.at(id);
        self.close_modules_inside(scope.parent);
        self.line(if scope.is_gpu { "gpu.module" } else { "module" }, &[]);
        if scope.name.len > 0 {
            write(self.out, " {}", &[&SymbolRef::flat(self.ir, scope.name)]);
        }
        let mut dictionary = Dictionary::new(self.out, " attributes {");
        if !scope.is_gpu {
            dictionary.add("gpu.container_module", &[]);
        }
        dictionary.target(self.ir, scope.target, scope.parent);
        dictionary.close();
        self.out.put(b" {");
        (self.scope, self.depth) = (id, self.depth + 1);
        self.globals()
    }

    fn close_modules_inside(&mut self, scope: ScopeId) {
        while self.scope > scope {
            (self.scope, self.depth) = (self.ir.scopes.at(self.scope).parent, self.depth - 1);
            self.line("}", &[]);
        }
    }

    fn globals(&mut self) -> Result {
        let (ir, mut next) = (self.ir, self.scratch.first_global.at(self.scope.0));
        while let Some(id) = next {
            let Global { name, ty, initial, .. } = ir.globals.at(id);
            self.line("memref.global {} : {}", &[&SymbolRef::flat(ir, name), &ir.spell(ty)]);
            if let Some(data) = initial {
                self.out.put(b" = ");
                elements(ir, self.source, ir.attr(data), ty, self.reporter, self.out)?;
            }
            next = self.scratch.next_global.at(id.0);
        }
        Ok(())
    }

    fn function(&mut self, function: &Function) -> Result {
        let (ir, inputs) = (self.ir, function.inputs.len);
        let visibility = match function.visibility {
            _ if function.is_gpu => "",
            Visibility::Public => "",
            Visibility::Private => "private ",
            Visibility::Nested => "nested ",
        };
        let dialect = if function.is_gpu { "gpu" } else { "func" };
        self.line("{}.func {}{}", &[&dialect, &visibility, &SymbolRef::flat(ir, function.name)]);
        if function.body == BlockId::NONE {
            self.types(function.inputs);
        } else {
            self.arguments(function, "(", 0..inputs);
        }
        if function.results.len > 0 {
            self.out.put(b" -> ");
            self.types(function.results);
        }
        if function.is_gpu && function.body != BlockId::NONE {
            let private = inputs + function.workgroup_attributions;
            let end = ir.blocks.at(function.body).arguments.count;
            for &(opening, first, end) in &[(" workgroup(", inputs, private), (" private(", private, end)] {
                if first < end {
                    self.arguments(function, opening, first..end);
                }
            }
            self.out.put(if function.is_kernel { b" kernel" } else { b"" });
        }
        self.function_attributes(function);
        if function.body == BlockId::NONE {
            return Ok(());
        }
        let Self { out, scratch, reporter, depth, .. } = self;
        BodyPrinter { ir, source: self.source, function, out, scratch: &mut scratch.body, reporter, depth: *depth }
            .body()
    }

    fn types(&mut self, types: List<Type>) {
        self.out.put(b"(");
        for (n, &ty) in self.ir.type_lists.list(types).iter().enumerate() {
            write(self.out, if n == 0 { "{}" } else { ", {}" }, &[&self.ir.spell(ty)]);
        }
        self.out.put(b")");
    }

    /// Writes the arguments of the entry block at these positions.
    fn arguments(&mut self, function: &Function, opening: &str, positions: core::ops::Range<u32>) {
        let (ir, first) = (self.ir, positions.start);
        let (abis, noalias) = (ir.argument_abis.list(function.argument_abis), ir.noalias.list(function.noalias));
        let mut abis = abis.get(abis.iter().take_while(|abi| abi.argument < first).count()..).unwrap_or_default();
        let mut noalias =
            noalias.get(noalias.iter().take_while(|&&argument| argument < first).count()..).unwrap_or_default();
        opening.show(self.out);
        for position in positions {
            let argument = ir.blocks.at(function.body).arguments.nth(position);
            let (name, ty) = (value_name(ir, function, argument), ir.spell(ir.type_of(argument)));
            write(self.out, if position == first { "{}: {}" } else { ", {}: {}" }, &[&name, &ty]);
            let mut dictionary = Dictionary::new(self.out, " {");
            while let [argument, rest @ ..] = noalias
                && *argument == position
            {
                noalias = rest;
                dictionary.add("llvm.noalias", &[]);
            }
            while let [abi, rest @ ..] = abis
                && abi.argument == position
            {
                abis = rest;
                dictionary
                    .add("spirv.interface_var_abi = #spirv.interface_var_abi<({}, {})", &[&abi.set, &abi.binding]);
                abi.class.iter().for_each(|class| write(dictionary.out, ", {}", &[class]));
                dictionary.out.put(b">");
            }
            dictionary.close();
        }
        self.out.put(b")");
    }

    fn function_attributes(&mut self, function: &Function) {
        let mut dictionary = Dictionary::new(self.out, " attributes {");
        if function.is_kernel && (!function.is_gpu || function.subgroup_size.is_some()) {
            dictionary.add("spirv.entry_point_abi = #spirv.entry_point_abi<", &[]);
            let mut fields = Dictionary::new(dictionary.out, "");
            function
                .workgroup_size
                .iter()
                .for_each(|[x, y, z]| fields.add("workgroup_size = [{}, {}, {}]", &[x, y, z]));
            function.subgroup_size.iter().for_each(|size| fields.add("subgroup_size = {}", &[size]));
            dictionary.out.put(b">");
        } else if let Some([x, y, z]) = &function.workgroup_size {
            let prefix = if function.is_gpu { "" } else { "gpu." };
            dictionary.add("{}known_block_size = array<i32: {}, {}, {}>", &[&prefix, x, y, z]);
        }
        dictionary.target(self.ir, function.target, function.scope);
        dictionary.close();
    }

    fn resources(&mut self) -> Result {
        /// The IR does not keep a blob's alignment. This one suits every scalar.
        const ALIGNMENT: u32 = 8;
        if self.ir.resources.is_empty() {
            return Ok(());
        }
        self.line("{-# dialect_resources: { builtin: {", &[]);
        for (n, resource) in self.ir.resources.iter().enumerate() {
            self.out.put(if n == 0 { b"" } else { b"," });
            self.line("  {}: \"0x", &[&Identifier(self.ir.name(resource.name))]);
            hex(&ALIGNMENT.to_le_bytes(), self.out);
            let read = |offset, piece: &mut [u8]| resource.blob.read(self.source, offset, piece, self.reporter);
            in_pieces(resource.blob.len, &read, &mut |piece| hex(piece, self.out))?;
            self.out.put(b"\"");
        }
        self.line("} } #-}", &[]);
        Ok(())
    }
}

/// Entries with commas between them. Without any, nothing is written.
struct Dictionary<'d> {
    out: &'d mut dyn Sink,
    /// What comes before the first entry, until that has been written.
    opening: Option<&'d str>,
}

impl<'d> Dictionary<'d> {
    fn new(out: &'d mut dyn Sink, opening: &'d str) -> Self {
        Self { out, opening: Some(opening) }
    }

    fn add(&mut self, template: &str, arguments: &[&dyn Show]) {
        self.opening.take().unwrap_or(", ").show(self.out);
        write(self.out, template, arguments);
    }

    /// Adds a target, unless it is that of the scope around.
    fn target(&mut self, ir: &Ir, target: Option<u32>, around: ScopeId) {
        if let Some(target) = target.filter(|_| target != ir.scopes.at(around).target) {
            self.add("spirv.target_env = ", &[]);
            target_env(&ir.targets.at(target), self.out);
        }
    }

    fn close(self) {
        self.out.put(if self.opening.is_none() { b"}" } else { b"" });
    }
}

fn target_env(target: &Target, out: &mut dyn Sink) {
    write(out, "#spirv.target_env<#spirv.vce<v{}.{}, [", &[&target.version().major(), &target.version().minor()]);
    let mut capabilities = Dictionary::new(out, "");
    target.features().capabilities().for_each(|capability| capabilities.add(capability.name(), &[]));
    out.put(b"], [");
    let mut extensions = Dictionary::new(out, "");
    target.features().extensions().for_each(|extension| extensions.add(extension.name(), &[]));
    out.put(b"]>, #spirv.resource_limits<");

    // A limit of 0 is one that was not written.
    let (limits, mut fields) = (&target.limits, Dictionary::new(out, ""));
    let numbers = [
        ("max_compute_shared_memory_size", limits.workgroup_memory),
        ("max_compute_workgroup_invocations", limits.workgroup_invocations),
        ("min_subgroup_size", limits.min_subgroup_size),
        ("max_subgroup_size", limits.max_subgroup_size),
    ];
    numbers.iter().filter(|(_, limit)| *limit != 0).for_each(|(name, limit)| fields.add("{} = {}", &[name, limit]));
    if let [x @ (1..), y, z] = &limits.workgroup_size {
        fields.add("max_compute_workgroup_size = [{}, {}, {}]", &[x, y, z]);
    }
    out.put(b">>");
}
