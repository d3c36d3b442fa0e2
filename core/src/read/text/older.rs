//! The spellings of other versions of MLIR, and what they are read as.

use crate::base::utf8;
use crate::ir::ops::attributes::EnumDef;
use crate::ir::ops::format::{Format, compile_format};
use crate::ir::ops::{self, AttrSlot, Record};
use crate::ir::{Builder, OpKind, Type};

/// The dialects that took over the standard dialect's operations, most under the same names.
const SUCCESSORS_OF_STD: [&str; 5] = ["func.", "arith.", "math.", "memref.", "cf."];

const RENAMED_OPERATIONS: &[(&str, OpKind)] = &[
    ("vector.splat", OpKind::Broadcast),
    ("splat", OpKind::Broadcast),
    ("vector.extractelement", OpKind::Extract),
    ("vector.insertelement", OpKind::Insert),
    ("extract_element", OpKind::TensorExtract),
    ("arith.maxf", OpKind::MaximumF),
    ("maxf", OpKind::MaximumF),
    ("arith.minf", OpKind::MinimumF),
    ("minf", OpKind::MinimumF),
    ("math.abs", OpKind::AbsF),
    ("ceilf", OpKind::Ceil),
    ("floorf", OpKind::Floor),
    ("fmaf", OpKind::Fma),
    ("and", OpKind::AndI),
    ("or", OpKind::OrI),
    ("xor", OpKind::XOrI),
    ("arith.addui_carry", OpKind::AddUIExtended),
    ("divi_signed", OpKind::DivSI),
    ("divi_unsigned", OpKind::DivUI),
    ("remi_signed", OpKind::RemSI),
    ("remi_unsigned", OpKind::RemUI),
    ("ceildivi_signed", OpKind::CeilDivSI),
    ("floordivi_signed", OpKind::FloorDivSI),
    ("shift_left", OpKind::ShLI),
    ("shift_right_signed", OpKind::ShRSI),
    ("shift_right_unsigned", OpKind::ShRUI),
    ("zexti", OpKind::ExtUI),
    ("sexti", OpKind::ExtSI),
    ("fpext", OpKind::ExtF),
    ("fptrunc", OpKind::TruncF),
    ("memref_cast", OpKind::MemRefCast),
    ("memref_reinterpret_cast", OpKind::ReinterpretCast),
    ("get_global_memref", OpKind::GetGlobal),
    ("bufferization.to_memref", OpKind::ToBuffer),
    ("unrealized_conversion_cast", OpKind::UnrealizedCast),
    #[cfg(feature = "plan")]
    ("tensor.pack", OpKind::Pack),
    #[cfg(feature = "plan")]
    ("tensor.unpack", OpKind::Unpack),
];

const RENAMED_ATTRIBUTES: &[(&str, &str)] = &[
    ("position", "static_position"),
    ("loop_annotation", "llvm.loop_annotation"),
    ("spirv.loop_control", "llvm.loop_annotation"),
    ("lower_bound", "lowerBoundMap"),
    ("upper_bound", "upperBoundMap"),
    ("operand_segment_sizes", "operandSegmentSizes"),
];

/// Each with its current name for integers and for floats.
const RENAMED_ENUMERANTS: &[(&str, &str, &str)] = &[
    ("min", "minsi", "minnumf"),
    ("max", "maxsi", "maxnumf"),
    ("minf", "minimumf", "minimumf"),
    ("maxf", "maximumf", "maximumf"),
];

/// The operation that a name stands for when it is not a current one, such as `return` or `std.zexti`, and its format.
pub(super) fn operation(name: &[u8]) -> Option<(OpKind, &'static Format)> {
    let name = name.strip_prefix(b"std.").unwrap_or(name);
    let in_dialect = |dialect: &str| {
        let mut whole = heapless::Vec::<u8, 64>::new();
        dialect.as_bytes().iter().chain(name).try_for_each(|&byte| whole.push(byte)).ok()?;
        OpKind::from_name(&whole)
    };
    if let Some(kind) = SUCCESSORS_OF_STD.into_iter().find_map(in_dialect) {
        return Some((kind, &kind.record().format));
    }
    let &(_, kind) = RENAMED_OPERATIONS.iter().find(|(older, _)| older.as_bytes() == name)?;
    let format = match kind {
        OpKind::Broadcast => &const { compile_format!("$source attr-dict `:` type($vector)", ops::Broadcast::NAMES) },
        OpKind::Extract => {
            &const {
                compile_format!(
                    "$source `[` ($dynamic_position^ `:` type($dynamic_position))? `]` attr-dict `:` type($source)",
                    ops::Extract::NAMES
                )
            }
        }
        OpKind::Insert => {
            &const {
                compile_format!(
                    "$value_to_store `,` $dest `[` ($dynamic_position^ `:` type($dynamic_position))? `]`
             attr-dict `:` type($dest)",
                    ops::Insert::NAMES
                )
            }
        }
        _ => &kind.record().format,
    };
    Some((kind, format))
}

