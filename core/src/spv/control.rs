//! Functions, selections and loops.

use super::module::Open;
use super::{Code, Emitter, Exhausted, Flags, Id, Kind, MAX_NESTING, Member, Ty, Val};
use crate::target::Workaround;
use spirv::Op;

/// A selection: `begin_if`, one arm, `begin_else`, the other, `end_if`, and all its `merge`s before anything else.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch(Id);

/// A loop: `begin_loop`, all its `carry`s, a test, `loop_while`, a body, `end_loop`, and all its `exit`s, in that order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loop(Id);

impl Emitter {
    /// Starts a function, whose `parameter`s come next.
    pub fn begin_function(&self, result: Ty, parameters: &[Member]) -> Id {
        let ty = self.ty(|types| types.function(result, parameters));
        self.open(Code::Op(Op::Function), ty, &[0])
    }

    pub fn parameter(&self, ty: Ty) -> Val<'_> {
        self.append(Code::Op(Op::FunctionParameter), ty, &[], Flags::LIVE)
    }

    /// Returns from the function and ends it. An outermost function then has its live code marked.
    pub fn end_function(&self, function: Id, result: Option<Id>) {
        self.end_function_with(function, result.map(|result| result.0).as_slice());
    }

    /// Only a function that is printed with its MLIR signature can have several results.
    pub fn end_function_with(&self, function: Id, results: &[u32]) {
        self.effect(if results.is_empty() { Op::Return } else { Op::ReturnValue }, Ty::VOID, results);
        self.close(function, 0, Code::Op(Op::FunctionEnd));
        self.edit(|module| {
            if !module.open.is_empty() {
                return Ok(());
            }
            module.numbered.clear_unless_sparse();
            module.mark_live(function)
        });
    }

    /// Calls the helper function that `key` stands for. Its `body` is emitted the first time, and has no effects.
    pub fn call_helper<'b>(
        &'b self,
        key: u32,
        result: Ty,
        arguments: &[Val<'b>],
        body: &dyn Fn([Val<'b>; 4]) -> Val<'b>,
    ) -> Val<'b> {
        let known = self.view(|module| module.helpers.iter().find(|helper| helper.0 == key).copied());
        let (_, function) = known.unwrap_or_else(|| {
            let mut types = [Member::default(); 4];
            types.iter_mut().zip(arguments).for_each(|(member, argument)| member.ty = argument.ty());
            let types = match types.get(..arguments.len()) {
                Some(types) => types,
                None => return (key, self.internal("a helper has too many parameters").id),
            };
            let function = self.begin_function(result, types);
            let mut parameters = [self.val(Id::NONE); 4];
            parameters.iter_mut().zip(types).for_each(|(parameter, member)| *parameter = self.parameter(member.ty));
            self.with_default_settings(|| self.end_function(function, Some(body(parameters).id)));
            self.edit(|module| module.helpers.push((key, function)));
            (key, function)
        });
        self.with_operands(&[function.0], arguments, |words| self.share(Op::FunctionCall, result, words))
    }

    pub fn begin_if(&self, condition: Val) -> Branch {
        Branch(self.open(Code::If, Ty::VOID, &[condition.id.0, 0, 0]))
    }

    pub fn begin_else(&self, Branch(start): Branch) {
        self.end_scope();
        let marker = self.append(Code::Else, Ty::VOID, &[], Flags::empty());
        self.patch(start, 1, marker.id);
    }

    pub fn end_if(&self, Branch(start): Branch) {
        self.close(start, 2, Code::EndIf);
    }

    pub fn end_if_without_else(&self, branch: Branch) {
        self.begin_else(branch);
        self.end_if(branch);
    }

    /// A phi: the value that is `yes` after the first arm and `no` after the second.
    pub fn merge(&self, Branch(start): Branch, yes: Id, no: Id) -> Val<'_> {
        let (yes, no) = (self.val(yes), self.val(no));
        for (one, other) in [(yes, no), (no, yes)] {
            if (one.id == other.id || other.is(Op::Undef)) && self.precedes(one.id, start) {
                return one;
            }
        }
        let mut start = start;
        if self.is_empty_selection(start) {
            let condition = self.val(start).operand(0);
            if yes.ty().kind() != Kind::Other {
                return condition.select(yes, no);
            }
            // Selects may have been made since the end, and a phi cannot follow them.
            let again = self.begin_if(condition);
            self.end_if_without_else(again);
            start = again.0;
        }
        self.append(Code::Merge, yes.ty(), &[start.0, yes.id.0, no.id.0], Flags::empty())
    }

    /// Emits `body` so that it runs only if `condition` holds.
    pub fn when(&self, condition: Val, body: &mut dyn FnMut()) {
        match condition.constant() {
            Some(0) => {}
            Some(_) => body(),
            None => {
                let branch = self.begin_if(condition);
                body();
                self.end_if_without_else(branch);
            }
        }
    }

    pub fn begin_loop(&self) -> Loop {
        let start = self.open(Code::Loop, Ty::VOID, &[0, 0]);
        // The counter, which is dead code unless `guard_vector_phi` needs it.
        self.append(Code::Carried, Ty::I32, &[0, 0], Flags::empty());
        Loop(start)
    }

    /// Asks the driver to unroll a loop, or not to.
    pub fn hint_unrolling(&self, Loop(start): Loop, is_wanted: bool) {
        self.flag(start, if is_wanted { Flags::UNROLL } else { Flags::DONT_UNROLL });
    }

    /// A phi in the loop's header. It starts as `first`, and keeps that value unless `set_next` gives another.
    pub fn carry<'b>(&'b self, first: Val) -> Val<'b> {
        self.append(Code::Carried, first.ty(), &[first.id.0; 2], Flags::empty())
    }

    pub fn set_next(&self, carried: Id, next: Id) {
        self.patch(carried, 1, next);
    }

    /// `next`, in a form that is safe as the next value of the phi `carried`: see [`Workaround::LoopExitValues`].
    ///
    /// A vector that comes from another phi of the loop goes through a select. Its condition is always true, but the
    /// driver cannot fold it: a counter that starts at 1 and grows by 2 is not 0.
    pub fn guard_vector_phi<'b>(&'b self, Loop(start): Loop, carried: Val<'b>, next: Val<'b>) -> Val<'b> {
        let is_other_phi = next.id > start && next.id != carried.id && next.inst().code == Code::Carried;
        if !is_other_phi || next.lanes() == 1 || !self.target.needs(Workaround::LoopExitValues) {
            return next;
        }
        let odd = self.val(Id(start.0.wrapping_add(1)));
        self.patch(odd.id, 0, self.word(1).id);
        self.set_next(odd.id, (odd + 2).id);
        odd.ne(0).select(next, carried)
    }

    /// Leaves the loop here unless `condition` holds.
    pub fn loop_while(&self, Loop(start): Loop, condition: Val) {
        let marker = self.append(Code::While, Ty::VOID, &[condition.id.0], Flags::empty());
        self.patch(start, 0, marker.id);
    }

    pub fn end_loop(&self, Loop(start): Loop) {
        self.close(start, 1, Code::EndLoop);
    }

    /// What a value from before `loop_while` was when the loop was left.
    pub fn exit(&self, Loop(start): Loop, value: Id) -> Val<'_> {
        if self.precedes(value, start) {
            return self.val(value);
        }
        self.append(Code::Exit, self.val(value).ty(), &[start.0, value.0], Flags::empty())
    }

    /// Whether what is emitted now lies in no selection and no loop.
    pub fn is_unconditional(&self) -> bool {
        self.view(|module| module.open.len() == 1)
    }

    /// Whether what is emitted now lies in a loop.
    pub fn is_in_loop(&self) -> bool {
        self.view(|module| module.open.iter().any(|open| module.insts.at(open.marker).code == Code::Loop))
    }

    /// Whether a value that is used inside a construct was made outside it.
    fn precedes(&self, value: Id, marker: Id) -> bool {
        value < marker || self.val(value).has(Flags::HOISTED)
    }

    /// Whether a selection has no code in either arm, so that its phis can be selects.
    fn is_empty_selection(&self, start: Id) -> bool {
        /// Constants lie among the code. Each phi asks, so only a few are looked past.
        const MOST_SKIPPED: usize = 15;
        self.failure().is_none()
            && self.view(|module| {
                let inside = module.between(start, module.operand(start, 2));
                inside.len() < MOST_SKIPPED
                    && inside.iter().all(|inst| inst.flags.contains(Flags::HOISTED) || inst.code == Code::Else)
            })
    }

    fn open(&self, code: Code, ty: Ty, operands: &[u32]) -> Id {
        let marker = self.append(code, ty, operands, Flags::empty()).id;
        self.edit(|module| {
            let outer = module.open.last().filter(|_| code != Code::Op(Op::Function));
            let function = outer.map_or(marker, |outer| outer.function);
            if module.open.len() >= MAX_NESTING {
                self.give_up(Exhausted::Nesting);
            }
            module.open.push(Open { marker, scoped: module.scoped.count(), function })
        });
        marker
    }

    fn close(&self, start: Id, operand: usize, code: Code) {
        self.end_scope();
        self.edit(|module| Ok(module.open.pop()));
        let marker = self.append(code, Ty::VOID, &[], Flags::empty());
        self.patch(start, operand, marker.id);
    }

    /// Takes the values of the innermost construct, or of its first arm, out of value numbering.
    fn end_scope(&self) {
        self.edit(|module| {
            let outer = module.broken.require(module.open.last().copied(), "no construct is open").scoped;
            for n in outer..module.scoped.count() {
                module.flag(module.scoped.at(n), Flags::OUT_OF_SCOPE);
            }
            module.scoped.truncate(outer);
            Ok(())
        });
    }

    /// Fills in an operand that refers to a later instruction.
    fn patch(&self, marker: Id, operand: usize, value: Id) {
        self.edit(|module| {
            module.insts.edit(marker, |inst| match inst.inline.get_mut(operand) {
                Some(word) => *word = value.0,
                None => module.broken.raise("a marker lacks an operand"),
            });
            Ok(())
        });
    }
}
