//! Checks that each value is defined on every path to its uses.
//!
//! All blocks of a function form one graph, in which a block also leads to the entries of the regions that it holds.
//! Nothing leads back out of a region, so its blocks dominate only what is inside it.

use super::*;
use crate::base::Span;

const NONE: u32 = u32::MAX;

/// A block. Nodes refer to each other by their distance from the function's first block.
#[derive(Clone, Copy)]
struct Node {
    /// Its first edge that the search has yet to follow, and the end of its edges.
    edges: (u32, u32),
    /// The last of the edges that lead to it.
    incoming: u32,
    /// Its position in postorder, or `NONE` if it is unreachable.
    order: u32,
    dominator: u32,
    /// It dominates the nodes whose `number` is at most `size` past its own.
    number: u32,
    size: u32,
}

impl Default for Node {
    fn default() -> Self {
        Self { edges: (0, 0), incoming: NONE, order: NONE, dominator: NONE, number: 0, size: 1 }
    }
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    to: u32,
    /// The previous edge that leads to the same node.
    sibling: u32,
}

pools! {
    pub(crate) struct Graph {
        nodes: Pool<Node>,
        edges: Pool<Edge>,
        postorder: Pool<u32>,
        stack: Pool<u32>,
        /// The node that defines each value.
        homes: Pool<u32>,
    }
}

/// The operations that are directly in a block.
fn ops_of(ir: &Ir, block: Block) -> impl Iterator<Item = (OpId, &Op)> {
    let ops = core::iter::successors(Some(block.first_op), |&id| Some(ir.op(id).end));
    ops.take_while(move |&id| id <= block.terminator && id != OpId::NONE).map(|id| (id, ir.op(id)))
}

impl Graph {
    #[inline(never)]
    pub(super) fn check(&mut self, ir: &Ir, entry: BlockId, limits: &Limits, reporter: &Reporter) -> Result {
        let blocks = ir.blocks.get(entry.0 as usize..).unwrap_or_default();
        let first_value = ir.blocks.at(entry).arguments.first.0;
        self.clear();
        self.homes.resize(ir.values.len().saturating_sub(first_value as usize), NONE)?;
        for (node, &block) in (0..NONE).zip(blocks) {
            let start = self.edges.count();
            let mut lead_to =
                |block: u32| self.edges.push(Edge { from: node, to: block.wrapping_sub(entry.0), sibling: NONE });
            block.arguments.iter().for_each(|value| self.homes.set(value.0.wrapping_sub(first_value), node));
            for (_, op) in ops_of(ir, block) {
                op.results().iter().for_each(|value| self.homes.set(value.0.wrapping_sub(first_value), node));
                let nested = if op.kind == OpKind::ExecuteRegion { 1 } else { usize::MAX };
                ir.blocks_from(op.blocks).take(nested).try_for_each(|nested| lead_to(nested.0))?;
                ir.ints(op, Key::Successors).iter().try_for_each(|&successor| lead_to(successor as u32))?;
            }
            self.nodes.push(Node { edges: (start, self.edges.count()), ..Node::default() })?;
        }
        self.search()?;
        self.find_dominators(limits, reporter)?;
        self.number();

        for (&node, &block) in self.nodes.iter().zip(blocks).filter(|(node, _)| node.order != NONE) {
            for (id, op) in ops_of(ir, block) {
                for (n, &operand) in ir.operands(op).iter().enumerate() {
                    let (home, definition) =
                        (self.homes.at(operand.0.wrapping_sub(first_value)), ir.values.at(operand).definition);
                    let (above, around) = (self.nodes.at(home), blocks.get(home as usize).copied().unwrap_or_default());
                    let dominates = operand.0 >= first_value
                        && above.order != NONE
                        && node.number.wrapping_sub(above.number) < above.size;
                    let is_early = definition != OpId::NONE && (around.first_op..ir.op(definition).end).contains(&id);
                    if !dominates || is_early {
                        return undominated(reporter.on(ir.spans.at(id)), op, n, ir.spans.at(definition));
                    }
                }
            }
        }
        Ok(())
    }

    fn edit(&mut self, node: u32, change: impl FnOnce(&mut Node)) {
        if let Some(node) = self.nodes.get_mut(node as usize) {
            change(node);
        }
    }

    /// Puts the reachable nodes in postorder.
    fn search(&mut self) -> Result {
        self.stack.push(0)?;
        self.edit(0, |entry| entry.order = 0);
        while let Some(&top) = self.stack.last() {
            let (next, end) = self.nodes.at(top).edges;
            if next == end {
                let order = self.postorder.count();
                self.edit(top, |node| node.order = order);
                self.postorder.push(top)?;
                self.stack.pop();
                continue;
            }
            self.edit(top, |node| node.edges.0 += 1);
            let edge = self.edges.at(next);
            let target = self.nodes.at(edge.to);
            self.edges.set(next, Edge { sibling: target.incoming, ..edge });
            self.nodes.set(
                edge.to,
                Node { incoming: next, order: if target.order == NONE { 0 } else { target.order }, ..target },
            );
            if target.order == NONE {
                self.stack.push(edge.to)?;
            }
        }
        Ok(())
    }

    /// Cooper, Harvey and Kennedy's iteration, with a bound on its steps.
    fn find_dominators(&mut self, limits: &Limits, reporter: &Reporter) -> Result {
        let (allowance, mut steps, mut changed) = (u64::from(self.edges.count()) * 64, 0u64, true);
        self.edit(0, |entry| entry.dominator = 0);
        while core::mem::take(&mut changed) {
            for position in (0..self.postorder.count().saturating_sub(1)).rev() {
                let node = self.postorder.at(position);
                let (mut common, mut incoming) = (NONE, self.nodes.at(node).incoming);
                while let Some(&Edge { mut from, sibling, .. }) = self.edges.get(incoming as usize) {
                    (incoming, steps) = (sibling, steps + 1);
                    if self.nodes.at(from).dominator == NONE {
                        continue;
                    }
                    while common != NONE && from != common {
                        let lower = if self.nodes.at(from).order < self.nodes.at(common).order {
                            &mut from
                        } else {
                            &mut common
                        };
                        (*lower, steps) = (self.nodes.at(*lower).dominator, steps + 1);
                    }
                    common = from;
                    let extra = steps.saturating_sub(allowance);
                    Limits::enforce(reporter, "steps to analyse the branches", extra, "expansion", limits.expansion)?;
                }
                self.edit(node, |node| changed |= core::mem::replace(&mut node.dominator, common) != common);
            }
        }
        Ok(())
    }

    /// Numbers the dominator tree in preorder.
    fn number(&mut self) {
        let others = 0..self.postorder.count().saturating_sub(1);
        // First each number counts from its dominator's, then from the entry's.
        for position in others.clone() {
            let id = self.postorder.at(position);
            let node = self.nodes.at(id);
            let number = self.nodes.at(node.dominator).size;
            self.edit(node.dominator, |dominator| dominator.size += node.size);
            self.edit(id, |node| node.number = number);
        }
        for position in others.rev() {
            let id = self.postorder.at(position);
            let base = self.nodes.at(self.nodes.at(id).dominator).number;
            self.edit(id, |node| node.number += base);
        }
    }
}

fn undominated(reporter: &Reporter, op: &Op, operand: usize, definition: Span) -> Result {
    let refusal =
        fail!(reporter, Invalid, "operand {} of `{}` is not defined on every path to it", operand, op.kind.name());
    reporter.note(definition, "it is defined here", &[]);
    refusal
}
