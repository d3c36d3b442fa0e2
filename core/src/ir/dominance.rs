//! The dominator tree of a region's blocks.

use super::{BlockId, Ir};
use crate::base::{Limits, Pool, Reporter, Result, pools};

/// Which blocks a tree covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those of one region.
    Region,
    /// Also those of nested regions. A block leads to the entries of the regions that it holds. Nothing leads back
    /// out of a region, so its blocks dominate only what is inside it.
    Nested,
}

/// A reachable block. Nodes are numbered in postorder, so a dominator has a higher number than what it dominates.
#[derive(Clone, Copy, Default)]
struct Node {
    block: BlockId,
    /// The entry is its own.
    dominator: Option<u32>,
    /// The first of the edges that lead to it.
    incoming: Option<u32>,
    /// Its position in a preorder walk of the tree, where it is followed by the `size - 1` others that it dominates.
    preorder: u32,
    size: u32,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: BlockId,
    to: BlockId,
    /// The next edge that leads to the same block.
    next_incoming: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Unreached,
    OnPath,
    Node(u32),
}

pools! {
    pub(crate) struct DominatorTree {
        nodes: Pool<Node>,
        edges: Pool<Edge>,
        /// For each block of the program.
        marks: Pool<Mark>,
        /// The search's path: each block with the range of its edges that are yet to be followed.
        path: Pool<(BlockId, u32, u32)>,
    }
}

impl DominatorTree {
    /// Replaces the tree with that of the region that starts at `entry`.
    pub fn compute(&mut self, ir: &Ir, entry: BlockId, reach: Reach, limits: &Limits, reporter: &Reporter) -> Result {
        // Only what the last tree marked is unmarked, so that the time does not grow with the program.
        let marked = self.nodes.iter().map(|node| node.block).chain(self.path.iter().map(|step| step.0));
        marked.for_each(|block| self.marks.set(block.0, Mark::Unreached));
        self.nodes.clear();
        self.edges.clear();
        self.path.clear();
        self.marks.resize(ir.blocks.len(), Mark::Unreached)?;

        self.search(ir, entry, reach)?;
        self.link_incoming_edges();
        self.find_dominators(limits, reporter)?;
        self.number_in_preorder();
        Ok(())
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.number(block).is_some()
    }

    /// Whether every path to `below` goes through `above`. A block dominates itself, if it is reachable.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let node = |block| self.number(block).map(|n| self.nodes.at(n));
        let (Some(above), Some(below)) = (node(above), node(below)) else { return false };
        below.preorder.wrapping_sub(above.preorder) < above.size
    }

    /// `None` for the entry and for a block that is not reachable.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        let dominator = self.nodes.at(self.nodes.at(self.number(block)?).dominator?).block;
        (dominator != block).then_some(dominator)
    }

    /// The reachable blocks, where a branch's first successor comes before its others.
    pub fn reverse_postorder(&self) -> impl Iterator<Item = BlockId> {
        self.nodes.iter().rev().map(|node| node.block)
    }

    fn number(&self, block: BlockId) -> Option<u32> {
        if let Mark::Node(number) = self.marks.at(block.0) { Some(number) } else { None }
    }

    /// A depth-first search, which follows a block's edges from the last to the first.
    fn search(&mut self, ir: &Ir, entry: BlockId, reach: Reach) -> Result {
        self.enter(ir, entry, reach)?;
        while let Some((block, first, end)) = self.path.last_mut() {
            if first == end {
                let block = *block;
                self.nodes.push(Node { block, size: 1, ..Node::default() })?;
                self.marks.set(block.0, Mark::Node(self.nodes.count() - 1));
                self.path.pop();
                continue;
            }
            *end -= 1;
            let target = self.edges.at(*end).to;
            if self.marks.at(target.0) == Mark::Unreached {
                self.enter(ir, target, reach)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, ir: &Ir, from: BlockId, reach: Reach) -> Result {
        let first = self.edges.count();
        let mut lead_to = |to| self.edges.push(Edge { from, to, next_incoming: None });
        if reach == Reach::Nested {
            for op in ir.ops_in(from) {
                let mut region = None;
                let is_entry = |&block: &BlockId| region.replace(ir.blocks.at(block).region) != region;
                ir.blocks_from(ir.op(op).blocks).filter(is_entry).try_for_each(&mut lead_to)?;
            }
        }
        ir.successors(ir.op(ir.blocks.at(from).terminator)).try_for_each(lead_to)?;
        self.path.push((from, first, self.edges.count()))?;
        self.marks.set(from.0, Mark::OnPath);
        Ok(())
    }

    fn link_incoming_edges(&mut self) {
        for index in 0..self.edges.count() {
            let mut edge = self.edges.at(index);
            if let Some(target) = self.number(edge.to) {
                self.nodes.edit(target, |node| edge.next_incoming = node.incoming.replace(index));
                self.edges.set(index, edge);
            }
        }
    }

    /// Cooper, Harvey and Kennedy's iteration, with a bound on its steps.
    fn find_dominators(&mut self, limits: &Limits, reporter: &Reporter) -> Result {
        const FREE_STEPS_PER_EDGE: u64 = 64;
        let entry = self.nodes.count() - 1;
        let (free, mut steps, mut changed) = (u64::from(self.edges.count()) * FREE_STEPS_PER_EDGE, 0u64, true);
        self.nodes.edit(entry, |node| node.dominator = Some(entry));
        while core::mem::take(&mut changed) {
            for number in (0..entry).rev() {
                let (mut common, mut incoming) = (None, self.nodes.at(number).incoming);
                while let Some(edge) = incoming.map(|index| self.edges.at(index)) {
                    (incoming, steps) = (edge.next_incoming, steps + 1);
                    if let Some(from) = self.number(edge.from).filter(|&from| self.nodes.at(from).dominator.is_some()) {
                        common = common.map_or(Some(from), |common| self.common_dominator(common, from, &mut steps));
                    }
                    let extra = steps.saturating_sub(free);
                    Limits::enforce(reporter, "steps to analyse the branches", extra, "expansion", limits.expansion)?;
                }
                self.nodes.edit(number, |node| changed |= core::mem::replace(&mut node.dominator, common) != common);
            }
        }
        Ok(())
    }

    fn common_dominator(&self, mut one: u32, mut other: u32, steps: &mut u64) -> Option<u32> {
        while one != other {
            (one, other) = (self.nodes.at(one.min(other)).dominator?, one.max(other));
            *steps += 1;
        }
        Some(one)
    }

    fn number_in_preorder(&mut self) {
        let below_entry = 0..self.nodes.count() - 1;
        // First each position counts from the dominator's, and then from the entry's.
        for number in below_entry.clone() {
            let Node { dominator: Some(dominator), size, .. } = self.nodes.at(number) else { continue };
            let position = self.nodes.at(dominator).size;
            self.nodes.edit(dominator, |node| node.size += size);
            self.nodes.edit(number, |node| node.preorder = position);
        }
        for number in below_entry.rev() {
            let Some(dominator) = self.nodes.at(number).dominator else { continue };
            let base = self.nodes.at(dominator).preorder;
            self.nodes.edit(number, |node| node.preorder += base);
        }
    }
}