/// Another format that an operation has had under its current name. It is tried when the current one does not match.
pub(super) fn other_format(kind: OpKind) -> Option<Format> {
    Some(match kind {
        OpKind::Extract => compile_format!(
            "$source custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict `:` type($source)",
            ops::Extract::NAMES
        ),
        OpKind::ExpandShape => {
            compile_format!(
                "$src $reassociation attr-dict `:` type($src) `into` type($result)",
                ops::ExpandShape::NAMES
            )
        }
        OpKind::ToBuffer => {
            compile_format!("$tensor (`read_only` $read_only^)? attr-dict `:` type($buffer)", ops::ToBuffer::NAMES)
        }
        #[cfg(feature = "plan")]
        OpKind::TensorExpandShape => compile_format!(
            "$src $reassociation attr-dict `:` type($src) `into` type($result)",
            ops::TensorExpandShape::NAMES
        ),
        #[cfg(feature = "plan")]
        OpKind::ToTensor => compile_format!(
            "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer)",
            ops::ToTensor::NAMES
        ),
        OpKind::Rotate => {
            compile_format!("$value `,` $offset_and_width attr-dict `:` type($value)", ops::Rotate::NAMES)
        }
        OpKind::IndexCast | OpKind::IndexCastUI => {
            compile_format!("$input `exact` attr-dict `:` type($input) `to` type($out)", ops::IndexCast::NAMES)
        }
        _ => return None,
    })
}

/// The operation that `kind` stands for in a region that now ends in `terminator`.
pub(super) fn in_region(kind: OpKind, terminator: OpKind) -> Option<(OpKind, &'static Format)> {
    (kind == OpKind::Yield && terminator == OpKind::ScfReduce).then(|| (terminator, &terminator.record().format))
}

/// The type of the last argument of the block that starts next, if it has so few that they are of an older version.
pub(super) fn gained_argument(builder: &Builder, written: usize) -> Option<Type> {
    let (output, inputs) = builder.operands().split_last().filter(|_| builder.region_def().is_some())?;
    let lacks_output = written == inputs.len() && builder.block_count() == 0 && builder.kind().name() == "linalg.map";
    lacks_output.then(|| builder.ir.entry_type(builder.ir.type_of(*output)))
}

/// Whether an operation has gained its last result since some version, whose files do not name it.
pub(super) fn has_gained_a_result(kind: OpKind) -> bool {
    kind == OpKind::Rotate
}

/// An operation's attribute with this current or older name.
pub(crate) fn find_attribute(record: &Record, name: &[u8]) -> Option<AttrSlot> {
    record.find_attribute(name).or_else(|| match attribute(utf8(name)) {
        "operandSegmentSizes" => record.has_segments().then_some(AttrSlot::SEGMENTS),
        current => record.find_attribute(current.as_bytes()),
    })
}

/// The current name of an attribute that its operation does not know by this one.
pub(super) fn attribute(name: &str) -> &str {
    RENAMED_ATTRIBUTES.iter().find(|(older, _)| *older == name).map_or(name, |(_, current)| current)
}

/// The numbers of the cases that a name stands for, on integers and on floats.
pub(super) fn enumerant(def: &EnumDef, name: &[u8]) -> Option<(u64, u64)> {
    let (_, integer, float) = RENAMED_ENUMERANTS.iter().find(|(older, ..)| older.as_bytes() == name)?;
    def.number(integer.as_bytes()).zip(def.number(float.as_bytes()))
}

/// The name of an attribute of the `spirv` dialect, without its current or older prefix.
pub(super) fn spirv_name(name: &str) -> Option<&str> {
    name.strip_prefix("spirv.").or_else(|| name.strip_prefix("spv."))
}
