//! Which function is the program, and what its inputs and outputs are.

use super::graph::Setting;
use super::options::PlanOptions;
use super::signature::{PortRow, Ports};
use super::term::product;
use crate::base::{Reporter, Result, fail};
use crate::ir::{BlockId, DYNAMIC, Function, Ir, Type, TypeData, Visibility};
use crate::options::{Bound, Entry};

/// The size of a dimension that is not known yet.
const UNKNOWN: i64 = -1;

/// The functions that pass some test, by the first of them.
#[derive(Clone, Copy)]
enum Found<'ir> {
    Nothing,
    One(&'ir Function),
    Several(&'ir Function),
}

impl<'ir> Found<'ir> {
    fn add(&mut self, function: &'ir Function, passes: bool) {
        *self = match *self {
            Self::Nothing if passes => Self::One(function),
            Self::One(first) if passes => Self::Several(first),
            same => same,
        };
    }
}

/// The function that the options name; else the only public one; else `main`. With group counts, kernels come first.
pub(crate) fn find_entry<'ir>(ir: &'ir Ir, options: &PlanOptions, reporter: &Reporter) -> Result<&'ir Function> {
    let wants_kernel = options.groups.is_some();
    let is_device_code =
        |function: &Function| function.is_kernel || function.is_gpu || ir.scopes.at(function.scope).is_gpu;
    let is_called = |function: &Function, wanted: &[u8]| {
        let qualifier = wanted.strip_suffix(ir.name(function.name));
        qualifier.is_some_and(|it| {
            it.is_empty() || it.strip_suffix(b"::") == Some(ir.name(ir.scopes.at(function.scope).name))
        })
    };
    let is_candidate = |function: &Function| match options.compile.entry {
        Entry::Named(name) => is_called(function, name.as_bytes()),
        _ if is_device_code(function) => function.is_kernel,
        _ => function.visibility == Visibility::Public || is_called(function, b"main"),
    };
    // Device code and host code each have their candidates: all of them, the public ones, and those called `main`.
    let mut sides = [[Found::Nothing; 3]; 2];
    for function in ir.functions.iter().filter(|&function| is_candidate(function)) {
        let [wanted, other] = &mut sides;
        let [all, public, main] = if is_device_code(function) == wants_kernel { wanted } else { other };
        all.add(function, true);
        public.add(function, function.visibility == Visibility::Public);
        main.add(function, is_called(function, b"main"));
    }
    let ([[Found::Nothing, ..], found] | [found, _]) = sides;
    let function = match found {
        [Found::One(function), ..] | [_, Found::One(function), _] | [.., Found::One(function)] => function,
        [Found::Several(first), ..] => {
            return fail!(
                reporter,
                Usage,
                "the input has several functions that could be the program\nname one with --entry, such as `{}`",
                ir.name(first.name)
            );
        }
        [Found::Nothing, ..] => {
            return match options.compile.entry {
                Entry::Named(name) => fail!(reporter, Usage, "no function is called `{}`", name.as_bytes()),
                _ => ir.refuse_contents(reporter).map_or_else(
                    || fail!(reporter, Unsupported, "the input has no public function\nname a function with --entry"),
                    Err,
                ),
            };
        }
    };
    ir.check(function.defect, reporter)?;
    reporter.at.set(function.span);
    if function.body == BlockId::NONE {
        return fail!(reporter, Unsupported, "this function has no body");
    } else if function.is_kernel && !wants_kernel {
        return fail!(
            reporter,
            Usage,
            "this is a kernel, and nothing says how often it runs\ngive its workgroups with --groups X,Y,Z"
        );
    }
    Ok(function)
}

