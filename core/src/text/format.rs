//! The custom forms of operations without regions, as formats that one routine follows.

use super::Parser;
use super::attribute::{Field, field};

use super::names::Jump;
use crate::base::{Result, fail};
use crate::ir::{AttrData, Form, Key, OpKind, Type, TypeData};

/// Punctuation and lower-case words stand for themselves, and spaces only separate. Beyond those:
///
/// | | |
/// | --- | --- |
/// | `%`, `*` | an operand; any number of operands |
/// | `$name` | an attribute, by its name in the generic form |
/// | `{}` | flags such as `fastmath<…>`, and a dictionary, if there are any |
/// | `<…>` | a part that is there if its first token is |
/// | `0` to `2` | the type of that operand |
/// | `X`, `Y`, `Z` | the type of the third last, second last or last operand |
/// | `A` | the type of all operands |
/// | `L`, `M` | the types of all operands; of all but the first |
/// | `R`, `Q` | the type of a result; of all results |
/// | `F` | the operands' and results' types as a function type |
/// | `+`, `E`, `B` | no text, but a result: of the last type; of its element; of `i1` in its shape |
/// | `I`, `P` | no text, but a result of `index`; of `i1` |
/// | `S`, `U` | subscripts, which are an affine map of values; the values that a map is applied to |
/// | `^` | a successor with its operands |
/// | `_` | a token or bracket that means nothing here |
/// | `!` | what [`Parser::irregular`] takes |
fn format(kind: OpKind) -> &'static str {
    use OpKind::*;
    match (kind, kind.row().form) {
        (TruncF, _) => "% <$roundingmode> {} : 0 to R",

        (_, Form::Same(_)) => "* {} : A +",
        (_, Form::Bare(_)) => "* {} I",
        (_, Form::Test(_)) => "* {} : A B",
        (_, Form::Pair(_)) => "* {} : A + +",
        (_, Form::Compare) => "$predicate , * {} : A B",
        (_, Form::Part) => "% {} : 0 E",
        (_, Form::Axis) => "$dimension <upper_bound _> {} I",
        (_, Form::Cast(_)) | (ComplexBitcast | MemRefCast | MemorySpaceCast | TypeCast, _) => "% {} : 0 to R",
        (Broadcast | ShapeCast | VectorBitcast | ExtractSlice, _) => "% {} : 0 to R",
        _ => custom_format(kind),
    }
}

