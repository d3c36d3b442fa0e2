//! Records why something was refused, for the context to turn into a [`Diagnostic`].

use super::{Diagnostic, Error, Failed, Result, Show, Span, stop_in_tests, write};
use core::cell::{Cell, Ref, RefCell};

/// Holds the latest refusal. It is shared, so that any layer can refuse without owning anything.
#[derive(Default)]
pub(crate) struct Reporter {
    /// What is being worked on: the place of any refusal.
    pub at: Cell<Span>,
    draft: RefCell<Diagnostic>,
    is_pending: Cell<bool>,
}

impl Reporter {
    /// Records a refusal. The template's first line is the cause; a second line is the way out.
    #[cold]
    pub fn fail(&self, error: Error, template: &str, arguments: &[&dyn Show]) -> Failed {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            draft.start(error, self.at.get());
            write(&mut draft.cause_then_help(), template, arguments);
        }
        self.is_pending.set(true);
        Failed
    }

    /// Reports a broken invariant. Tests and fuzzers stop here, and a release gives an error.
    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn internal(&self, what: &str) -> Failed {
        stop_in_tests(what);
        self.fail(Error::Internal, "internal error: {}\nplease report it, with this input", &[&what])
    }

    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    fn missing(&self) -> Failed {
        self.internal("something that was checked before is missing")
    }

    /// Moves the place of any refusal.
    pub fn on(&self, span: Span) -> &Self {
        self.at.set(span);
        self
    }

    /// Moves the latest refusal, whose place was in a text that is not the source.
    #[cold]
    pub fn move_to(&self, span: Span) {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            draft.move_to(span);
        }
    }

    /// Adds a way out to the latest refusal.
    #[cold]
    pub fn help(&self, help: &str) {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            write(&mut draft.cause_then_help(), "\n{}", &[&help]);
        }
    }

    /// Adds a second place to the latest refusal, such as a definition.
    #[cold]
    pub fn note(&self, span: Span, template: &str, arguments: &[&dyn Show]) {
        if let Ok(mut draft) = self.draft.try_borrow_mut() {
            write(draft.start_note(span), template, arguments);
        }
    }

    /// Takes the refusal behind a failure, in order to go on. There is no going on when memory has run out.
    pub fn recover(&self, failure: Failed) -> Result<Ref<'_, Diagnostic>> {
        self.draft.try_borrow().ok().filter(|_| self.is_pending.take()).ok_or(failure)
    }

    /// The result of an attempt, unless it was refused.
    pub fn tolerate<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        outcome.map(Some).or_else(|failure| self.recover(failure).map(|_| None))
    }

    /// Drops any pending refusal, since memory has run out.
    pub fn out_of_memory(&self) -> Failed {
        self.is_pending.set(false);
        Failed
    }
}

/// For a value that an earlier check has shown to be there.
pub(crate) trait OrInternal<T> {
    fn or_internal(self, reporter: &Reporter) -> Result<T>;
}

impl<T> OrInternal<T> for Option<T> {
    #[cfg_attr(debug_assertions, track_caller)]
    fn or_internal(self, reporter: &Reporter) -> Result<T> {
        match self {
            Some(value) => Ok(value),
            None => Err(reporter.missing()),
        }
    }
}

/// `fail!(reporter, Unsupported, "{} needs {}\nthe way out", what, capability)` is an `Err` with its reason recorded.
macro_rules! fail {
    ($reporter:expr, $error:ident, $template:expr $(, $argument:expr)* $(,)?) => {
        Err($reporter.fail($crate::base::Error::$error, $template, &[$(&$argument),*]))
    };
}
pub(crate) use fail;
