//! Function bodies: markers become regions with results.

use super::Verbatim;
use super::printer::{Name, Printer, inexpressible};
use crate::base::{Result, Show, fail};
use crate::spv::{Code, Flags, Id, Inst, TyData};
use spirv::{Op, StorageClass};

/// Where a list of a construct's values comes from.
#[derive(Clone, Copy)]
enum Part {
    /// This operand of each `Merge`, `Exit` or `Carried`.
    Operand(usize),
    /// Those instructions themselves.
    Itself,
    /// Temporaries that are named after them.
    Temporary,
}

/// What is written for each of a construct's values.
#[derive(Clone, Copy)]
enum Item {
    /// The name that it gets here.
    Definition,
    Value(Part),
    Type,
    /// A name and a type, as the argument of a block.
    Argument(Part),
}

impl Printer<'_> {
    /// Writes what is between a function's braces.
    ///
    /// The dialect wants constants and addresses inside each function that uses them. A dry run finds which.
    pub fn body(&mut self, function: Id) -> Result {
        let (start, count) = (self.out.bytes.count(), self.count);
        (self.function, self.is_dry_run) = (function, true);
        self.depth += 1;
        self.statements()?;
        self.out.bytes.truncate(start);
        (self.is_dry_run, self.count) = (false, count);
        for n in 0..self.scratch.used.count() {
            let id = self.scratch.used.at(n);
            if id < function {
                self.declare(id)?;
            }
        }
        self.statements()?;
        while let Some(id) = self.scratch.used.pop() {
            self.scratch.names.set(id.0, None);
        }
        self.depth -= 1;
        self.line("}", &[]);
        self.failure
    }

    fn statements(&mut self) -> Result {
        let (module, function, depth) = (self.module, self.function, self.depth);
        let (mut position, mut declared) = (function.0 + 1, function.0);
        while Id(position) < module.operand(function, 0) {
            let (id, inst) = (Id(position), &module.insts.at(Id(position)));
            if inst.is(Op::Function) {
                position = position.max(module.operand(id, 0).0);
            } else if inst.is_code() && !inst.is(Op::FunctionParameter) {
                // What a construct needs is declared before it, where it dominates every later use too.
                let end = match inst.code {
                    Code::If => self.end_of_phis(module.operand(id, 2)),
                    Code::Loop => module.operand(id, 1),
                    _ => id,
                };
                while !self.is_dry_run && self.depth == depth && declared < end.0 {
                    if self.scratch.names.at(declared) == Some(Name::PENDING) {
                        self.declare(Id(declared))?;
                    }
                    declared += 1;
                }
                self.statement(id, inst)?;
            }
            position += 1;
        }
        Ok(())
    }

    /// The last of the phis that follow a selection's end. Constants that they need may lie among them.
    fn end_of_phis(&self, end: Id) -> Id {
        let after = self.module.between(end, self.module.insts.next()).iter().zip(end.0 + 1..u32::MAX);
        let among = after.take_while(|(inst, _)| inst.code == Code::Merge || inst.flags.contains(Flags::HOISTED));
        among.filter(|(inst, _)| inst.code == Code::Merge).last().map_or(end, |(_, position)| Id(position))
    }

    /// Gives a name to a parameter or something hoisted. Recursion here goes from a variable to a struct to an array.
    fn declare(&mut self, id: Id) -> Result {
        if self.scratch.names.at(id.0).is_some_and(|name| name != Name::PENDING) {
            return Ok(());
        }
        self.note_use(id);
        let (module, inst) = (self.module, self.module.insts.at(id));
        let ty = self.spell(inst.ty);
        match (inst.code, module.types.data(inst.ty)) {
            (Code::Op(Op::FunctionParameter), _) => {
                let (argument, source) = self.argument(id);
                match source.filter(|text| !self.spells(inst.ty, text)) {
                    Some(text) => {
                        let name = self.define(id);
                        self.cast(name, argument, &Verbatim(text), &ty);
                    }
                    None => self.scratch.names.set(id.0, Some(argument)),
                }
            }
            (Code::Op(Op::Variable), _) => return self.variable(id),
            (Code::Op(Op::ConstantComposite), TyData::Struct { .. } | TyData::Matrix { .. }) => {
                module.operands(&inst).iter().try_for_each(|&member| self.declare(Id(member)))?;
                return self.instruction(id, Op::ConstantComposite, &inst);
            }
            (Code::Op(Op::Constant | Op::ConstantComposite), _) => {
                let name = self.define(id);
                self.line("{} = spirv.Constant ", &[&name]);
                self.constant(id);
            }
            (Code::Op(op), _) => return self.instruction(id, op, &inst),
            _ => {}
        }
        Ok(())
    }

    /// Only specialisation constants can initialise a global in the dialect, so an initialiser becomes a store.
    fn variable(&mut self, id: Id) -> Result {
        let index = self.module.operand(id, 0).0;
        let initial = self.module.operands(&self.module.insts.at(id)).get(1).map(|&constant| Id(constant));
        let class = self.module.variables.at(index).class;
        if let Some(initial) = initial {
            self.declare(initial)?;
        }
        let name = self.define(id);
        match class {
            StorageClass::Function => self.line("{} = spirv.Variable : {}", &[&name, &self.type_of(id)]),
            _ => self
                .line("{} = spirv.mlir.addressof {} : {}", &[&name, &self.variable_symbol(index), &self.type_of(id)]),
        }
        let Some(initial) = initial else { return Ok(()) };
        if !matches!(class, StorageClass::Function | StorageClass::Private) {
            return fail!(self.reporter, Unsupported, inexpressible!("an initialised variable in {}"), class);
        }
        let value = self.value(initial);
        self.line("spirv.Store \"{}\" {}, {} : {}", &[&class, &name, &value, &self.type_of(initial)]);
        Ok(())
    }

    fn statement(&mut self, id: Id, inst: &Inst) -> Result {
        let [first, second, third] = inst.inline.map(Id);
        // A construct's other markers are linked to its first.
        let start = self.scratch.links.at(id.0);
        match inst.code {
            Code::Op(op) => return self.instruction(id, op, inst),
            Code::If => {
                let condition = self.value(first);
                self.open(id, "selection", [second, third]);
                let other = if self.has_else(id) { "else" } else { "merge" };
                self.line("spirv.BranchConditional {}, ^then, ^{}", &[&condition, &other]);
                self.label("then");
            }
            Code::Else if !self.has_else(start) => {}
            Code::Else => {
                self.branch("merge", self.first_result(start), Part::Operand(1));
                self.label("else");
            }
            Code::EndIf => {
                let results = self.first_result(start);
                self.branch("merge", results, Part::Operand(2));
                self.block("merge", results, Part::Temporary);
                self.close(results, Part::Temporary);
            }
            Code::Loop => {
                let construct = match self.module.insts.at(id).loop_control() {
                    spirv::LoopControl::UNROLL => "loop control(Unroll)",
                    spirv::LoopControl::DONT_UNROLL => "loop control(DontUnroll)",
                    _ => "loop",
                };
                self.open(id, construct, [first, second]);
                let carried = self.first_carried(id);
                self.branch("header", carried, Part::Operand(0));
                self.block("header", carried, Part::Itself);
                // The serialiser gives a phi the wrong predecessor if a header holds another construct.
                let test = self.module.between(id, first);
                if test.iter().any(|inst| matches!(inst.code, Code::If | Code::Loop)) {
                    self.line("spirv.Branch ^test", &[]);
                    self.label("test");
                }
            }
            Code::While => {
                let condition = self.value(first);
                self.line("spirv.BranchConditional {}, ^body, ^merge", &[&condition]);
                self.label("body");
            }
            Code::EndLoop => {
                // The serialiser loses a construct's result that goes straight to a header.
                let carried = self.first_carried(start);
                let is_result =
                    |id| matches!(self.module.insts.at(self.module.operand(id, 1)).code, Code::Merge | Code::Exit);
                let link = |id| (id != Id::NONE).then_some(id);
                let mut phis = core::iter::successors(link(carried), |id| link(self.scratch.links.at(id.0)));
                let is_relayed = phis.any(is_result);
                let relayed = if is_relayed { carried } else { Id::NONE };
                self.branch("continue", relayed, Part::Operand(1));
                self.block("continue", relayed, Part::Temporary);
                self.branch("header", carried, if is_relayed { Part::Temporary } else { Part::Operand(1) });
                self.label("merge");
                self.close(self.first_result(start), Part::Operand(1));
            }
            Code::Keep => drop(self.value(first)),
            Code::Merge | Code::Carried | Code::Exit => {}
        }
        Ok(())
    }

    /// Chains the live results of each construct to its marker, and each loop's variables to one another.
    pub(super) fn link(&mut self) {
        let (module, links) = (self.module, &mut self.scratch.links);
        let mut carried = Id::NONE;
        for (id, inst) in module.insts.entries().rev() {
            match inst.code {
                Code::Loop => carried = Id::NONE,
                _ if !inst.flags.contains(Flags::LIVE) => {}
                Code::Merge | Code::Exit => {
                    let marker = module.operand(id, 0).0;
                    links.set(id.0, links.at(marker));
                    links.set(marker, id);
                }
                Code::Carried => links.set(id.0, core::mem::replace(&mut carried, id)),
                _ => {}
            }
        }
    }

    fn has_else(&self, selection: Id) -> bool {
        let (middle, end) = (self.module.operand(selection, 1), self.module.operand(selection, 2));
        let arm = self.module.between(middle, end);
        self.first_result(selection) != Id::NONE || arm.iter().any(Inst::is_code)
    }

    fn first_result(&self, marker: Id) -> Id {
        self.scratch.links.at(marker.0)
    }

    fn first_carried(&self, marker: Id) -> Id {
        let after = self.module.between(marker, self.module.insts.next()).iter().zip(marker.0 + 1..u32::MAX);
        let first = after.into_iter().find(|(inst, _)| inst.is_code() || inst.code == Code::Loop);
        first.filter(|(inst, _)| inst.code == Code::Carried).map_or(Id::NONE, |(_, position)| Id(position))
    }

    fn open(&mut self, marker: Id, construct: &str, others: [Id; 2]) {
        others.iter().for_each(|other| self.scratch.links.set(other.0, marker));
        let results = self.first_result(marker);
        self.line("", &[]);
        self.chain(results, "", " = ", Item::Definition);
        self.put("spirv.mlir.{}", &[&construct]);
        self.chain(results, " -> ", "", Item::Type);
        self.put(" {", &[]);
        self.depth += 1;
    }

    fn close(&mut self, results: Id, part: Part) {
        self.line("spirv.mlir.merge", &[]);
        self.pass(results, part, " ", "");
        self.depth -= 1;
        self.line("}", &[]);
    }

    fn branch(&mut self, label: &str, first: Id, part: Part) {
        self.line("spirv.Branch ^{}", &[&label]);
        self.pass(first, part, "(", ")");
    }

    fn label(&mut self, label: &str) {
        self.block(label, Id::NONE, Part::Itself);
    }

    fn block(&mut self, label: &str, first: Id, part: Part) {
        self.depth -= 1;
        self.line("^{}", &[&label]);
        self.depth += 1;
        self.chain(first, "(", ")", Item::Argument(part));
        self.put(":", &[]);
    }

    fn pass(&mut self, first: Id, part: Part, before: &str, after: &str) {
        self.chain(first, before, " : ", Item::Value(part));
        self.chain(first, "", after, Item::Type);
    }

    fn part(&mut self, id: Id, part: Part) -> Name {
        match part {
            Part::Operand(n) => self.value(self.module.operand(id, n)),
            Part::Itself => self.value(id),
            Part::Temporary => self.value(id).temporary(b'v'),
        }
    }

    /// Writes a chain's items with commas between them, and nothing at all if it has none.
    fn chain(&mut self, first: Id, before: &str, after: &str, item: Item) {
        let mut id = first;
        while id != Id::NONE {
            self.put(if id == first { before } else { ", " }, &[]);
            match item {
                Item::Definition | Item::Argument(Part::Itself) => self.define(id).show(self.out),
                Item::Value(part) | Item::Argument(part) => self.part(id, part).show(self.out),
                Item::Type => {}
            }
            if let Item::Type | Item::Argument(_) = item {
                self.put(if let Item::Type = item { "{}" } else { ": {}" }, &[&self.type_of(id)]);
            }
            id = self.scratch.links.at(id.0);
        }
        self.put(if first == Id::NONE { "" } else { after }, &[]);
    }
}