fn custom_format(kind: OpKind) -> &'static str {
    use OpKind::*;
    match kind {
        Poison => "{} ! : R",
        Unreachable => "{}",
        Constant | IndexConstant | IndexBool => "{} $value !",
        ComplexConstant => "$value {} : R",
        AddUIExtended => "* {} : A + , R",
        Select => "* {} : !",
        ScalingExtF => "* {} : L to R",
        ScalingTruncF => "* <$roundingmode> {} : L to R",
        FPowI | ComplexPowI => "* {} : 0 + , 1",
        ClampF => "% to [ % , % ] {} : A +",
        IndexSizeOf => "{} I",
        IndexCmp => "$pred ( * ) {} P",
        ComplexCreate | FromElements | CreateMask | Step | MatrixConstant => "* {} : R",

        Call => "$callee ( * ) {} : F",
        Return | GpuReturn | Yield | AffineYield | VectorYield | GpuYield | AllocaScopeReturn | AtomicYield => {
            "{} * {} <: L>"
        }
        Condition => "( % ) {} * <: M>",
        Branch => "^ {}",
        CondBranch => "% <weights _> , ^ , ^ {}",
        Switch => "% : 0 , [ default : ^ ! ] {}",

        AffineApply | AffineMin | AffineMax => "$map U {} I",
        Linearize => "<disjoint> [ * ] by $static_basis {} : R",
        Delinearize => "% into $static_basis {} : Q",
        AffineLoad => "% S {} : 0 E",
        AffineStore => "% , % S {} : 1",
        AffineVectorLoad => "% S {} : 0 , R",
        AffineVectorStore => "% , % S {} : 1 , 0",
        AffinePrefetch => "% S , _ , locality _ , _ {} : 0",

        Alloc | Alloca => "( * ) <[ * ]> {} : R",
        Dealloc => "% {} : 0",
        GetGlobal => "$name : R {}",
        Load | TensorExtract => "% [ * ] {} : 0 E",
        Store => "% , % [ * ] {} : 1",
        AtomicRmw => "$kind % , % [ * ] {} : ( 0 , 1 ) -> R",
        Copy => "% , % {} : 0 to 1",
        Prefetch => "% [ * ] , _ , locality _ , _ {} : 0",
        Dim => "{} % , % : 0 I",
        Rank => "% {} : 0 I",
        SubView => "% $static_offsets $static_sizes $static_strides {} : 0 to R",
        ReinterpretCast => {
            "% to offset : $static_offsets , sizes : $static_sizes , strides : $static_strides {} : 0 to R"
        }
        View => "% [ % ] [ * ] {} : 0 to R",
        CollapseShape => "% $reassociation {} : 0 into R",
        ExpandShape => "% $reassociation <output_shape $static_output_shape> {} : 0 into R",
        MemRefTranspose => "% ! {} : 0 to R",
        ExtractStridedMetadata => "% : 0 -> Q {}",
        AssumeAlignment => "% , $alignment {} : 0 +",
        DistinctObjects => "* {} : L !",

        Extract => "% $static_position {} : !",
        Insert => "% , % $static_position {} : 0 into 1 +",
        InsertSlice => "% , % {} : 0 into 1 +",
        ToElements => "% {} : 0 !",
        Shuffle => "% , % $mask {} : L !",
        Interleave => "* {} : A -> R",
        Deinterleave => "% {} : 0 -> R +",
        Transpose => "% , $permutation {} : 0 to R",
        ConstantMask => "$mask_dim_sizes {} : R",
        Reduction => "$kind , * {} : 0 into R",
        MultiReduction => "$kind , * {} $reduction_dims : 0 to R",
        Scan => "$kind , * {} : 0 + , 1 +",
        OuterProduct => "* {} : 0 , 1 !",
        Contract => "! * {} : 0 , 1 into 2 +",
        VectorLoad => "% [ * ] {} : 0 , R",
        VectorStore => "% , % [ * ] {} : 1 , 0",
        MaskedLoad | ExpandLoad => "% [ * ] , % , % {} : 0 , Y , Z into R",
        MaskedStore | CompressStore => "% [ * ] , % , % {} : 0 , Y , Z",
        Gather => "% [ * ] [ % ] , % , % {} : 0 , X , Y , Z into R",
        Scatter => "% [ * ] [ % ] , % , % {} : 0 , X , Y , Z <-> R>",
        TransferRead => "% [ * ] , * {} : 0 , R",
        TransferWrite => "% , % [ * ] <, %> {} : 0 , 1 !",

        LaneId => "<upper_bound _> {} I",
        SubgroupId | NumSubgroups | SubgroupSize => "<upper_bound _> {} : R",
        Barrier => "<memfence _> {}",
        GpuShuffle => "$mode * {} : 0 + P",
        Rotate => "* <, $offset , $width> {} : 0 + !",
        SubgroupBroadcast => "% , $broadcast_type * {} : 0 +",
        SubgroupReduce => {
            "$op % <uniform $uniform> <cluster ( size = $cluster_size <, stride = $cluster_stride> )> {} : F"
        }
        Printf => "$format {} ! <: L>",
        MatrixLoad | MatrixExtract => "% [ * ] {} : 0 -> R",
        MatrixStore => "% , % [ * ] {} : 0 , 1",
        MatrixCompute => "* {} : 0 , 1 -> R",
        MatrixElementwise => "$opType * {} : F",
        MatrixInsert => "% , % [ * ] {} : 0 , 1 -> R",
        _ => "",
    }
}

