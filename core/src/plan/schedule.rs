//! Maps a nest onto invocations. Each takes a tile of parallel points, for two reasons: the points of a contraction
//! share their loads in registers, and an invocation that writes whole words needs no atomics.

use super::graph::{Launch, MOST_GROUPS, Nest, Setting, dense_strides, divide_up, product};
use super::term::{Depends, Node, Operator, Term, Terms, Walk};
use crate::base::{List, PerDimension, Pool, Result};
use crate::ir::{FloatKind, OpKind, Scalar, Type};

const WORKGROUP_SIZE: u32 = 64;
/// The most accumulators of one invocation, and the longest side of a tile.
const MOST_ACCUMULATORS: i64 = 32;
const LONGEST_SIDE: i64 = 8;
/// Tiles grow only while so many invocations are left.
const LEAST_INVOCATIONS: i64 = 128;
/// How many arithmetic instructions a load is worth.
const LOAD_COST: u64 = 4;

/// What each invocation does. Loop 0 is its number, and the serial loops follow.
#[derive(Clone, Copy, Default)]
pub(super) struct Kernel {
    pub launch: Launch,
    /// How many of the launch's invocations have work, unless the source wrote the launch.
    pub invocations: Option<i64>,
    /// Its targets and values are gone: `stores` come after the loops.
    pub nest: Nest,
    pub stores: List<Term>,
    /// The nest before it was scheduled. It names every parameter, even one that has since folded away.
    pub bound: Nest,
    /// Its arguments: a memref for each binding, then the offsets of shared ones and the round, each an `i32`.
    pub bindings: u32,
    pub scalars: u32,
}

/// One parallel point of an invocation.
#[derive(Clone, Copy, Default)]
struct Point {
    nest: Nest,
    /// Its number in row-major order, and whether the nest has such a point.
    address: Term,
    exists: Term,
}

pub(super) fn schedule(setting: &Setting, terms: &mut Terms, walk: &mut Walk, nest: Nest) -> Result<Kernel> {
    if let Some(launch) = nest.launch {
        return Ok(Kernel { launch, nest, ..Kernel::default() });
    }
    let nest = Nest { next: terms.map_list(nest.next, &mut fuse_multiply_add)?, ..nest };
    nest.visit(terms, walk, Depends::ANYTHING)?;
    let needs_own_workgroup =
        walk.order.iter().filter_map(|&term| terms.excerpt(term)).any(|excerpt| excerpt.needs_own_workgroup);
    // An effect must happen once, so it cannot be part of a tile that overhangs the edge.
    let mut word = 1;
    for &value in terms.lists.list(nest.values).iter().filter(|_| nest.effects.len == 0) {
        word = word.max(setting.element(terms.ty(value))?.per_word().into());
    }
    let (sizes, tile, is_flat) = match register_tile(terms, walk, &nest, word)? {
        Some(tile) => (terms.sizes(nest.parallel), tile, false),
        None => (terms.collect([nest.points(terms)])?, terms.collect([word])?, true),
    };
    let blocks = terms.collect(sizes.iter().zip(&tile).map(|(&size, &side)| divide_up(size, side)))?;
    let (invocations, mut points) = (product(&blocks), Pool::new(setting.heap));
    let invocation = terms.index(0, invocations)?;
    let block = terms.delinearize(invocation, &blocks)?;
    for number in 0..product(&tile) {
        let (offset, mut exists, start) = (terms.number(number)?, terms.boolean(true)?, terms.number(0)?);
        let mut indices = terms.delinearize(offset, &tile)?;
        for ((index, &block), (&side, &size)) in indices.iter_mut().zip(&block).zip(tile.iter().zip(&sizes)) {
            let wanted = terms.scale_and_add(block, side, *index)?;
            let is_inside = terms.below(wanted, size)?;
            (*index, exists) = (wanted, terms.binary(OpKind::AndI, exists, is_inside)?);
        }
        let address = terms.linearize(start, &indices, &dense_strides(&sizes))?;
        indices
            .iter_mut()
            .zip(&sizes)
            .try_for_each(|(index, &size)| terms.clamp(*index, size).map(|inside| *index = inside))?;
        if let (true, &[flat]) = (is_flat, indices.as_slice()) {
            indices = terms.delinearize(flat, &terms.sizes(nest.parallel))?;
        }
        points.push(Point { nest: at_point(terms, walk, nest, indices, number as u32)?, address, exists })?;
    }

    let mut joined = Nest { serial: nest.serial, all_turns: nest.all_turns, ..Nest::default() };
    type Part = fn(&Nest) -> List<Term>;
    let parts: [(_, Part); 3] = [
        (&mut joined.initial, |it| it.initial),
        (&mut joined.next, |it| it.next),
        (&mut joined.effects, |it| it.effects),
    ];
    for (list, part) in parts {
        let start = terms.pending.count();
        points.iter().try_for_each(|point| terms.pending.extend(terms.lists.list(part(&point.nest))).map(drop))?;
        *list = terms.finish_list(start)?;
    }
    let stores = stores(setting, terms, &nest, &points, word)?;
    let launch = spread(setting, invocations, if needs_own_workgroup { 1 } else { WORKGROUP_SIZE });
    Ok(Kernel { launch, invocations: Some(invocations), nest: joined, stores, ..Kernel::default() })
}

/// A contraction's multiply and add become one instruction.
fn fuse_multiply_add(terms: &mut Terms, next: Term) -> Result<Term> {
    let is_f32 = terms.ty(next).scalar() == Some(Scalar::Float(FloatKind::F32));
    let (Some(OpKind::AddF), true, &[left, right]) = (terms.kind(next), is_f32, terms.operands(next)) else {
        return Ok(next);
    };
    let is_contraction = |&(sum, product): &(Term, Term)| {
        matches!(terms.operator(sum), Operator::Accumulator(_)) && terms.kind(product) == Some(OpKind::MulF)
    };
    match [(left, right), (right, left)].into_iter().find(is_contraction) {
        Some((sum, product)) => {
            terms.apply(OpKind::Fma, terms.ty(next), &[terms.operand(product, 0), terms.operand(product, 1), sum])
        }
        None => Ok(next),
    }
}

