//! The only use of the library under test.

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::{Args, Command, FromArgMatches};
use spvlower_core::{Binding, BindingKind, Context, EntryPoint, Module, Options, SlotRole, Target};

use crate::options::LoweringFlags;
use crate::{Class, Dispatch, Kernel, Outcome, Passing};

impl Kernel {
    /// Calls `action` with the options that the kernel's flags and the class's target stand for.
    ///
    /// # Panics
    /// If a flag is malformed.
    pub fn with_options<T>(&self, class: &Class, action: impl FnOnce(&Options) -> T) -> T {
        self.read_flags(class, action).unwrap_or_else(|error| panic!("{}: {error:#}", self.name))
    }

    fn read_flags<T>(&self, class: &Class, action: impl FnOnce(&Options) -> T) -> Result<T> {
        let command = LoweringFlags::augment_args(Command::new("flags")).no_binary_name(true).args_override_self(true);
        let words = self.flags.iter().cloned().chain(["--target".into(), class.target()]);
        let flags = LoweringFlags::from_arg_matches(&command.try_get_matches_from(words)?)?;
        let mut context = Context::default();
        let target = flags.types.target(&mut context).map_err(|_| refusal(&context))?;
        Ok(flags.with_options(target.as_ref(), action))
    }

    /// Calls `read` with the module for a class, or for `target` in its place. Fails with the diagnostic.
    pub fn compile<T>(
        &self,
        class: &Class,
        target: Option<&Target>,
        read: impl FnOnce(&Module) -> Result<T>,
    ) -> Result<T> {
        self.with_options(class, |options| {
            let (mut context, mut options) = (Context::default(), *options);
            options.target = target.or(options.target);
            match context.compile(self.source.as_bytes(), &options) {
                Ok(module) => read(module),
                Err(_) => Err(refusal(&context)),
            }
        })
    }

    /// The module for a class. Fails with the diagnostic, or if the reflection disagrees with the test's dispatch.
    pub fn lower(&self, class: &Class) -> Result<Vec<u32>> {
        self.compile(class, None, |module| {
            if let (Outcome::Computes(dispatch), true) = (&self.outcome, class.driver.is_vulkan()) {
                module.entry_points().try_for_each(|entry| check_reflection(&entry, dispatch)).context("reflection")?;
            }
            Ok(module.words().to_vec())
        })
    }
}

fn refusal(context: &Context) -> anyhow::Error {
    let diagnostic = context.diagnostic();
    let place = diagnostic.location().map(|at| format!("{}:{}: ", at.line, at.column)).unwrap_or_default();
    let help = diagnostic.help().map(|help| format!(" ({help})")).unwrap_or_default();
    anyhow!("{place}{}{help}", diagnostic.message())
}

fn is_passed_as(binding: &Binding, passing: &Passing) -> bool {
    match (passing, binding.image) {
        (Passing::Storage, None) => binding.kind == BindingKind::StorageBuffer,
        (Passing::Uniform, None) => binding.kind == BindingKind::UniformBuffer,
        (Passing::Image(given), Some(image)) => {
            let kind = if given.is_storage { BindingKind::StorageImage } else { BindingKind::CombinedImageSampler };
            binding.kind == kind
                && image.format.vulkan_code() == given.format.as_raw() as u32
                && image.format.vulkan_name() == format!("VK_FORMAT_{:?}", given.format)
                && image.dimensions as usize == given.sizes.len()
                && image.extent.into_iter().zip(given.extent()).all(|(stated, size)| stated == 0 || stated == size)
        }
        _ => false,
    }
}

fn check_reflection(entry: &EntryPoint, dispatch: &Dispatch) -> Result<()> {
    let (reflected, pushed) = (entry.push_constant_bytes() as usize, dispatch.push_bytes().len());
    ensure!(reflected == pushed, "{reflected} bytes of push constants, but the test has {pushed}");
    for binding in entry.bindings() {
        let buffer =
            (dispatch.buffers.iter().find(|buffer| binding.set == 0 && buffer.bindings.contains(&binding.binding)))
                .with_context(|| format!("the test has no buffer at binding {}", binding.binding))?;
        let (name, size) = (&buffer.name, buffer.element.pack(&buffer.before).len() as u64);
        ensure!(is_passed_as(binding, &buffer.passing), "{name} is {:?}, {:?}", binding.kind, binding.image);
        ensure!(binding.bytes.is_none_or(|needed| needed <= size), "{name} needs {:?} bytes", binding.bytes);
    }
    for buffer in &dispatch.buffers {
        let changes =
            (buffer.before.iter().zip(&buffer.after)).any(|(&old, new)| new.is_some_and(|it| it.value != old));
        let written = match buffer.passing {
            Passing::Address(field) => {
                let slot = entry.slots().get(field).filter(|slot| slot.role == SlotRole::Address);
                slot.with_context(|| format!("{} has no address", buffer.name))?.written
            }
            _ => entry.bindings().iter().any(|binding| buffer.bindings.contains(&binding.binding) && binding.written),
        };
        ensure!(written || !changes, "{} is not marked as written", buffer.name);
    }
    Ok(())
}
