//! The faults of drivers that the lowering works around. `docs/targets.md` lists them for users.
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
    /// flag, and a vector phi that takes another phi's value goes through a select. Seen on lavapipe 22.3 and
    /// SwiftShader.
    LoopExitValues: Any,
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
    /// A NaN in one lane of a vector clamp changes the other lanes. So each lane is clamped alone. Dawn avoids it on
    /// Adreno.
    VectorClamp: Any,
    /// A word that is compared with 0 for equality, among bitwise operations and selects, gives the wrong answer. So it
    /// is asked whether it is below 1. Dawn avoids it on Xclipse before driver 25.
    EqualsZero: Any,
    /// `UMulExtended` and `SMulExtended` are wrong. So the upper half is made of products of halves. clvk avoids them
    /// on Intel's GPUs.
    ExtendedMultiply: Intel,
    /// A cooperative matrix's stride is read as a count of its elements, and not of what the pointer points to. So a
    /// matrix is refused where the two differ. Dawn works around it on Mali.
    MatrixStride: Arm,
}

/// The drivers that a workaround stays on for.
#[derive(Clone, Copy)]
enum Affected {
    /// The specification allows the behaviour, or it has not been traced to one compiler.
    Any,
    /// Mesa before [`Driver::FIXED_MESA`]. All its drivers share one optimiser.
    OldMesa,
    /// Only a driver that is named as this vendor's, since others would pay for the workaround.
    Intel,
    Arm,
}

/// A `VkDriverId` and its `driverVersion`.
#[derive(Clone, Copy)]
pub(super) struct Driver {
    pub id: u32,
    pub version: u32,
}

impl Driver {
    /// The first release of Mesa that the tests show to be free of the faults of 22.3.
    const FIXED_MESA: u32 = 26;

    /// RADV, ANV, lavapipe, Turnip, V3DV, PanVK, NVK, PowerVR's open driver and Honeykrisp.
    const MESA: [u32; 9] = [3, 6, 13, 18, 19, 20, 24, 25, 26];
    /// Those with a compiler of their own: AMD's two drivers, NVIDIA, Intel, Imagination, Qualcomm, Arm, SwiftShader,
    /// MoltenVK and Samsung. Any other may pass shaders on to Mesa.
    const OTHERS: [u32; 10] = [1, 2, 4, 5, 7, 8, 9, 10, 14, 21];
    /// Intel's own, and ANV.
    const INTEL: [u32; 2] = [5, 6];
    const ARM: u32 = 9;
}

impl Workaround {
    pub(super) fn applies_to(self, Driver { id, version }: Driver) -> bool {
        match self.affected() {
            Affected::Any => true,
            // Mesa packs its release as Vulkan packs its own versions.
            Affected::OldMesa if Driver::MESA.contains(&id) => version >> 22 < Driver::FIXED_MESA,
            Affected::OldMesa => !Driver::OTHERS.contains(&id),
            Affected::Intel => Driver::INTEL.contains(&id),
            Affected::Arm => id == Driver::ARM,
        }
    }

    /// Whether it is on for a driver that is not known.
    pub(super) fn is_default(self) -> bool {
        matches!(self.affected(), Affected::Any | Affected::OldMesa)
    }
}