/// Lists a function's ports, with the sizes that its types and the options give.
pub(super) fn describe(setting: &Setting, function: &Function, options: &PlanOptions, ports: &mut Ports) -> Result {
    let (ir, reporter) = (setting.ir, setting.reporter);
    let arguments = ir.type_lists.list(function.inputs);
    let given =
        options.compile.bound.iter().map(|bind| bind.argument as usize + 1).fold(options.inputs.len(), usize::max);
    if given > arguments.len() {
        return fail!(
            reporter,
            Usage,
            "this function has {} arguments, and there is no argument {}",
            arguments.len(),
            given - 1
        );
    }
    ports.name.extend(ir.name(function.name))?;
    ports.name.push(0)?;
    ports.name.pop();
    for (position, &ty) in (0..u32::MAX).zip(arguments) {
        let mut port = PortRow { argument: Some(position), ..port(setting, ty, ports)? };
        let input = options.inputs.get(position as usize).and_then(|input| input.shape);
        input.map_or(Ok(()), |shape| refine(setting, ty, &port, shape, ports))?;
        for bind in options.compile.bound.iter().filter(|bind| bind.argument == position) {
            match bind.value {
                Bound::Offset(_) | Bound::Strides(_) | Bound::Address(_) => {
                    let cause =
                        "a program's inputs are dense, so argument {} has no offset, strides or address to bind";
                    return fail!(reporter, Usage, cause, position);
                }
                _ if !is_shaped(ir, ty) => port.is_fixed = true,
                Bound::Shape(shape) => refine(setting, ty, &port, shape, ports)?,
                Bound::Integer(size) => refine(setting, ty, &port, &[size], ports)?,
                Bound::Float(_) => {
                    return fail!(reporter, Usage, "argument {} has a shape, and cannot be bound to a float", position);
                }
            }
        }
        ports.inputs.push(port)?;
    }
    ir.type_lists
        .list(function.results)
        .iter()
        .try_for_each(|&ty| port(setting, ty, ports).and_then(|port| ports.outputs.push(port)))?;
    let mut memrefs = ports.inputs.iter().zip(arguments).filter(|&(_, &ty)| ir.memref(ty).is_some());
    memrefs.try_for_each(|(&port, _)| ports.outputs.push(port))
}

/// Refuses inputs whose sizes are not all known, or whose values are too few.
pub(super) fn require_shapes(setting: &Setting, options: &PlanOptions, ports: &Ports) -> Result {
    for (position, port) in ports.inputs.iter().enumerate() {
        let shape = ports.sizes.list(port.shape);
        if shape.contains(&UNKNOWN) {
            let cause =
                "argument {} has a dynamic shape\ngive it with --bind {}=SIZES, or give the argument with --input";
            return fail!(setting.reporter, Usage, cause, position, position);
        }
        let needed = port.element.bytes_for(product(shape) as u64);
        if let Some(values) =
            options.inputs.get(position).and_then(|input| input.values).filter(|it| it.len() as u64 + 3 < needed)
        {
            return fail!(
                setting.reporter,
                Usage,
                "argument {} takes {} bytes, and {} are given",
                position,
                needed,
                values.len()
            );
        }
    }
    Ok(())
}

fn is_shaped(ir: &Ir, ty: Type) -> bool {
    matches!(ir.ty(ty), TypeData::Tensor { .. } | TypeData::MemRef(_))
}

fn port(setting: &Setting, ty: Type, ports: &mut Ports) -> Result<PortRow> {
    let (ir, start) = (setting.ir, ports.sizes.count());
    let (element, shape) = if is_shaped(ir, ty) { (ir.element(ty), ir.shape(ty)) } else { (ty, &[][..]) };
    shape.iter().try_for_each(|&size| ports.sizes.push(if size == DYNAMIC { UNKNOWN } else { size }))?;
    Ok(PortRow { element: setting.element(element)?, shape: ports.sizes.since(start), ..PortRow::default() })
}

/// Fills in a port's unknown sizes. A negative size says nothing.
fn refine(setting: &Setting, ty: Type, port: &PortRow, shape: &[i64], ports: &mut Ports) -> Result {
    let (position, ty) = (port.argument.unwrap_or(0), setting.ir.spell(ty));
    if shape.len() != port.shape.len as usize {
        return fail!(
            setting.reporter,
            Usage,
            "argument {} is a `{}`, and is given a shape of rank {}",
            position,
            ty,
            shape.len()
        );
    }
    for (dimension, (known, &size)) in
        ports.sizes.iter_mut().skip(port.shape.start as usize).zip(shape).enumerate().filter(|it| *it.1.1 >= 0)
    {
        if *known != UNKNOWN && *known != size {
            let cause = "argument {} is a `{}`, and its dimension {} is given the size {} in place of {}";
            return fail!(setting.reporter, Usage, cause, position, ty, dimension, size, *known);
        }
        *known = size;
    }
    Ok(())
}
