//! Functions, selections and loops.

use super::module::Open;
use super::{Code, Emitter, Exhausted, Flags, Id, Kind, Member, Ty, Val};
use spirv::Op;

/// The deepest nesting of control flow that SPIR-V allows.
pub(crate) const MAX_NESTING: usize = 1023;

/// A selection: `begin_if`, one arm, `begin_else`, the other, `end_if`, and then at once all its `merge`s.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch(Id);

/// A loop: `begin_loop`, at once all its `carry`s, a test, `loop_while`, a body, `end_loop`, and at once its `exit`s.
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

    /// Returns from the function and ends it. After an outermost function, its liveness is known.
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
            let types = types.get(..arguments.len()).unwrap_or(&types);
            let function = self.begin_function(result, types);
            let mut parameters = [self.val(Id::NONE); 4];
            parameters.iter_mut().zip(types).for_each(|(parameter, member)| *parameter = self.parameter(member.ty));
            let state = (self.exact.replace(true), self.verbatim.replace(false));
            self.end_function(function, Some(body(parameters).id));
            self.exact.set(state.0);
            self.verbatim.set(state.1);
            self.edit(|module| module.helpers.push((key, function)));
            (key, function)
        });
        let mut words = [function.0; 5];
        words.iter_mut().skip(1).zip(arguments).for_each(|(word, argument)| *word = argument.id.0);
        self.share(Op::FunctionCall, result, words.get(..1 + arguments.len()).unwrap_or(&words))
    }

    pub fn begin_if(&self, condition: Val) -> Branch {
        Branch(self.open(Code::If, Ty::VOID, &[condition.id.0, 0, 0]))
    }

    pub fn begin_else(&self, Branch(start): Branch) {
        self.hide_inner_values();
        let marker = self.append(Code::Else, Ty::VOID, &[], Flags::NONE);
        self.patch(start, 1, marker.id);
    }

    pub fn end_if(&self, Branch(start): Branch) {
        self.close(start, 2, Code::EndIf);
    }

    pub fn end_if_without_else(&self, branch: Branch) {
        self.begin_else(branch);
        self.end_if(branch);
    }

    /// The value that is `yes` after the first arm and `no` after the second.
    pub fn merge(&self, Branch(start): Branch, yes: Id, no: Id) -> Val<'_> {
        let (yes, no) = (self.val(yes), self.val(no));
        for (one, other) in [(yes, no), (no, yes)] {
            if (one.id == other.id || other.is(Op::Undef)) && self.precedes(one.id, start) {
                return one;
            }
        }
        let mut start = start;
        if self.is_hollow(start) {
            let condition = self.val(start).operand(0);
            if yes.ty().kind() != Kind::Other {
                return condition.select(yes, no);
            }
            // Selects may have been made since the end, and a phi cannot follow them.
            let again = self.begin_if(condition);
            self.end_if_without_else(again);
            start = again.0;
        }
        self.append(Code::Merge, yes.ty(), &[start.0, yes.id.0, no.id.0], Flags::NONE)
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
        // A variable that stays dead unless `guard_vector_phi` needs it.
        self.append(Code::Carried, Ty::I32, &[0, 0], Flags::NONE);
        Loop(start)
    }

    /// A variable of the loop that starts as `first`, and stays so until `set_next` says otherwise.
    pub fn carry<'b>(&'b self, first: Val) -> Val<'b> {
        self.append(Code::Carried, first.ty(), &[first.id.0; 2], Flags::NONE)
    }

    pub fn set_next(&self, carried: Id, next: Id) {
        self.patch(carried, 1, next);
    }

    /// `next`, in a form that can be the next value of `carried`.
    ///
    /// If one vector takes over another's value, Mesa 22 goes on moving it for invocations that have left the loop. A
    /// select prevents that, on a condition that the driver cannot fold: an odd number is not zero.
    pub fn guard_vector_phi<'b>(&'b self, Loop(start): Loop, carried: Val<'b>, next: Val<'b>) -> Val<'b> {
        let is_other_variable = next.id > start && next.id != carried.id && next.inst().code == Code::Carried;
        if !is_other_variable || next.ty().lanes() == 1 {
            return next;
        }
        let odd = self.val(Id(start.0 + 1));
        self.patch(odd.id, 0, self.word(1).id);
        self.set_next(odd.id, (odd + 2).id);
        odd.ne(0).select(next, carried)
    }

    /// Leaves the loop here unless `condition` holds.
    pub fn loop_while(&self, Loop(start): Loop, condition: Val) {
        let marker = self.append(Code::While, Ty::VOID, &[condition.id.0], Flags::NONE);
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
        self.append(Code::Exit, self.val(value).ty(), &[start.0, value.0], Flags::NONE)
    }

    /// Whether what is emitted now lies in no selection and no loop.
    pub fn is_unconditional(&self) -> bool {
        self.view(|module| module.open.len() == 1)
    }

    /// Whether what is emitted now lies in a loop.
    pub fn is_in_loop(&self) -> bool {
        self.view(|module| module.open.iter().any(|open| module.insts.at(open.marker).code == Code::Loop))
    }

    /// Whether a value that is visible inside a construct was not made there.
    fn precedes(&self, value: Id, marker: Id) -> bool {
        value < marker || self.view(|module| module.flags(value).has(Flags::HOISTED))
    }

    /// Whether a selection has no code in either arm, and few constants.
    fn is_hollow(&self, start: Id) -> bool {
        self.view(|module| {
            let inside = module.insts.get(start.0 as usize..module.operand(start, 2).0 as usize).unwrap_or_default();
            inside.len() < 16
                && inside.iter().skip(1).all(|inst| inst.flags.has(Flags::HOISTED) || inst.code == Code::Else)
        })
    }

    fn open(&self, code: Code, ty: Ty, operands: &[u32]) -> Id {
        let marker = self.append(code, ty, operands, Flags::NONE).id;
        self.edit(|module| {
            let outer = module.open.last().filter(|_| code != Code::Op(Op::Function));
            let function = outer.map_or(marker, |outer| outer.function);
            if module.open.len() >= MAX_NESTING {
                self.give_up(Exhausted::Nesting);
            }
            module.open.push(Open { marker, visible: module.visible.count(), function })
        });
        marker
    }

    fn close(&self, start: Id, operand: usize, code: Code) {
        self.hide_inner_values();
        self.edit(|module| Ok(module.open.pop()));
        let marker = self.append(code, Ty::VOID, &[], Flags::NONE);
        self.patch(start, operand, marker.id);
    }

    fn hide_inner_values(&self) {
        self.edit(|module| {
            let outer = module.open.last().map_or(0, |open| open.visible);
            for n in outer..module.visible.count() {
                module.flag(module.visible.at(n), Flags::HIDDEN);
            }
            module.visible.truncate(outer);
            Ok(())
        });
    }

    fn patch(&self, marker: Id, operand: usize, value: Id) {
        self.edit(|module| {
            if let Some(word) = module.insts.get_mut(marker.0 as usize).and_then(|inst| inst.inline.get_mut(operand)) {
                *word = value.0;
            }
            Ok(())
        });
    }
}
