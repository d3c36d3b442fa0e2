//! Where the lanes of a vector of several dimensions lie.

use crate::base::{OrInternal, PerDimension, Reporter, Result};

/// Walks the positions of a shape in row-major order, and says where each lies in some other flat value.
#[derive(Default)]
pub(in crate::lower) struct Indexer {
    /// A size and a stride for each dimension.
    dimensions: PerDimension<(u32, u32)>,
}

impl Indexer {
    /// Adds a dimension inside the others.
    pub fn push(&mut self, size: i64, stride: u32, reporter: &Reporter) -> Result {
        self.dimensions.push((size as u32, stride)).ok().or_internal(reporter)
    }

    pub fn count(&self) -> u32 {
        self.dimensions.iter().fold(1, |count, &(size, _)| count.saturating_mul(size))
    }

    /// Where the position with this number lies.
    pub fn at(&self, mut position: u32) -> u32 {
        self.dimensions.iter().rev().fold(0, |sum: u32, &(size, stride)| {
            let coordinate = position % size.max(1);
            position /= size.max(1);
            sum.wrapping_add(coordinate.wrapping_mul(stride))
        })
    }
}

/// The lanes between neighbours along one dimension of a vector.
pub(in crate::lower) fn stride(sizes: &[i64], dimension: usize) -> u32 {
    let inner = sizes.get(dimension.saturating_add(1)..).unwrap_or_default();
    inner.iter().fold(1, |stride, &size| stride.wrapping_mul(size as u32))
}

/// Where a lane lies along one dimension of a vector. One of rank 0 counts as a row of one lane.
pub(in crate::lower) fn coordinate(sizes: &[i64], dimension: usize, lane: u32) -> u32 {
    lane / stride(sizes, dimension).max(1) % sizes.get(dimension).map_or(1, |&size| size as u32).max(1)
}
