//! `f64` on a target without Float64. It is emitted as on any other, and refused unless all of it folds away.

use super::map::ValueMap;
use crate::base::{OrInternal, Result};
use crate::spv::{Flags, Id, Ty};

impl ValueMap<'_> {
    /// Notes that the instructions from here on may be on `f64`, so that a refusal can point at their operation.
    pub(super) fn note_double(&self) -> Result {
        let (next, span) = (self.b.view(|module| module.insts.next()), self.reporter.at.get());
        if self.doubles.last().is_some_and(|(_, last)| last == span) { Ok(()) } else { self.doubles.push((next, span)) }
    }

    /// Refuses an `f64` that is live in a finished function.
    pub fn check_doubles_folded(&self) -> Result {
        let Some((first, _)) = self.doubles.get(0) else { return Ok(()) };
        let emitted = (first.0..self.b.view(|module| module.insts.next().0)).map(|id| self.b.val(Id(id)));
        let live = emitted.filter(|value| value.ty().lane() == Ty::F64 && value.inst().flags.contains(Flags::LIVE));
        // A constant is live because of another instruction, which is the one at fault.
        let first =
            |&is_constant: &bool| live.clone().find(|value| value.inst().flags.contains(Flags::HOISTED) == is_constant);
        let Some(culprit) = [false, true].iter().find_map(first) else { return Ok(()) };
        let noted = self.doubles.iter().take_while(|&(from, _)| from <= culprit.id).last();
        self.reporter.at.set(noted.or_internal(self.reporter)?.1);
        Err(self.types.refuse_double())
    }
}
