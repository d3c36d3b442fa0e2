//! Spells a program as a file test.

use super::interpret::interpret;
use super::program::{Action, Edge, Exit, Function, INVOCATIONS, Id, Program, Region, Space, Statement, list};
use super::value::Lane;
use crate::{Element, Kernel};

impl Program {
    /// The program as MLIR, with the directives that give its inputs and the interpreter's results.
    pub fn to_mlir(&self) -> String {
        let mut printer = Printer { program: self, text: String::new(), depth: 0 };
        printer.directives();
        printer.line("gpu.module @kernels {");
        printer.depth += 1;
        let (kernel, functions) = self.functions.split_last().expect("a program has a kernel");
        functions.iter().enumerate().for_each(|(number, function)| printer.function(number, function));
        printer.kernel(kernel);
        printer.text + "}\n"
    }

    /// The program as a test.
    pub fn to_kernel(&self, name: &str) -> Kernel {
        Kernel::parse(name, &self.to_mlir()).expect("printed directives are well formed").remove(0)
    }
}

struct Printer<'p> {
    program: &'p Program,
    text: String,
    depth: usize,
}

fn name(id: Id) -> String {
    format!("%v{id}")
}

fn names(ids: &[Id]) -> String {
    list(ids.iter().map(|&id| name(id)))
}

fn assignments(arguments: &[Id], values: &[Id]) -> String {
    list(arguments.iter().zip(values).map(|(&argument, &value)| format!("{} = {}", name(argument), name(value))))
}

