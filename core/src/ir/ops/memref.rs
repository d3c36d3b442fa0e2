//! The operations of the `memref` dialect that allocate, read and write.

use super::attributes::*;
use super::macros::{enumeration, operations};
use crate::base::Result;
use crate::ir::verify::Checker;
use crate::ir::{OpKind, Type, dynamic_count};

operations! {
    Alloc = "memref.alloc", Alloca = "memref.alloca" {
        operands: [dynamic_sizes: Variadic(Index, DynamicSizesOf(memref)), symbol_operands: Variadic(Index)],
        results: [memref: AnyMemRef],
        attributes: [alignment: Optional<I64Attr>],
        effects: [Allocates(memref)],
        format: "`(` $dynamic_sizes `)` (`[` $symbol_operands^ `]`)? attr-dict `:` type($memref)",
        verify: verify_alloc,
    }

    Dealloc = "memref.dealloc" {
        operands: [memref: AnyMemRef],
        effects: [Frees(memref)],
        format: "$memref attr-dict `:` type($memref)",
    }

    GetGlobal = "memref.get_global" {
        results: [result: AnyMemRef],
        attributes: [name: SymbolRefAttr],
        format: "$name `:` type($result) attr-dict",
        verify_references: verify_global,
    }

    Load = "memref.load" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, RankOf(memref))],
        results: [result: ElementOf(memref)],
        attributes: [nontemporal: Optional<BoolAttr>, alignment: Optional<I64Attr>],
        effects: [Reads(memref)],
        format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
        verify: verify_load,
    }

    Store = "memref.store" {
        operands: [value: ElementOf(memref), memref: AnyMemRef, indices: Variadic(Index, RankOf(memref))],
        attributes: [nontemporal: Optional<BoolAttr>, alignment: Optional<I64Attr>],
        effects: [Writes(memref)],
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        verify: verify_store,
    }

    AtomicRmw = "memref.atomic_rmw" {
        operands: [value: ElementOf(memref), memref: AnyMemRef, indices: Variadic(Index, RankOf(memref))],
        results: [result: ElementOf(memref)],
        attributes: [kind: AtomicRmwKind],
        effects: [Reads(memref), Writes(memref)],
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict
                 `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        verify: verify_atomic_rmw,
    }

    GenericAtomicRmw = "memref.generic_atomic_rmw" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, RankOf(memref))],
        results: [result: ElementOf(memref)],
        regions: [body: Region::new(Explicit, OpKind::AtomicYield).arguments(&[Of(result)]).yields(&[Of(result)])],
        effects: [Reads(memref), Writes(memref)],
        format: "$memref `[` $indices `]` `:` type($memref) $body attr-dict",
        verify: verify_generic_atomic_rmw,
    }

    AtomicYield = "memref.atomic_yield" {
        operands: [result: Any],
        traits: [Terminator],
        format: "$result attr-dict `:` type($result)",
    }

    Copy = "memref.copy" {
        operands: [source: AnyMemRef, target: AnyMemRef],
        effects: [Reads(source), Writes(target)],
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        verify: verify_copy,
    }

    Prefetch = "memref.prefetch" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, RankOf(memref))],
        attributes: [
            is_write as "isWrite": DefaultValued<BoolAttr, 0>,
            locality_hint as "localityHint": DefaultValued<I32Attr, 0>,
            is_data_cache as "isDataCache": DefaultValued<BoolAttr, 1>,
        ],
        effects: [Reads(memref)],
        format: "$memref `[` $indices `]` `,` custom<PrefetchHints>($is_write) attr-dict `:` type($memref)",
    }

    AllocaScope = "memref.alloca_scope" {
        results: [results: Variadic(Any)],
        regions: [body: Region::new(Implicit, OpKind::AllocaScopeReturn).yields(&[Of(results)])],
        format: "(`->` custom<ResultTypes>($results)^)? $body attr-dict",
    }

    AllocaScopeReturn = "memref.alloca_scope.return" {
        operands: [results: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($results^ `:` type($results))?",
    }
}

enumeration! {
    AtomicRmwKind: EnumStorage::Integer(Type::I64) => {
        AddF = "addf", AddI = "addi", AndI = "andi", Assign = "assign", MaximumF = "maximumf", MaxNumF = "maxnumf",
        MaxS = "maxs", MaxU = "maxu", MinimumF = "minimumf", MinNumF = "minnumf", MinS = "mins", MinU = "minu",
        MulF = "mulf", MulI = "muli", OrI = "ori", XOrI = "xori",
    }
}

impl AtomicRmwKind {
    /// The operation that combines the old value with the operand. `assign` has none.
    pub fn combiner(self) -> Option<OpKind> {
        Some(match self {
            Self::Assign => return None,
            Self::AddF => OpKind::AddF,
            Self::AddI => OpKind::AddI,
            Self::AndI => OpKind::AndI,
            Self::MaximumF => OpKind::MaximumF,
            Self::MaxNumF => OpKind::MaxNumF,
            Self::MaxS => OpKind::MaxSI,
            Self::MaxU => OpKind::MaxUI,
            Self::MinimumF => OpKind::MinimumF,
            Self::MinNumF => OpKind::MinNumF,
            Self::MinS => OpKind::MinSI,
            Self::MinU => OpKind::MinUI,
            Self::MulF => OpKind::MulF,
            Self::MulI => OpKind::MulI,
            Self::OrI => OpKind::OrI,
            Self::XOrI => OpKind::XOrI,
        })
    }
}

fn verify_alloc(check: &Checker, op: Alloc) -> Result {
    let layout = check.memref(op.memref())?.layout;
    let symbols =
        layout.map(|layout| dynamic_count(check.ir.ints.list(layout.strides)) + dynamic_count(&[layout.offset]));
    check.counts("symbol", op.symbol_operands().len(), symbols.unwrap_or(0))?;
    check.is_alignment(op.alignment())
}

fn verify_global(check: &Checker, op: GetGlobal) -> Result {
    let global = check.ir.find_global(check.scope, op.name()).ok_or_else(|| check.undefined("global", op.name()))?;
    let global = check.ir.globals.at(global);
    if global.defect.is_some() { Ok(()) } else { check.has_type(op.result(), global.ty) }
}

fn verify_load(check: &Checker, op: Load) -> Result {
    check.is_alignment(op.alignment())
}

fn verify_store(check: &Checker, op: Store) -> Result {
    check.is_alignment(op.alignment())
}

fn verify_atomic_rmw(check: &Checker, op: AtomicRmw) -> Result {
    check.require(check.type_of(op.result()).scalar().is_some(), "needs a memref of scalars")?;
    op.kind().combiner().map_or(Ok(()), |combiner| check.can_combine(combiner, op.result()))
}

fn verify_generic_atomic_rmw(check: &Checker, op: GenericAtomicRmw) -> Result {
    check.require(check.type_of(op.result()).scalar().is_some(), "works on a scalar")
}

fn verify_copy(check: &Checker, op: Copy) -> Result {
    check.can_copy(op.source(), op.target())
}
