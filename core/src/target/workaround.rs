//! The faults of drivers that the lowering works around. `docs/testing.md` lists them for users.
//!
//! Each says what goes wrong, how it is avoided, and where it was seen. The code that avoids it asks `Target::needs`.

use crate::base::Enumerated;

macro_rules! workarounds {
    ($($(#[$doc:meta])* $name:ident: $affected:ident,)*) => {
        /// A fault of some drivers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Workaround {
            $($(#[$doc])* $name,)*
        }

        impl Enumerated for Workaround {
            const VARIANTS: &[Self] = &[$(Self::$name),*];

            fn ordinal(self) -> usize {
                self as usize
            }
        }

        impl Workaround {
            fn affected(self) -> Affected {
                match self {
                    $(Self::$name => Affected::$affected,)*
                }
            }
        }
    };
}

workarounds! {
    /// A value from a loop's header changes for invocations that have left the loop. So results are carried behind a
    /// flag, and a vector phi that takes another phi's value goes through a select. Seen on lavapipe 22.3.
    LoopExitValues: OldMesa,
    /// A signed comparison of a sign-extended word with a 64-bit constant is wrong. So both sign bits are flipped, and
    /// the comparison is unsigned. Seen on lavapipe 22.3.
    SignExtendedComparison: OldMesa,
    /// The upper half of `UnpackHalf2x16` of a constant is folded to 0. So a word that may be a constant is shifted
    /// first. Seen on lavapipe 22.3.
    ConstantUnpackHalf: OldMesa,
    /// `NumSubgroups` leaves out a last subgroup that is not full. So the count is computed. Seen on lavapipe 22.3.
    SubgroupCount: Any,
    /// The subgroups of a workgroup of several dimensions are not runs of its invocation indices, which Vulkan does not
    /// promise. So such a workgroup is reduced without subgroups. Seen on lavapipe 22.3.
    SubgroupNumbering: Any,
    /// A bool in workgroup memory has one size when it is laid out and another when it is accessed. So bools are kept
    /// there as words. Which drivers do so is not recorded.
    WorkgroupBools: Any,
    /// A conversion that rounds is dropped if the next one converts back. So it is marked `NoContraction`. Seen on
    /// lavapipe 22.3 and 26.
    ConversionRoundTrip: Any,
    /// An `f64` is converted to 16 bits by way of `f32`, and so rounded twice. So it is rounded before the conversion.
    /// Seen on lavapipe 22.3.
    DoubleRounding: Any,
    /// `ConvertUToF` misrounds words of 2³¹ and more. So the two halves are converted exactly, and added. Seen on
    /// SwiftShader.
    LargeUnsignedToFloat: Any,
    /// `RoundEven` and `Trunc` are wrong on `f64`. So they are made of `Floor` and `Ceil`. Seen on lavapipe 22.3.
    DoubleToIntegral: Any,
    /// OpenCL drivers that translate SPIR-V to LLVM cannot link `UMulExtended` and `SMulExtended`. So the upper half
    /// comes from `mul_hi`.
    OpenClExtendedMultiply: Any,
    /// A load of one lane of a vector in a uniform buffer can go wrong on Adreno. So the whole vector is loaded. Tint
    /// does the same on every device; it has not been seen here.
    UniformLaneLoad: Any,
}

/// The drivers that a workaround stays on for.
#[derive(Clone, Copy)]
enum Affected {
    /// The specification allows the behaviour, or it has not been traced to one compiler.
    Any,
    /// Mesa before [`Driver::FIXED_MESA`]. All its drivers share one optimiser.
    OldMesa,
}

/// The shader compiler behind a Vulkan driver.
#[derive(Clone, Copy)]
pub(super) enum Driver {
    Mesa {
        major: u32,
    },
    /// A vendor's own compiler, or SwiftShader.
    Other,
    /// It is not known, or it passes shaders on to a driver that is not known.
    Unknown,
}

impl Driver {
    /// The first release of Mesa that the tests show to be free of the faults of 22.3.
    const FIXED_MESA: u32 = 26;

    /// The `VkDriverId`s of RADV, ANV, lavapipe, Turnip, V3DV, PanVK, NVK, PowerVR's open driver and Honeykrisp.
    const MESA: [u32; 9] = [3, 6, 13, 18, 19, 20, 24, 25, 26];
    /// Those of AMD's two drivers, NVIDIA, Intel, Imagination, Qualcomm, Arm, SwiftShader, MoltenVK and Samsung.
    const OTHERS: [u32; 10] = [1, 2, 4, 5, 7, 8, 9, 10, 14, 21];

    pub fn new(id: u32, version: u32) -> Self {
        if Self::MESA.contains(&id) {
            // Mesa packs its release as Vulkan packs its own versions.
            Self::Mesa { major: version >> 22 }
        } else if Self::OTHERS.contains(&id) {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}

impl Workaround {
    pub(super) fn applies_to(self, driver: Driver) -> bool {
        match (self.affected(), driver) {
            (Affected::Any, _) | (_, Driver::Unknown) => true,
            (Affected::OldMesa, Driver::Mesa { major }) => major < Driver::FIXED_MESA,
            (Affected::OldMesa, Driver::Other) => false,
        }
    }
}