fn spell(element: Element, lanes: &[Lane]) -> String {
    let runs = lanes.chunk_by(|a, b| a == b).map(|run| {
        let value = run[0].map_or("_".into(), |bits| element.spell(bits));
        if run.len() == 1 { value } else { format!("{value}*{}", run.len()) }
    });
    runs.collect::<Vec<_>>().join(" ")
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    fn types(&self, ids: &[Id]) -> String {
        list(ids.iter().map(|&id| &self.program.types[id]))
    }

    fn parameters(&self, ids: &[Id]) -> String {
        list(ids.iter().map(|&id| format!("{}: {}", name(id), self.program.types[id])))
    }

    /// `%a, %b : i32, f32`, or nothing.
    fn typed(&self, ids: &[Id]) -> String {
        if ids.is_empty() { String::new() } else { format!("{} : {}", names(ids), self.types(ids)) }
    }

    fn directives(&mut self) {
        let program = self.program;
        let memory = interpret(program).expect("a program's behaviour is defined");
        let flags = [(program.one_bit_bools, "--bool-bits 1"), (program.no_alias, "--no-alias")];
        let flags: Vec<_> = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
        if !flags.is_empty() {
            self.line(&format!("// flags: {}", flags.join(" ")));
        }
        for (number, root) in program.roots.iter().enumerate().filter(|(_, root)| root.space == Space::Buffer) {
            let stored = if program.one_bit_bools && root.element.bits() == 1 { Element::Bit } else { root.element };
            let initial: Vec<Lane> = root.initial.iter().copied().map(Some).collect();
            self.line(&format!("// buffer root{number} {stored}: {}", spell(stored, &initial)));
            self.line(&format!("// expect root{number}: {}", spell(stored, &memory[number])));
        }
    }

    fn function(&mut self, number: usize, function: &Function) {
        let (parameters, results) = (self.parameters(&function.body[0].arguments), list(&function.results));
        self.line(&format!("func.func private @function{number}({parameters}) -> ({results}) {{"));
        self.region(&function.body, "func.return");
        self.line("}");
    }

    fn kernel(&mut self, kernel: &Function) {
        let [buffers, workgroup, private] = [Space::Buffer, Space::Workgroup, Space::Private].map(|space| {
            let roots = self.program.roots.iter().enumerate().filter(|(_, root)| root.space == space);
            list(roots.map(|(number, root)| format!("%root{number}: {root}")))
        });
        self.line(&format!("gpu.func @main({buffers}) workgroup({workgroup}) private({private})"));
        self.line(&format!("    kernel attributes {{known_block_size = array<i32: {INVOCATIONS}, 1, 1>}} {{"));
        self.line(&format!("  {} = gpu.thread_id x", names(&kernel.body[0].arguments)));
        self.region(&kernel.body, "gpu.return");
        self.line("}");
    }

    /// The arguments of the entry block are the caller's to print.
    fn region(&mut self, region: &Region, terminator: &str) {
        for (number, block) in region.iter().enumerate() {
            if number > 0 {
                self.line(&format!("^block{number}({}):", self.parameters(&block.arguments)));
            }
            self.depth += 1;
            block.statements.iter().for_each(|statement| self.statement(statement));
            let exit = match &block.exit {
                Exit::Yield(ids) if terminator == "scf.condition" => {
                    format!("{terminator}({}) {}", name(ids[0]), self.typed(&ids[1..]))
                }
                Exit::Yield(ids) => format!("{terminator} {}", self.typed(ids)),
                Exit::Branch { selector, edges } => self.branch(*selector, edges),
            };
            self.line(exit.trim_end());
            self.depth -= 1;
        }
    }

    fn branch(&self, selector: Id, edges: &[Edge]) -> String {
        let edges: Vec<_> =
            edges.iter().map(|edge| format!("^block{}({})", edge.block, self.typed(&edge.operands))).collect();
        match &edges[..] {
            [only] => format!("cf.br {only}"),
            [no, yes] if self.program.types[selector].element.bits() == 1 => {
                format!("cf.cond_br {}, {yes}, {no}", name(selector))
            }
            [cases @ .., default] => {
                let cases = list(cases.iter().enumerate().map(|(value, edge)| format!("{value}: {edge}")));
                format!("cf.switch {}, [default: {default}, {cases}]", self.typed(&[selector]))
            }
            [] => unreachable!("a branch has an edge"),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let Statement { results, operands, action, regions } = statement;
        let head = if results.is_empty() { String::new() } else { format!("{} = ", names(results)) };
        let types = self.types(results);
        let arguments = |region: usize| &regions[region][0].arguments[..];
        match action {
            Action::Simple { template, .. } => {
                // Backwards, so that `$1` is not found in `$10`.
                let filled = (operands.iter().enumerate().rev())
                    .fold(template.replace("$r", &names(results)), |text, (n, &id)| {
                        text.replace(&format!("${n}"), &name(id))
                    });
                return self.line(&filled);
            }
            Action::Call(function) => {
                let (values, takes) = (names(operands), self.types(operands));
                return self.line(&format!("{head}func.call @function{function}({values}) : ({takes}) -> ({types})"));
            }
            Action::If => {
                self.line(&format!("{head}scf.if {} -> ({types}) {{", names(operands)));
                self.region(&regions[0], "scf.yield");
                self.line("} else {");
            }
            Action::Switch => {
                self.line(&format!("{head}scf.index_switch {} -> {types}", names(operands)));
                for (value, region) in regions[..regions.len() - 1].iter().enumerate() {
                    self.line(&format!("case {value} {{"));
                    self.region(region, "scf.yield");
                    self.line("}");
                }
                self.line("default {");
            }
            Action::For(_) => {
                let [counter, start, end, step] = [arguments(0)[0], operands[0], operands[1], operands[2]].map(name);
                let (carried, ty) = (assignments(&arguments(0)[1..], &operands[3..]), self.types(&operands[..1]));
                self.line(&format!(
                    "{head}scf.for {counter} = {start} to {end} step {step} iter_args({carried}) -> ({types}) : {ty} {{"
                ));
            }
            Action::While => {
                let (carried, takes) = (assignments(arguments(0), operands), self.types(operands));
                self.line(&format!("{head}scf.while ({carried}) : ({takes}) -> ({types}) {{"));
                self.region(&regions[0], "scf.condition");
                self.line("} do {");
                self.line(&format!("^body({}):", self.parameters(arguments(1))));
            }
            Action::ExecuteRegion => self.line(&format!("{head}scf.execute_region -> ({types}) {{")),
        }
        self.region(&regions[regions.len() - 1], "scf.yield");
        let attributes = if let Action::For(attributes) = action { attributes } else { "" };
        self.line(format!("}} {attributes}").trim_end());
    }
}
