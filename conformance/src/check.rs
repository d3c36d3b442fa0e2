//! Lowers, validates, runs and compares.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use crate::{Class, Driver, Kernel, Outcome, module, validate};

/// Checks one kernel on its classes. Classes that give the same binary to the same driver share one run.
pub struct Checker {
    kernel: Kernel,
    passed: Mutex<Vec<(Driver, Vec<u32>)>>,
}

impl Checker {
    /// A checker that has run nothing yet.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, passed: Mutex::default() }
    }

    /// Checks every class of the kernel, up to the first that fails.
    pub fn check_all(&self) -> Result<()> {
        self.kernel.classes.iter().try_for_each(|class| self.check(class).with_context(|| format!("on {}", class.name)))
    }

    /// Checks one class.
    pub fn check(&self, class: &Class) -> Result<()> {
        let words = match (self.kernel.lower(class), &self.kernel.outcome) {
            (Ok(_), Outcome::Refused(cause)) => bail!("lowered, but expected an error with `{cause}`"),
            (Err(error), Outcome::Refused(cause)) => {
                ensure!(error.to_string().contains(cause), "expected an error with `{cause}`, got: {error}");
                return Ok(());
            }
            (lowered, _) => lowered.context("refused")?,
        };
        let mut passed = self.passed.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if passed.iter().any(|(driver, earlier)| *driver == class.driver && *earlier == words) {
            return module::check_declarations(&words, class);
        }
        self.kernel.check_module(&words, class)?;
        passed.push((class.driver, words));
        Ok(())
    }
}

impl Kernel {
    /// Validates a module that was made from this kernel, and runs it where the class has a Vulkan driver.
    pub fn check_module(&self, words: &[u32], class: &Class) -> Result<()> {
        validate(words, class).context("invalid")?;
        module::check_declarations(words, class).context("invalid")?;
        match &self.outcome {
            Outcome::Computes(dispatch) if class.driver.is_vulkan() => {
                dispatch.run_on(class.driver, words).and_then(|results| dispatch.compare(&results)).context("wrong")
            }
            _ => Ok(()),
        }
    }
}
