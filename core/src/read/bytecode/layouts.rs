//! The order in which MLIR stores an operation's properties, which have no names in the file.
//!
//! It is the attributes sorted by name, then the native properties. That follows from an operation's record, and the
//! table here has the rest: operations without a record, records that differ from MLIR's definition, and the
//! properties that MLIR has added since its version 22.

use crate::base::{Pool, Result};
use crate::ir::ops::Record;
use crate::ir::ops::attributes::{AttrKind, AttributeDef, Presence};

pub(super) const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// Names of operations, and their properties. `?` marks one that is optional, `+` one that came after MLIR 22, and
/// `#` stands for the sizes of the operand groups.
const EXCEPTIONS: &[(&[&str], &[&str])] = &[
    (&["builtin.module"], &["sym_name?", "sym_visibility?", "+dlti?"]),
    (&["gpu.module"], &["offloadingHandler?", "sym_name", "+sym_visibility?", "targets?", "+dlti?"]),
    (
        &["func.func"],
        &["arg_attrs?", "function_type", "no_inline?", "res_attrs?", "sym_name", "sym_visibility?", "+dlti?"],
    ),
    (
        &["gpu.func"],
        &[
            "arg_attrs?",
            "function_type",
            "+kernel?",
            "known_block_size?",
            "known_cluster_size?",
            "known_grid_size?",
            "private_attrib_attrs?",
            "res_attrs?",
            "+sym_name",
            "+sym_visibility?",
            "workgroup_attrib_attrs?",
            "+workgroup_attributions?",
        ],
    ),
    (&["memref.global"], &["alignment?", "constant?", "initial_value?", "sym_name", "sym_visibility?", "type"]),
    (&["llvm.mlir.constant"], &["value"]),
    (&["affine.for"], &["lowerBoundMap", "#", "step", "upperBoundMap"]),
    (&["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"], &["+alignment?", "map"]),
    (&["affine.prefetch"], &["isDataCache", "isWrite", "localityHint", "map"]),
    (&["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "math.fma"], &["fastmath?", "+roundingmode?"]),
    (&["arith.extui", "arith.index_castui", "arith.uitofp"], &["+nonNeg?"]),
    (&["cf.switch"], &["case_operand_segments", "case_values?", "#"]),
    (&["gpu.barrier"], &["+address_spaces?", "+scope?"]),
    (&["gpu.launch"], &["+cooperative?", "function?", "module?", "#", "+workgroup_attributions?"]),
    (&["gpu.launch_func"], &["+cooperative?", "kernel", "#"]),
    (&["gpu.rotate"], &["offset", "width"]),
    (&["linalg.contract"], &["cast?", "indexing_maps", "#"]),
    (&["memref.load"], &["alignment?", "+invariant?", "nontemporal?"]),
    (&["memref.prefetch"], &["isDataCache", "isWrite", "localityHint"]),
    (&["scf.parallel"], &["#", "+unsignedCmp?"]),
    (&["vector.contract"], &["+fastmath?", "indexing_maps", "iterator_types", "kind?"]),
    (&["vector.multi_reduction"], &["+fastmath?", "kind", "reduction_dims"]),
    (&["vector.scan"], &["inclusive", "kind", "reduction_dim"]),
];

/// How a property is encoded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Required,
    Optional,
    /// A native flag.
    Byte,
    SegmentSizes,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub name: &'static str,
    pub form: Form,
}

/// The versions of MLIR whose layouts are known. Nothing in a file says which it follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Release {
    Mlir22,
    Newer,
}

/// Appends the fields of an operation's properties.
pub(super) fn append(name: &[u8], record: Option<&Record>, release: Release, fields: &mut Pool<Field>) -> Result {
    let exception = EXCEPTIONS.iter().find(|(names, _)| names.iter().any(|known| known.as_bytes() == name));
    let Some((_, layout)) = exception else { return record.map_or(Ok(()), |record| of_record(record, fields)) };
    for word in layout.iter().copied().filter(|word| release == Release::Newer || !word.starts_with('+')) {
        let word = word.strip_prefix('+').unwrap_or(word);
        fields.push(match word.strip_suffix('?') {
            Some(name) => Field { name, form: Form::Optional },
            None if word == "#" => Field { name: SEGMENT_SIZES, form: Form::SegmentSizes },
            None => Field { name: word, form: Form::Required },
        })?;
    }
    Ok(())
}

fn of_record(record: &Record, fields: &mut Pool<Field>) -> Result {
    let field = |def: &AttributeDef| Field {
        name: def.name,
        form: match (def.kind(), def.presence()) {
            (AttrKind::UnitProperty, _) => Form::Byte,
            (_, Presence::Required | Presence::Derived) => Form::Required,
            (_, Presence::Optional | Presence::Default(_)) => Form::Optional,
        },
    };
    let segments = record.has_segments().then_some(Field { name: SEGMENT_SIZES, form: Form::SegmentSizes });
    let (start, key) = (fields.len(), |field: &Field| (field.form == Form::Byte, field.name));
    for next in
        record.attributes.iter().filter(|def| !matches!(def.kind(), AttrKind::Unroll)).map(field).chain(segments)
    {
        // An insertion sort, as there are few.
        let mut position = fields.count();
        fields.push(next)?;
        while position as usize > start && key(&fields.at(position - 1)) > key(&next) {
            fields.set(position, fields.at(position - 1));
            position -= 1;
            fields.set(position, next);
        }
    }
    Ok(())
}