/// The word that a format starts with.
fn word(format: &str) -> &str {
    format
        .get(..format.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'_').count())
        .unwrap_or_default()
}

impl Parser<'_> {
    /// Takes the rest of an operation in its custom form. `older` is the format of an older spelling, or empty.
    pub fn custom_form(&mut self, older: &str) -> Result {
        self.follow(if older.is_empty() { format(self.op.kind) } else { older })
    }

    fn flags_and_dictionary(&mut self) -> Result {
        match self.peek() {
            b'f' if self.eat_word("fastmath") => self.field(Field::FastMath, true)?,
            b'o' if field(self.op.kind, "overflowFlags").is_some() && self.eat_word("overflow") => {
                self.field(Field::Overflow, true)?
            }
            b'e' => _ = self.eat_word("exact"),
            _ => {}
        }
        self.dictionary()
    }

    pub fn follow(&mut self, format: &str) -> Result {
        let (mut at, mut ty) = (0, Type::NONE);
        let from = |at: usize| format.get(at..).unwrap_or_default();
        while let Some(&directive) = format.as_bytes().get(at) {
            at += 1;
            if matches!(directive, b' ' | b'>' | b'}') {
                continue;
            }
            let first = self.op.first_operand;
            match directive {
                b'%' => self.operand()?,
                b'*' => self.operands()?,
                b'{' if self.peek() != b':' => self.flags_and_dictionary()?,
                b'{' => {}
                b'<' if self.starts(from(at)) => {}
                b'<' => at += group_length(from(at)),
                b'$' => {
                    let name = word(from(at));
                    at += name.len();
                    if let Some(field) = field(self.op.kind, name) {
                        self.attribute(&mut |p| p.field(field, true))?;
                    }
                }
                b'a'..=b'z' | b'-' => {
                    let keyword = if directive == b'-' { "->" } else { word(from(at - 1)) };
                    at += keyword.len() - 1;
                    self.expect_word(keyword)?;
                }
                b'0'..=b'2' => ty = self.type_of(first + u32::from(directive - b'0'))?,
                b'X'..=b'Z' => {
                    ty = self.type_of(self.ir.operands.count().wrapping_sub(u32::from(b'Z' - directive) + 1))?
                }
                b'A' => ty = self.type_of_all()?,
                b'L' | b'M' => self.types_of(first + u32::from(directive - b'L'))?,
                b'R' | b'+' | b'E' | b'B' | b'I' | b'P' => {
                    ty = match directive {
                        b'R' => self.ty()?,
                        b'+' => ty,
                        b'E' => self.ir.element(ty),
                        b'B' => self.bool_like(ty)?,
                        b'I' => Type::INDEX,
                        _ => Type::I1,
                    };
                    self.scratch.types.push(ty)?;
                }
                b'Q' => while self.push_type().map(|()| self.eat(b','))? {},
                b'F' => self.functional_type(self.ir.operands.count())?,
                b'S' => self.subscripts().and_then(|map| self.set(Key::Map, AttrData::Map(map)))?,
                b'U' => self.map_operands(Key::Map)?,
                b'^' => self.successor()?,
                b'_' => self.skip()?,
                b'!' => self.irregular()?,
                _ => self.expect(directive)?,
            }
        }
        Ok(())
    }

    /// Whether the next token is the first of this format.
    fn starts(&self, format: &str) -> bool {
        match format.as_bytes().first() {
            Some(b'$') => matches!(self.peek(), b't' | b'd' | b'u'),
            Some(&first) => {
                first == self.peek() && (!first.is_ascii_lowercase() || self.peek_word() == word(format).as_bytes())
            }
            None => false,
        }
    }

    /// Takes the type of the operand in `slot`.
    pub fn type_of(&mut self, slot: u32) -> Result<Type> {
        let (start, ty) = (self.at, self.ty()?);
        let slot = if slot < self.op.first_operand { u32::MAX } else { slot };
        self.operand_has_type(slot, ty, start).map(|()| ty)
    }

    #[inline]
    fn type_of_all(&mut self) -> Result<Type> {
        let (start, ty) = (self.at, self.ty()?);
        for slot in self.op.first_operand..self.ir.operands.count() {
            self.operand_has_type(slot, ty, start)?;
        }
        Ok(ty)
    }

    /// Takes the types of the operands from `first` on.
    fn types_of(&mut self, first: u32) -> Result {
        self.type_of(first)?;
        (first + 1..self.ir.operands.count())
            .try_for_each(|slot| self.expect(b',').and_then(|()| self.type_of(slot).map(drop)))
    }

    /// Takes `(operand types) -> result types`. The operands end before the slot `end`.
    pub fn functional_type(&mut self, end: u32) -> Result {
        let (start, mut slot) = (self.at, self.op.first_operand);
        self.list(b'(', &mut |p| {
            slot += 1;
            p.type_of(if slot <= end { slot - 1 } else { u32::MAX }).map(drop)
        })?;
        if slot < end {
            let count = end - self.op.first_operand;
            return fail!(
                self.reporter.on(self.since(start)),
                Invalid,
                "expected a type for each of the {} operands",
                count
            );
        }
        self.expect_word("->")?;
        self.result_types()
    }

    /// Takes `(dimensions)[symbols]` for the operation's map.
    pub fn map_operands(&mut self, key: Key) -> Result {
        let (start, first) = (self.at, self.ir.operands.count());
        self.list(b'(', &mut Self::operand)?;
        let dimensions = self.ir.operands.count() - first;
        if self.peek() == b'[' {
            self.list(b'[', &mut Self::operand)?;
        }
        match self.get(key) {
            Some(AttrData::Map(map))
                if (map.dimensions, map.symbols) != (dimensions, self.ir.operands.count() - first - dimensions) =>
            {
                let reporter = self.reporter.on(self.since(start));
                fail!(reporter, Invalid, "the map takes {} dimensions and {} symbols", map.dimensions, map.symbols)
            }
            _ => Ok(()),
        }
    }

    fn successor(&mut self) -> Result {
        let (label, first) = (self.name(b'^')?, self.ir.operands.count());
        if self.eat(b'(') {
            self.operands()?;
            if self.ir.operands.count() > first {
                self.expect(b':').and_then(|()| self.types_of(first))?;
            }
            self.expect(b')')?;
        }
        self.scratch.jumps.push(Jump { branch: self.ir.ops.next(), label, number: self.ir.operands.count() - first })
    }

    pub fn case_value(&mut self) -> Result {
        let negative = self.eat(b'-');
        let case = self.unsigned()? as i64;
        self.scratch.ints.push(if negative { case.wrapping_neg() } else { case })
    }

    /// Gives the operation the cases that [`Parser::case_value`] took.
    pub fn set_cases(&mut self) -> Result {
        let cases = self.ir.ints.intern(&self.scratch.ints)?;
        self.set(Key::Cases, AttrData::Ints(cases))
    }

    #[inline(never)]
    fn bool_like(&mut self, ty: Type) -> Result<Type> {
        match self.ir.ty(ty) {
            TypeData::Vector { shape, .. } => self.ir.intern_type(TypeData::Vector { shape, element: Type::I1 }),
            TypeData::Tensor { shape, .. } => self.ir.intern_type(TypeData::Tensor { shape, element: Type::I1 }),
            _ => Ok(Type::I1),
        }
    }

    /// Adds a result with the lanes of `like`. Its shape is `leading`, then that of `rest` without its first `skip` sizes.
    fn vector_result(&mut self, like: Type, leading: Option<i64>, rest: Type, skip: usize) -> Result {
        let (element, sizes) = (self.ir.element(like), &mut self.scratch.ints);
        sizes.clear();
        leading.iter().chain(self.ir.shape(rest).iter().skip(skip)).try_for_each(|&size| sizes.push(size))?;
        if !matches!(self.ir.ty(like), TypeData::Vector { .. }) || sizes.is_empty() || leading == Some(0) {
            return self.scratch.types.push(element);
        }
        let shape = self.ir.ints.intern(sizes)?;
        self.within_limits(shape, self.op.span.start as usize)?;
        let ty = self.ir.intern_type(TypeData::Vector { shape, element })?;
        self.scratch.types.push(ty)
    }

    /// Takes the part of a custom form that no directive describes, or adds results whose types take some working out.
    #[inline(never)]
    fn irregular(&mut self) -> Result {
        use OpKind::*;
        let (first, operands) = (self.op.first_operand, self.ir.operands.since(self.op.first_operand).len);
        let (left, right) = (self.operand_type(first), self.operand_type(first + 1));
        let positions = match self.get(Key::Position) {
            Some(AttrData::Ints(list)) => list.len,
            _ => 0,
        };
        match self.op.kind {
            Poison => self.skip_any(b'<'),
            Constant | IndexConstant | IndexBool => self.scratch.types.push(self.op.value_type),
            Select | Extract => {
                // The first of two types is the condition's or the result's. Older files leave the result's out.
                let (start, ty) = (self.at, self.ty()?);
                let kind = self.op.kind;
                match kind {
                    Select if self.eat(b',') => {
                        self.operand_has_type(first, ty, start).and_then(|()| self.follow("Z +"))
                    }
                    Select => {
                        self.operand_has_type(first, Type::I1, start)?;
                        self.operand_has_type(first + 1, ty, start).and_then(|()| self.scratch.types.push(ty))
                    }
                    _ if self.eat_word("from") => self.type_of(first).and_then(|_| self.scratch.types.push(ty)),
                    _ => self
                        .operand_has_type(first, ty, start)
                        .and_then(|()| self.vector_result(ty, None, ty, positions as usize)),
                }
            }
            Switch => {
                self.scratch.ints.clear();
                while self.eat(b',') && self.peek() != b']' {
                    self.case_value()?;
                    self.follow(": ^")?;
                }
                self.set_cases()
            }
            MemRefTranspose => self.bare_map().and_then(|map| self.set(Key::Map, AttrData::Map(map))),
            DistinctObjects => {
                (first..first + operands).try_for_each(|slot| self.scratch.types.push(self.operand_type(slot)))
            }
            ToElements if matches!(self.ir.ty(left), TypeData::Vector { .. }) => {
                let lanes = crate::ir::verify::count(self.ir.shape(left)) as usize;
                self.spend(lanes as u32, self.op.span)?;
                self.scratch.types.resize(self.scratch.types.len() + lanes, self.ir.element(left))
            }
            Shuffle => self.vector_result(left, Some(positions.into()), left, 1),
            OuterProduct => self.vector_result(left, self.ir.shape(left).first().copied(), right, 0),
            Contract => self.attribute(&mut Self::dictionary),
            TransferWrite if matches!(self.ir.ty(right), TypeData::Tensor { .. }) => self.scratch.types.push(right),
            // With operands for its offset and width, it had one result at first and two later.
            Rotate if operands == 1 || self.named_results() == 2 => self.scratch.types.push(Type::I1),
            Printf => {
                // Older files have no comma before the first argument.
                let on_this_line = !self.source.get(self.behind..self.at).unwrap_or_default().contains(&b'\n');
                if self.eat(b',') || on_this_line { self.operands() } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }
}

/// What is left of the optional part that `format` is inside.
fn group_length(format: &str) -> usize {
    let (mut depth, mut previous) = (1u32, 0);
    let is_inside = |byte: &u8| {
        match byte {
            b'<' => depth += 1,
            b'>' if previous != b'-' => depth -= 1,
            _ => {}
        }
        previous = *byte;
        depth > 0
    };
    format.bytes().take_while(is_inside).count()
}
