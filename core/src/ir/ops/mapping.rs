//! How the dimensions of a parallel loop are shared out on a GPU.

use super::attributes::{AttrKind, AttrType};
use super::gpu::Dimension;
use crate::ir::{AttrData, Ir};

/// What the iterations of a dimension are shared among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Block,
    Warp,
    Thread,
    Lane,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Block, Self::Warp, Self::Thread, Self::Lane];

    pub fn name(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Warp => "warp",
            Self::Thread => "thread",
            Self::Lane => "lane",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Along(Dimension),
    /// A digit of the flattened id, of which 0 varies fastest.
    Linear(u8),
}

impl Axis {
    /// In the order of MLIR's numbers.
    pub const NAMES: [&str; 13] = [
        "x",
        "y",
        "z",
        "linear_dim_0",
        "linear_dim_1",
        "linear_dim_2",
        "linear_dim_3",
        "linear_dim_4",
        "linear_dim_5",
        "linear_dim_6",
        "linear_dim_7",
        "linear_dim_8",
        "linear_dim_9",
    ];

    pub fn from_number(number: u8) -> Self {
        match number {
            0 => Self::Along(Dimension::X),
            1 => Self::Along(Dimension::Y),
            2 => Self::Along(Dimension::Z),
            _ => Self::Linear(number - 3),
        }
    }

    #[cfg(feature = "printer")]
    pub fn name(self) -> &'static str {
        Self::NAMES.get(usize::from(self.number())).copied().unwrap_or_default()
    }

    pub fn number(self) -> u8 {
        match self {
            Self::Along(dimension) => dimension as u8,
            Self::Linear(digit) => digit + 3,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mapping {
    Sequential,
    To(Level, Axis),
}

impl Mapping {
    /// Its entry in the list of integers that the IR keeps.
    pub fn encode(self) -> i64 {
        match self {
            Self::Sequential => -1,
            Self::To(level, axis) => (level as i64) << 4 | i64::from(axis.number()),
        }
    }

    pub fn decode(entry: i64) -> Self {
        let level = usize::try_from(entry >> 4).ok().and_then(|level| Level::ALL.get(level));
        level.map_or(Self::Sequential, |&level| Self::To(level, Axis::from_number(entry as u8 & 15)))
    }
}

/// A [`Mapping`] for each dimension of a loop.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mappings<'ir>(&'ir [i64]);

impl Mappings<'_> {
    pub fn iter(self) -> impl ExactSizeIterator<Item = Mapping> + DoubleEndedIterator + Clone {
        self.0.iter().map(|&entry| Mapping::decode(entry))
    }
}

/// `[#gpu.block<x>, …]`, or with `IS_LOOP_DIM_MAP` `[#gpu.loop_dim_map<…>, …]`.
pub(crate) struct MappingArrayAttr<const IS_LOOP_DIM_MAP: bool>;

impl<const IS_LOOP_DIM_MAP: bool> AttrType for MappingArrayAttr<IS_LOOP_DIM_MAP> {
    type Value<'ir> = Mappings<'ir>;
    const KIND: AttrKind = if IS_LOOP_DIM_MAP { AttrKind::LoopMappings } else { AttrKind::DeviceMappings };

    fn decode(ir: &Ir, data: Option<AttrData>) -> Option<Mappings<'_>> {
        Some(Mappings(ir.ints.list(data?.ints()?)))
    }
}

pub(crate) type DeviceMappingArrayAttr = MappingArrayAttr<false>;
pub(crate) type LoopMappingArrayAttr = MappingArrayAttr<true>;
