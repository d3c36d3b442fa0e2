//! What `plan` and `run` share: from their flags and files to a plan.

use crate::arrays::{Array, Codec, spell_shape};
use crate::failure::{Failure, Result};
use crate::files;
use crate::limits::LimitFlags;
use crate::options::{LoweringFlags, axes};
use cpu_time::ProcessTime;
use spvlower_core::{
    Bound, Context, Input, Limits, Plan, PlanOptions, Port, Program, Scalars, Signature, Target, TypeRules,
};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

const ENTRY_HELP: &str = "The function, or with --groups the kernel [default: the only public one, else main]";

/// The planner lays out each kernel's interface itself.
const KERNEL_FLAGS: [&str; 4] = ["scalars", "no_alias", "may_alias", "type_rules"];

#[derive(clap::Args)]
#[command(mut_arg("entry", |flag| flag.help(ENTRY_HELP)))]
#[command(mut_args(|flag| if KERNEL_FLAGS.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }))]
pub struct PlanFlags {
    /// The MLIR file, or - for standard input
    #[arg(value_name = "PROGRAM")]
    pub program: PathBuf,

    /// The next argument of the program, as a NumPy array; a scalar has rank 0
    #[arg(long = "input", value_name = "F.npy")]
    inputs: Vec<PathBuf>,

    /// Take a single kernel for the program, and dispatch so many workgroups of it
    #[arg(long, value_name = "X,Y,Z", value_parser = axes)]
    groups: Option<[u32; 3]>,

    /// Store large f32 weights and inner tensors as f16, for half the memory and less precision
    #[arg(long)]
    f16_tensors: bool,

    #[command(flatten)]
    lowering: LoweringFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

/// An `--input` file.
pub struct ArrayFile {
    name: String,
    array: Array,
}

/// An argument's array, as its buffer will hold it.
pub struct Argument {
    shape: Vec<i64>,
    pub bytes: Vec<u8>,
}

/// What a command wants of the planner.
pub struct Request<'a> {
    pub target: Option<&'a Target>,
    pub arrays: Vec<ArrayFile>,
    pub needs_every_array: bool,
    pub keep_mlir: bool,
}

pub struct Planned<'a> {
    pub program: Program<'a>,
    pub plan: Plan<'static>,
    /// `None` for an argument that has no `--input`.
    pub arguments: Vec<Option<Argument>>,
    /// The processor time that went into converting arrays, and so not into planning.
    pub converting: Duration,
}

impl PlanFlags {
    /// A context with the limits of the flags, and the target that they name.
    pub fn context(&self) -> Result<(Context<'static>, Option<Target>)> {
        if self.lowering.with_options(None, |it| it.scalars != Scalars::Push || it.type_rules != TypeRules::Default) {
            return Err(Failure::usage("--scalars and --type-rules apply only to `spvlower compile`"));
        }
        let mut context = Context::default();
        let target = self.lowering.types.target(&mut context);
        let target = target.map_err(|_| Failure::flag("--target", context.diagnostic()))?;
        self.limits.apply(&mut context.limits);
        Ok((context, target))
    }

