//! How many operands and results each operation of its own form has, and of which kinds.

use super::*;

/// A letter for each operand, `>`, and a letter for each result. `?` makes one optional, and `*` repeats it.
///
/// | | |
/// | --- | --- |
/// | `_` | any type |
/// | `T` | any type, the same each time |
/// | `i`, `b`, `w` | `index`, `i1`, `i32` |
/// | `n` | an integer or `index` |
/// | `M` | the memref that is accessed; `S` may be a tensor instead |
/// | `N` | another memref |
/// | `V` | a vector, the same each time |
/// | `W` | another vector, with the elements of `V` |
/// | `m` | a mask, with the shape of `V` if there is one |
/// | `e` | an element of `M`, or else of `V` |
/// | `C` | a cooperative matrix |
/// | `x` | an `index` for each dimension of `M` |
/// | `d` | an `index` for each dynamic entry in the attributes |
/// | `a` | an `index` for each input of the maps |
fn pattern(kind: OpKind) -> &'static str {
    use OpKind::*;
    match kind {
        Unreachable | Barrier => ">",
        Poison | Constant | ComplexConstant => ">_",
        IndexConstant | IndexSizeOf | ThreadId | BlockId | BlockDim | GridDim | GlobalId => ">i",
        LaneId | SubgroupId | NumSubgroups | SubgroupSize => ">i",
        IndexBool => ">b",
        IndexCmp => "ii>b",
        AddUIExtended => "TT>T_",
        Select => "_TT>T",
        ScalingExtF | ScalingTruncF => "__>_",
        FPowI | ComplexPowI => "T_>T",
        ClampF => "TTT>T",
        ComplexCreate => "TT>_",
        ComplexBitcast => "_>_",

        Call | While => "_*>_*",
        Return | GpuReturn | Yield | AffineYield | VectorYield | GpuYield | AllocaScopeReturn | Branch | Printf => {
            "_*>"
        }
        CondBranch | Condition => "b_*>",
        Switch => "n_*>",
        If => "b>_*",
        For => "TTT_*>_*",
        IndexSwitch => "i>_*",
        ExecuteRegion | AllocaScope => ">_*",
        Mask => "m_?>_*",

        AffineFor => "a_*>_*",
        AffineIf => "a>_*",
        AffineApply | AffineMin | AffineMax => "a>i",
        Linearize => "i*>i",
        Delinearize => "id>i*",
        AffineLoad => "Ma>e",
        AffineStore => "eMa>",
        AffineVectorLoad => "Ma>V",
        AffineVectorStore => "VMa>",
        AffinePrefetch => "Ma>",

        Alloc | Alloca => "i*>M",
        Dealloc => "M>",
        GetGlobal => ">M",
        Load | GenericAtomicRmw => "Mx>e",
        Store => "eMx>",
        AtomicRmw => "eMx>e",
        AtomicYield => "_>",
        Copy => "MN>",
        Prefetch => "Mx>",
        Dim => "Mi>i",
        Rank => "M>i",
        SubView | ReinterpretCast | ExpandShape => "Md>N",
        MemRefCast | CollapseShape | MemRefTranspose | AssumeAlignment | MemorySpaceCast | TypeCast => "M>N",
        View => "Mii*>N",
        ExtractStridedMetadata => "M>Nixx",
        DistinctObjects => "NN*>NN*",
        TensorExtract => "Sx>e",

        Broadcast => "_>V",
        Extract => "Vn*>_",
        Insert => "_Vn*>V",
        ExtractSlice | Transpose | ShapeCast => "V>W",
        InsertSlice => "WV>V",
        FromElements => "_*>V",
        ToElements => "V>e*",
        Shuffle => "VW>W",
        Interleave => "VV>W",
        Deinterleave => "W>VV",
        VectorBitcast => "V>_",
        Step => ">V",
        ConstantMask => ">m",
        CreateMask => "i*>m",
        Reduction => "Ve?>e",
        MultiReduction => "VT>T",
        Scan => "VW>VW",
        OuterProduct => "W_V?>V",
        Contract => "__T>T",
        VectorLoad => "Mx>V",
        VectorStore => "VMx>",
        MaskedLoad | ExpandLoad => "MxmV>V",
        MaskedStore | CompressStore => "MxmV>",
        Gather => "Sx_mV>V",
        Scatter => "Mx_mV>",
        TransferRead => "Sxe_?>V",
        TransferWrite => "VSx_?>_?",

        GpuShuffle => "Tww>Tb",
        Rotate => "Tw?w?>Tb?",
        SubgroupBroadcast => "Tw?>T",
        SubgroupReduce | AllReduce => "T>T",
        MatrixLoad => "Mx>C",
        MatrixStore => "CMx>",
        MatrixCompute => "CCT>T",
        MatrixConstant => "_>C",
        MatrixElementwise => "CC?>C",
        MatrixExtract => "Ci*>_",
        MatrixInsert => "_Ti*>T",
        _ => "",
    }
}

