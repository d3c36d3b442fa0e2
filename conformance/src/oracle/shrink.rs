//! Cuts a failing program down to what the failure needs.

use super::interpret::interpret;
use super::program::{Block, Exit, Id, Program, Statement};
use crate::Element;

/// A program with fewer statements on which `fails` still holds.
pub fn shrink(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    loop {
        let mut shrunk = false;
        // Backwards, so that uses go before what they use, and earlier statements keep their numbers.
        for number in (0..count_statements(&mut program)).rev() {
            let mut candidates = [remove, bypass, replace_by_constants].into_iter().filter_map(|simplify| {
                let mut candidate = program.clone();
                simplify(&mut candidate, number).map(|()| candidate)
            });
            if let Some(smaller) = candidates.find(|candidate| interpret(candidate).is_some() && fails(candidate)) {
                (program, shrunk) = (smaller, true);
            }
        }
        if !shrunk {
            return program;
        }
    }
}

/// Visits each block before those inside it.
fn each_block(program: &mut Program, visit: &mut dyn FnMut(&mut Block)) {
    fn walk(block: &mut Block, visit: &mut dyn FnMut(&mut Block)) {
        visit(block);
        let inner = block.statements.iter_mut().flat_map(|statement| &mut statement.regions).flatten();
        inner.for_each(|block| walk(block, visit));
    }
    program.functions.iter_mut().flat_map(|function| &mut function.body).for_each(|block| walk(block, visit));
}

fn each_use(program: &mut Program, mut visit: impl FnMut(&mut Id)) {
    each_block(program, &mut |block| {
        block.statements.iter_mut().flat_map(|statement| &mut statement.operands).for_each(&mut visit);
        match &mut block.exit {
            Exit::Yield(ids) => ids.iter_mut().for_each(&mut visit),
            Exit::Branch { selector, edges } => {
                edges.iter_mut().flat_map(|edge| &mut edge.operands).chain([selector]).for_each(&mut visit);
            }
        }
    });
}

fn count_statements(program: &mut Program) -> usize {
    let mut count = 0;
    each_block(program, &mut |block| count += block.statements.len());
    count
}

/// Puts what `replacement` makes in the place of the statement with this number, and returns that.
fn splice(
    program: &mut Program,
    number: usize,
    replacement: impl Fn(&Statement) -> Vec<Statement>,
) -> Option<Statement> {
    let (mut remaining, mut removed) = (Some(number), None);
    each_block(program, &mut |block| {
        let Some(at) = remaining else { return };
        remaining = at.checked_sub(block.statements.len());
        if let Some(old) = block.statements.get(at) {
            removed = block.statements.splice(at..=at, replacement(old)).next();
        }
    });
    removed
}

fn remove(program: &mut Program, number: usize) -> Option<()> {
    let removed = splice(program, number, |_| Vec::new())?;
    let mut used = false;
    each_use(program, |id| used |= removed.results.contains(id));
    (!used).then_some(())
}

/// Has the users of each result use an operand of the same type.
fn bypass(program: &mut Program, number: usize) -> Option<()> {
    let removed = splice(program, number, |_| Vec::new()).filter(|removed| !removed.results.is_empty())?;
    for result in removed.results {
        let operand = *removed.operands.iter().find(|&&operand| program.types[operand] == program.types[result])?;
        each_use(program, |id| *id = if *id == result { operand } else { *id });
    }
    Some(())
}

fn replace_by_constants(program: &mut Program, number: usize) -> Option<()> {
    let types = program.types.clone();
    let constant = |&result: &Id| {
        let one = if let Element::Float(format) = types[result].element { format.encode(1.0) } else { 1 };
        Statement::constant(result, &types[result], vec![one; types[result].lanes()])
    };
    let old =
        splice(program, number, |old| old.results.iter().filter(|&&id| types[id].is_data()).map(constant).collect())?;
    let was_constant = old.operands.is_empty() && old.regions.is_empty();
    (!was_constant && !old.results.is_empty() && old.results.iter().all(|&id| types[id].is_data())).then_some(())
}
