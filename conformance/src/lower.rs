//! The only use of the library under test.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use spvlower_core::{
    Bind, BindingKind, BoolBits, Bound, Context, Entry, EntryPoint, FastMath, IndexBits, Module, NarrowFloats, Options,
    Scalars, SlotRole,
};

use crate::opencl::Signature;
use crate::{Class, Dispatch, Kernel, Outcome};

impl Kernel {
    /// Calls `action` with the options that the kernel's flags and the class's target stand for.
    ///
    /// # Panics
    /// If a flag is malformed.
    pub fn with_options<T>(&self, class: &Class, action: impl FnOnce(&Options) -> T) -> T {
        self.read_flags(class, action).unwrap_or_else(|error| panic!("{}: {error:#}", self.name))
    }

    fn read_flags<T>(&self, class: &Class, action: impl FnOnce(&Options) -> T) -> Result<T> {
        let mut context = Context::default();
        let target = context.target(&class.target()).map_err(|_| refusal(&context))?;
        let mut options = Options::default();
        let (mut values, mut may_alias) = (Vec::new(), Vec::new());
        let mut words = self.flags.iter();
        while let Some(flag) = words.next() {
            if flag == "--no-alias" {
                options.no_alias = true;
                continue;
            }
            let value = words.next().with_context(|| format!("{flag} has no value"))?;
            let numbers = || value.split(',').map(str::parse).collect::<Result<Vec<u32>, _>>();
            match (&**flag, &**value) {
                ("--entry", name) => options.entry = Entry::Named(name),
                ("--workgroup-size", _) => options.workgroup_size = Some(numbers()?[..].try_into()?),
                ("--subgroup-size", _) => options.subgroup_size = Some(value.parse()?),
                ("--may-alias", _) => may_alias.extend(numbers()?),
                ("--scalars", "uniform") => options.scalars = Scalars::Uniform,
                ("--scalars", "buffer") => options.scalars = Scalars::Buffer,
                ("--narrow-floats", "relaxed") => options.narrow_floats = NarrowFloats::Relaxed,
                ("--bool-bits", "1") => options.bool_bits = BoolBits::One,
                ("--index-bits", "64") => options.index_bits = IndexBits::SixtyFour,
                ("--fastmath", name) => {
                    options.fastmath = FastMath::from_name(name.as_bytes()).context("no such flag")?
                }
                ("--bind", _) => {
                    let (argument, text) = value.split_once('=').context("expected N=VALUE")?;
                    let sizes = text.split('x').map(|size| size.parse().unwrap_or(-1)).collect::<Vec<i64>>();
                    values.push((argument.parse::<u32>()?, text, sizes));
                }
                _ => bail!("unknown flag {flag} {value}"),
            }
        }
        let mut bound = Vec::new();
        for (argument, text, sizes) in &values {
            let value = match text.parse() {
                Ok(integer) => Bound::Integer(integer),
                Err(_) if sizes.len() > 1 => Bound::Shape(sizes),
                Err(_) => Bound::Float(text.parse()?),
            };
            bound.push(Bind::new(*argument, value));
        }
        (options.target, options.bound, options.may_alias) = (Some(&target), &bound, &may_alias);
        Ok(action(&options))
    }

    fn compile<T>(&self, class: &Class, read: impl FnOnce(&Module) -> Result<T>) -> Result<T> {
        self.with_options(class, |options| {
            let mut context = Context::default();
            match context.compile(self.source.as_bytes(), options) {
                Ok(module) => read(module),
                Err(_) => Err(refusal(&context)),
            }
        })
    }

    /// The module for a class. Fails with the diagnostic, or if the reflection disagrees with the test's dispatch.
    pub fn lower(&self, class: &Class) -> Result<Vec<u32>> {
        self.compile(class, |module| {
            if let (Outcome::Computes(dispatch), true) = (&self.outcome, class.driver.is_vulkan()) {
                module.entry_points().try_for_each(|entry| check_reflection(&entry, dispatch)).context("reflection")?;
            }
            Ok(module.words().to_vec())
        })
    }

    pub(crate) fn lower_for_opencl(&self, class: &Class) -> Result<(Vec<u32>, Signature)> {
        self.compile(class, |module| {
            let entry = module.entry_points().next().context("no entry point")?;
            let mut slots = entry.slots().to_vec();
            slots.sort_by_key(|slot| slot.role == SlotRole::Value);
            let signature = Signature {
                workgroup_size: entry.workgroup_size(),
                pointers: entry.bindings().iter().filter_map(|it| Some((it.argument?, it.binding))).collect(),
                values: slots.iter().map(|slot| (slot.offset, slot.bytes)).collect(),
            };
            Ok((module.words().to_vec(), signature))
        })
    }
}

fn refusal(context: &Context) -> anyhow::Error {
    let diagnostic = context.diagnostic();
    let place = diagnostic.location().map(|at| format!("{}:{}: ", at.line, at.column)).unwrap_or_default();
    let help = diagnostic.help().map(|help| format!(" ({help})")).unwrap_or_default();
    anyhow!("{place}{}{help}", diagnostic.message())
}

fn check_reflection(entry: &EntryPoint, dispatch: &Dispatch) -> Result<()> {
    let (reflected, pushed) = (entry.push_constant_bytes() as usize, dispatch.push_bytes().len());
    ensure!(reflected == pushed, "{reflected} bytes of push constants, but the test has {pushed}");
    for binding in entry.bindings() {
        let buffer =
            (dispatch.buffers.iter().find(|buffer| binding.set == 0 && buffer.bindings.contains(&binding.binding)))
                .with_context(|| format!("the test has no buffer at binding {}", binding.binding))?;
        let (name, size) = (&buffer.name, buffer.element.pack(&buffer.before).len() as u64);
        ensure!(buffer.uniform == (binding.kind == BindingKind::UniformBuffer), "{name} is {:?}", binding.kind);
        ensure!(binding.bytes.is_none_or(|needed| needed <= size), "{name} needs {:?} bytes", binding.bytes);
    }
    for buffer in &dispatch.buffers {
        let changes =
            (buffer.before.iter().zip(&buffer.after)).any(|(&old, new)| new.is_some_and(|it| it.value != old));
        let written =
            entry.bindings().iter().any(|binding| buffer.bindings.contains(&binding.binding) && binding.written);
        ensure!(written || !changes, "{} is not marked as written", buffer.name);
    }
    Ok(())
}