/// The types that a pattern's letters have stood for so far.
#[derive(Default)]
struct Bound {
    same: Type,
    vector: Type,
    /// The element of `V` and `W`.
    lane: Type,
    /// The element of `M`.
    stored: Type,
    rank: usize,
    element: Value,
    mask: Value,
}

impl Checker<'_> {
    pub(super) fn signature(&self) -> Result {
        let (mut bound, mut letters) = (Bound::default(), pattern(self.op.kind).as_bytes());
        for (is_operand, total) in [(true, self.operand_count()), (false, self.op.result_count.into())] {
            let mut taken = 0usize;
            while let [letter, rest @ ..] = letters {
                let left = total.saturating_sub(taken);
                let count;
                (count, letters) = match (letter, rest) {
                    (b'>', _) => break,
                    (_, [b'*', rest @ ..]) => (left, rest),
                    (_, [b'?', rest @ ..]) => (left.min(1), rest),
                    (b'x', _) => (bound.rank, rest),
                    (b'd', _) => {
                        ([Key::Offsets, Key::Sizes, Key::Strides].map(|key| dynamic(self.ints(key))).iter().sum(), rest)
                    }
                    (b'a', _) => (self.map_inputs(), rest),
                    _ => (1, rest),
                };
                for n in taken..taken + count.min(left) {
                    let value = if is_operand { self.value(n) } else { self.op.results().nth(n as u32) };
                    self.match_letter(*letter, value, &mut bound)?;
                }
                taken = taken.saturating_add(count);
            }
            self.counts(if is_operand { "operand" } else { "result" }, total, taken)?;
            letters = letters.get(1..).unwrap_or_default();
        }
        if bound.element != Value::NONE {
            self.has_type(bound.element, if bound.stored == Type::NONE { bound.lane } else { bound.stored })?;
        }
        if bound.mask != Value::NONE && bound.vector != Type::NONE {
            self.shaped_like(bound.mask, bound.vector)?;
        }
        Ok(())
    }

    fn match_letter(&self, letter: u8, value: Value, bound: &mut Bound) -> Result {
        let ty = self.type_of(value);
        let expected = match letter {
            b'_' => ty,
            b'i' | b'x' | b'd' | b'a' => Type::INDEX,
            b'b' => Type::I1,
            b'w' => Type::I32,
            b'T' => bind(&mut bound.same, ty),
            b'e' => {
                bound.element = bound.element.min(value);
                return self.has_type(value, bind(&mut bound.same, ty));
            }
            _ => match (letter, self.ty(ty)) {
                (b'n', TypeData::Scalar(Scalar::Int(..) | Scalar::Index))
                | (b'N', TypeData::MemRef(_))
                | (b'C', TypeData::Matrix { .. }) => ty,
                (b'M' | b'S', TypeData::MemRef(MemRef { shape, element, .. }))
                | (b'S', TypeData::Tensor { shape, element }) => {
                    (bound.stored, bound.rank) = (element, shape.len as usize);
                    ty
                }
                (b'm', TypeData::Vector { element: Type::I1, .. }) => {
                    bound.mask = value;
                    ty
                }
                (b'V' | b'W', TypeData::Vector { element, .. }) => {
                    if bind(&mut bound.lane, element) != element {
                        return Err(self.mismatch(value, &Sentence("a vector of `{}`", &[&self.ir.spell(bound.lane)])));
                    }
                    if letter == b'V' { bind(&mut bound.vector, ty) } else { ty }
                }
                (b'n', _) => return Err(self.mismatch(value, &"an integer")),
                (b'C', _) => return Err(self.mismatch(value, &"a `!gpu.mma_matrix`")),
                (b'm', _) => return Err(self.mismatch(value, &"a vector of `i1`")),
                (b'V' | b'W', _) => return Err(self.mismatch(value, &"a vector")),
                _ => return Err(self.mismatch(value, &"a memref")),
            },
        };
        self.has_type(value, expected)
    }

    /// The operands that the operation's maps take.
    pub(super) fn map_inputs(&self) -> usize {
        let inputs = |map: AffineMap| map.dimensions as usize + map.symbols as usize;
        inputs(self.ir.map(self.op, Key::Map)) + inputs(self.ir.map(self.op, Key::UpperBound))
    }
}

/// The type that a letter stands for, which is `ty` if this is its first use.
fn bind(letter: &mut Type, ty: Type) -> Type {
    if *letter == Type::NONE {
        *letter = ty;
    }
    *letter
}

/// How many entries are given by operands.
pub(super) fn dynamic(entries: &[i64]) -> usize {
    entries.iter().filter(|&&entry| entry == DYNAMIC).count()
}