    pub fn read_arrays(&self) -> Result<Vec<ArrayFile>> {
        if self.inputs.iter().chain([&self.program]).filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Failure::usage("only one file can come from standard input"));
        }
        // The limit on input is for sources. An array is limited by the target's range.
        let mut limits = Limits::default();
        limits.input_bytes = u32::MAX;
        let read = |path: &PathBuf| {
            let file = files::read(path, &limits)?;
            let array = Array::from_npy(&file.bytes).map_err(|cause| Failure::at(&file.name, cause))?;
            Ok(ArrayFile { name: file.name, array })
        };
        self.inputs.iter().map(read).collect()
    }

    /// Plans the source, and prints the planner's warnings.
    pub fn plan<'a>(
        &self,
        context: &mut Context<'static>,
        source: &'a files::Input,
        request: Request,
    ) -> Result<Planned<'a>> {
        let refused = |context: &Context| Failure::refused(&source.name, context.diagnostic());
        let program = context.parse_in_place(&source.bytes).map_err(|_| refused(context))?;
        let (plan, arguments, converting) = self.lowering.with_options(request.target, |compile| {
            let mut options = PlanOptions::default();
            (options.compile, options.groups, options.keep_mlir) = (*compile, self.groups, request.keep_mlir);
            options.f16_tensors = self.f16_tensors;
            let signature = context.signature(&program, &options).map_err(|_| refused(context))?;
            let started = ProcessTime::now();
            let arguments = arguments(&signature, &options, request.arrays, request.needs_every_array)?;
            let converting = started.elapsed();
            let inputs: Vec<_> = (arguments.iter())
                .map(|given| given.as_ref().map_or(Input::default(), |it| Input::new(&it.shape, Some(&it.bytes))))
                .collect();
            options.inputs = &inputs;
            Ok((context.plan(&program, &options).map_err(|_| refused(context))?, arguments, converting))
        })?;
        let mut warnings = Vec::new();
        plan.warnings().for_each(|it| it.render_warning(&source.name, &mut |piece| warnings.extend_from_slice(piece)));
        // A closed standard error does not fail the command.
        let _ = std::io::stderr().write_all(&warnings);
        Ok(Planned { program, plan, arguments, converting })
    }
}

/// A port's shape and element, as they are between the brackets of its type.
pub fn spell_port(port: &Port) -> String {
    let sizes = port.shape.iter().map(|&size| if size < 0 { "?x".into() } else { format!("{size}x") });
    sizes.collect::<String>() + &Codec::new(port.element).map_or(port.element.scalar.as_str().into(), |it| it.name)
}

/// Such as `2 arguments (3x?xf32, i32)`.
pub fn spell_ports<'a>(ports: impl Iterator<Item = Port<'a>>, noun: &str) -> String {
    let ports: Vec<_> = ports.map(|port| spell_port(&port)).collect();
    match ports.len() {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun} ({})", ports[0]),
        count => format!("{count} {noun}s ({})", ports.join(", ")),
    }
}

/// Gives each array to its argument. A scalar that `--bind` fixes needs none.
fn arguments(
    signature: &Signature,
    options: &PlanOptions,
    arrays: Vec<ArrayFile>,
    needs_every_array: bool,
) -> Result<Vec<Option<Argument>>> {
    let (function, all, given) = (signature.name().escape_debug(), signature.inputs().len(), arrays.len());
    let is_bound = |port: &Port| {
        let mut bound = options.compile.bound.iter().filter(|bind| !matches!(bind.value, Bound::Shape(_)));
        port.shape.is_empty() && bound.any(|bind| Some(bind.argument) == port.argument)
    };
    let takes_array = |port: &Port| given == all || !is_bound(port);
    let wanted = signature.inputs().filter(takes_array).count();
    if given > wanted || given < wanted && needs_every_array {
        let ports = spell_ports(signature.inputs().filter(takes_array), "argument");
        return Err(Failure::usage(format!("@{function} needs an --input for each of {ports}, but got {given}")));
    }
    let mut arrays = arrays.into_iter();
    let convert = |(number, port): (usize, Port)| {
        let Some(ArrayFile { name, array }) = takes_array(&port).then(|| arrays.next()).flatten() else {
            return Ok(None);
        };
        let argument = format!("argument {number} of @{function} is {}", spell_port(&port));
        Argument::new(&port, &array).map(Some).map_err(|cause| Failure::at(&name, format!("{argument}, but {cause}")))
    };
    signature.inputs().enumerate().map(convert).collect()
}

impl Argument {
    fn new(port: &Port, array: &Array) -> std::result::Result<Self, String> {
        let codec = Codec::new(port.element)?;
        let fits = |shape: &Vec<i64>| {
            shape.len() == port.shape.len() && port.shape.iter().zip(shape).all(|(&want, &got)| want < 0 || want == got)
        };
        let shape = (array.shape.strip_suffix(codec.lanes.as_slice()))
            .and_then(|shape| shape.iter().map(|&size| size.try_into().ok()).collect())
            .filter(fits)
            .ok_or_else(|| format!("this array has the shape {}", spell_shape(&array.shape)))?;
        Ok(Self { shape, bytes: codec.store(array)? })
    }
}
