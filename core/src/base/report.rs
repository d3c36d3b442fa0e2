//! Records why something was refused, for the context to turn into a [`Diagnostic`].

use super::{Diagnostic, Error, Show, write};
use core::cell::{Cell, Ref, RefCell};

/// A range of bytes in the source. `Span::NONE` is no place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    pub const START: Self = Self { start: 0, end: 0 };

    pub fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NONE
    }
}

/// Holds the latest refusal. It is shared, so that any layer can refuse without owning anything.
#[derive(Default)]
pub(crate) struct Reporter {
    /// What is being worked on: the place of any refusal.
    pub at: Cell<Span>,
    draft: RefCell<Diagnostic>,
}

impl Reporter {
    /// Records a refusal. The template's first line is the cause; a second line is the way out.
    #[cold]
    #[inline(never)]
    pub fn fail(&self, error: Error, template: &str, arguments: &[&dyn Show]) -> Error {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            draft.start(error, self.at.get());
            write(&mut draft.cause_then_help(), template, arguments);
        }
        error
    }

    /// Moves the place of any refusal.
    pub fn on(&self, span: Span) -> &Self {
        self.at.set(span);
        self
    }

    /// Adds a second place to the latest refusal, such as a definition.
    #[cold]
    pub fn note(&self, span: Span, template: &str, arguments: &[&dyn Show]) {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            write(draft.start_note(span), template, arguments);
        }
    }

    /// Looks at the latest refusal, to put it off.
    pub fn inspect(&self) -> Option<Ref<'_, Diagnostic>> {
        self.draft.try_borrow().ok()
    }

    /// The latest refusal, whose places are still spans.
    pub fn draft(&mut self) -> &Diagnostic {
        self.draft.get_mut()
    }
}

/// `fail!(reporter, Unsupported, "{} needs {}\nthe way out", what, capability)` is an `Err` with its reason recorded.
macro_rules! fail {
    ($reporter:expr, $error:ident, $template:expr $(, $argument:expr)* $(,)?) => {
        Err($reporter.fail($crate::base::Error::$error, $template, &[$(&$argument),*]))
    };
}
pub(crate) use fail;
