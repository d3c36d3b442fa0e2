//! Affine maps and integer sets, as lists of steps in a normal form.

mod sum;

pub(crate) use sum::{SYMBOL, Sums};

use super::{DYNAMIC, Ir, Strided, plus, times};
use crate::base::{List, OrInternal, PerDimension, Pool, Reporter, Result};

/// One step of an affine map in postfix order. Running all steps leaves the results on the stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AffineStep {
    /// A dimension, or a symbol counted on from the last dimension.
    Input(u32),
    Constant(i64),
    Add,
    /// Subtraction and negation are multiplications by -1.
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
    /// In an integer set: turns the top of the stack into the constraint that it is not negative.
    NotNegative,
    /// In an integer set: turns the top of the stack into the constraint that it is zero.
    Zero,
}

#[cfg(feature = "plan")]
impl AffineStep {
    /// What an operator gives, unless that overflows or its divisor is not positive.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let divisor = Some(right).filter(|&right| right > 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Mul => left.checked_mul(right),
            Self::Mod => left.checked_rem_euclid(divisor?),
            Self::FloorDiv => left.checked_div_euclid(divisor?),
            Self::CeilDiv => left.checked_neg()?.checked_div_euclid(divisor?)?.checked_neg(),
            Self::Input(_) | Self::Constant(_) | Self::NotNegative | Self::Zero => None,
        }
    }
}

/// An affine map, or an integer set whose results are its constraints.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct AffineMap {
    pub dimensions: u32,
    pub symbols: u32,
    pub results: u32,
    pub steps: List<AffineStep>,
}

/// An expression as a function of one dimension: `constant + slope * dimension`. Either part may be [`DYNAMIC`].
#[derive(Clone, Copy)]
pub(crate) struct Linear {
    constant: i64,
    slope: i64,
}

impl Ir {
    /// A map whose every result is one step.
    pub fn simple_map(&mut self, dimensions: u32, symbols: u32, results: &[AffineStep]) -> Result<AffineMap> {
        let steps = self.affine_steps.intern(results)?;
        Ok(AffineMap { dimensions, symbols, results: steps.len, steps })
    }

    pub fn is_identity(&self, map: AffineMap) -> bool {
        let mut steps = self.affine_steps.list(map.steps).iter().zip(0..map.dimensions);
        map.steps.len == map.dimensions && steps.all(|(&step, n)| step == AffineStep::Input(n))
    }

    /// The strides and offset of a memref's layout, if it is linear.
    pub fn strides_of(
        &mut self,
        map: AffineMap,
        stack: &mut Pool<Linear>,
        reporter: &Reporter,
    ) -> Result<Option<Strided>> {
        if map.results != 1 {
            return Ok(None);
        }
        let mut strides = PerDimension::new();
        for dimension in 0..map.dimensions {
            let Some(linear) = self.linear_in(map, Some(dimension), stack)? else { return Ok(None) };
            strides.push(linear.slope).ok().or_internal(reporter)?;
        }
        let Some(origin) = self.linear_in(map, None, stack)? else { return Ok(None) };
        Ok(Some(Strided { strides: self.ints.intern(&strides)?, offset: origin.constant }))
    }

    /// A map's result where all dimensions but this one are 0, unless that is not linear.
    fn linear_in(&self, map: AffineMap, dimension: Option<u32>, stack: &mut Pool<Linear>) -> Result<Option<Linear>> {
        stack.clear();
        for &step in self.affine_steps.list(map.steps) {
            let (constant, slope) = match step {
                AffineStep::Input(n) if n < map.dimensions => (0, i64::from(Some(n) == dimension)),
                AffineStep::Input(_) => (DYNAMIC, 0),
                AffineStep::Constant(constant) => (constant, 0),
                _ => match (step, stack.pop(), stack.pop()) {
                    (AffineStep::Add, Some(b), Some(a)) => (plus(a.constant, b.constant), plus(a.slope, b.slope)),
                    (AffineStep::Mul, Some(b), Some(a)) => {
                        (times(a.constant, b.constant), plus(times(a.slope, b.constant), times(b.slope, a.constant)))
                    }
                    (_, Some(Linear { slope: 0, .. }), Some(Linear { slope: 0, .. })) => (DYNAMIC, 0),
                    _ => return Ok(None),
                },
            };
            stack.push(Linear { constant, slope })?;
        }
        Ok(stack.pop())
    }
}