/// The terms of a nest at one point of a tile, with accumulators of their own.
fn at_point(
    terms: &mut Terms,
    walk: &mut Walk,
    nest: Nest,
    mut indices: PerDimension<Term>,
    number: u32,
) -> Result<Nest> {
    for (loop_number, size) in (1..u32::MAX).zip(terms.sizes(nest.serial)) {
        let index = terms.index(loop_number, size)?;
        terms.append(&mut indices, index)?;
    }
    walk.start();
    nest.map(terms, &mut |terms, root| {
        walk.substitute(terms, root, &indices, &mut |terms, carried, n| {
            let own = number * nest.initial.len + n;
            let is_total = terms.operator(carried) == Operator::Total(n);
            terms.term(if is_total { Operator::Total(own) } else { Operator::Accumulator(own) }, terms.ty(carried), &[])
        })
    })
}

/// One store for each word, or for each element that is as wide. A buffer is padded, so its last word may be filled.
fn stores(setting: &Setting, terms: &mut Terms, nest: &Nest, points: &[Point], word: i64) -> Result<List<Term>> {
    let start = terms.pending.count();
    for n in 0..nest.values.len {
        let together = setting.element(terms.ty(terms.item(nest.values, n)))?.per_word().min(word as u32);
        for run in points.chunks(together.max(1) as usize) {
            let operands = terms.pending.count();
            run.iter().take(1).try_for_each(|first| {
                terms.pending.extend(&[terms.item(nest.targets, n), first.address, first.exists]).map(drop)
            })?;
            run.iter().try_for_each(|point| terms.pending.push(terms.item(point.nest.values, n)))?;
            let operands = terms.finish_list(operands)?;
            let store = terms.intern(Node { operator: Operator::Store, ty: Type::NONE, operands })?;
            terms.pending.push(store)?;
        }
    }
    terms.finish_list(start)
}

/// The tile of one or two dimensions that does least work, if sharing loads gains anything. Its rows are whole words.
fn register_tile(terms: &Terms, walk: &mut Walk, nest: &Nest, word: i64) -> Result<Option<PerDimension<i64>>> {
    let (sizes, serial) = (terms.sizes(nest.parallel), Depends::on_loops_from(nest.parallel.len));
    walk.start();
    terms
        .lists
        .list(nest.next)
        .iter()
        .try_for_each(|&next| walk.visit(terms, next, serial.with(Depends::ACCUMULATORS)))?;
    let is_simple = walk.order.len() <= 128 && !walk.order.iter().any(|&term| terms.excerpt(term).is_some());
    if nest.effects.len > 0
        || nest.next.len == 0
        || !is_simple
        || sizes.last().is_none_or(|size| size.checked_rem(word) != Some(0))
    {
        return Ok(None);
    }
    // The work of all invocations in one turn. A term is computed once for the points that it does not tell apart.
    let work = |tile: &PerDimension<i64>| {
        let copies = |term| {
            (0..u32::MAX)
                .zip(tile)
                .filter(|&(n, _)| terms.depends(term).meets(Depends::on_loop(n).with(Depends::ACCUMULATORS)))
                .map(|(_, &side)| side as u64)
                .product::<u64>()
        };
        let cost = |term| match terms.operator(term) {
            Operator::Load => LOAD_COST,
            Operator::Apply { .. } => 1,
            _ => 0,
        };
        let invocations =
            sizes.iter().zip(tile).fold(1i64, |all, (&size, &side)| all.saturating_mul(divide_up(size, side)));
        let each: u64 = walk.order.iter().map(|&term| cost(term) * copies(term)).sum();
        each.saturating_mul(invocations.max(LEAST_INVOCATIONS) as u64)
    };
    let ones = terms.collect(sizes.iter().map(|_| 1))?;
    let (mut least, mut best) = (work(&ones), None);
    for (inner, outer) in
        (0..sizes.len()).rev().flat_map(|inner| (0..inner.max(1)).rev().map(move |outer| (inner, outer)))
    {
        for sides in (1..=LONGEST_SIDE).flat_map(|one| (1..=LONGEST_SIDE).map(move |other| [one, other])) {
            let mut tile = ones.clone();
            [outer, inner]
                .into_iter()
                .zip(sides)
                .for_each(|(n, side)| tile.iter_mut().skip(n).take(1).for_each(|slot| *slot = side));
            let fits = product(&tile) * i64::from(nest.next.len) <= MOST_ACCUMULATORS
                && tile.last().and_then(|side| side.checked_rem(word)) == Some(0);
            if fits && work(&tile) < least {
                (least, best) = (work(&tile), Some(tile));
            }
        }
    }
    Ok(best)
}

/// Workgroups for so many invocations, along a second axis too if one cannot hold them.
fn spread(setting: &Setting, invocations: i64, wanted_size: u32) -> Launch {
    let limits = setting.target.limits;
    let stated = [limits.workgroup_invocations, limits.workgroup_size[0]].into_iter().filter(|&limit| limit > 0);
    let size = stated.fold(wanted_size, u32::min).min(invocations as u32);
    let groups = divide_up(invocations, size.into());
    let rows = divide_up(groups, MOST_GROUPS.into());
    Launch {
        groups: [divide_up(groups, rows) as u32, rows as u32, 1],
        workgroup_size: [size, 1, 1],
        ..Launch::default()
    }
}
