//! The passes, in order.

use super::dispatch::{Dispatcher, Lowering};
use super::graph::{Graph, Setting, StepId};
use super::options::PlanOptions;
use super::product::{Plan, SourceOp};
use super::signature::Signature;
use super::sizes::Sizes;
use super::{entry, evaluate, fuse, layout, place, precision, split, storage};
use crate::base::{Diagnostic, Error, Lease, Pool, Result, Span, fail};
use crate::ir::Function;

pub(crate) fn signature(
    setting: &Setting,
    function: &Function,
    options: &PlanOptions,
    signature: &mut Signature,
) -> Result {
    entry::describe(setting, function, options, &mut signature.ports)
}

pub(crate) fn plan<'a, 'm>(
    setting: &'a Setting,
    function: &Function,
    options: &PlanOptions,
    lease: &Lease<'m>,
    lowering: Lowering<'a, 'm>,
) -> Result<Plan<'m>> {
    if setting.target.is_opencl() {
        return fail!(setting.reporter.on(Span::NONE), Unsupported, "a plan is for Vulkan, and this target is OpenCL");
    }
    let mut plan = Plan::new(lease);
    let ports = &mut plan.signature.ports;
    entry::describe(setting, function, options, ports)?;
    entry::require_shapes(setting, options, ports)?;

    let mut graph = Graph::new(setting);
    evaluate::evaluate(&mut graph, function, options, ports)?;
    fuse::fuse(&mut graph)?;
    let mut sizes = Sizes::new(setting, function)?;
    if options.f16_tensors {
        precision::store_as_f16(&mut graph, &sizes)?;
    }
    let slow = split::split_long_loops(&mut graph)?;
    layout::interleave_weights(&mut graph, &mut sizes)?;
    let assignment = storage::assign(&mut graph)?;
    let places = place::place(setting, &assignment, ports, &mut plan.rows)?;
    Dispatcher::new(&mut graph, &mut plan, sizes, lease, lowering, options).run(&assignment, &places)?;

    warn(&mut graph, &slow, &mut plan)?;
    find_lines(setting, &mut plan.rows.sources)?;
    if graph.is_broken() || plan.rows.is_broken() || plan.signature.ports.is_broken() {
        return Err(setting.reporter.internal("a lookup failed"));
    }
    Ok(plan)
}

fn warn(graph: &mut Graph, slow: &[(StepId, i64)], plan: &mut Plan) -> Result {
    const MOST_WARNINGS: u32 = 16;
    let reporter = graph.setting.reporter;
    for &(step, turns) in slow {
        graph.work_on(&graph.steps.at(step));
        let is_here = |warning: &Diagnostic| warning.location().is_some_and(|at| at.offset == reporter.at.get().start);
        if plan.warnings.count() < MOST_WARNINGS && !plan.warnings.iter().any(is_here) {
            let cause = "one invocation runs {} turns of this in order, which is slow\nuse `scf.parallel`, or a reduction by one associative operation";
            let mut warning = reporter.recover(reporter.fail(Error::Limit, cause, &[&turns]))?.clone();
            graph.setting.ir.place(&mut warning, graph.setting.source);
            plan.warnings.push(warning)?;
        }
    }
    Ok(())
}

/// Gives the operations their lines and columns, in one pass over the text.
fn find_lines(setting: &Setting, sources: &mut [SourceOp]) -> Result {
    let is_in_text = |source: &SourceOp| source.span.is_text() && (source.span.start as usize) < setting.source.len();
    let end = sources.iter().filter(|source| is_in_text(source)).map(|source| source.span.start).max().unwrap_or(0);
    let mut starts = Pool::new(setting.heap);
    starts.push(0)?;
    (1..=end).zip(setting.source).filter(|&(_, &byte)| byte == b'\n').try_for_each(|(next, _)| starts.push(next))?;
    for source in sources.iter_mut().filter(|source| is_in_text(source)) {
        source.line = starts.partition_point(|&start| start <= source.span.start) as u32;
        source.column = source.span.start - starts.at(source.line - 1) + 1;
    }
    Ok(())
}
