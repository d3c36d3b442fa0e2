//! An operation's attributes: the ones that matter are read into one form, and the others stepped over.

use super::Parser;
use super::spelling::words;
use crate::FastMath;
use crate::base::{List, Result, fail, utf8};
use crate::ir::{AttrData, DYNAMIC, Form, Key, NamedAttr, OpKind, Symbol, Type};

/// How an attribute is written, and where it goes.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Value,
    Number(Key),
    Ints(Key),
    /// One of these words, which are in the order of their numbers.
    Enum(Key, &'static str),
    FastMath,
    Overflow,
    Combiner,
    Flag(Key),
    Map(Key),
    IndexingMaps,
    Groups,
    Symbol,
    Format,
    // These are checked and then dropped.
    Segments,
    CaseSegments,
    Iterators,
}

/// What the attribute with this name means to an operation, if anything.
pub(super) fn field(kind: OpKind, name: &str) -> Option<Field> {
    use {Field as F, OpKind::*};
    Some(match (kind, name) {
        (Constant | IndexConstant | IndexBool | ComplexConstant, "value") => F::Value,
        (CmpI, "predicate") | (IndexCmp, "pred") => F::Enum(Key::Predicate, "eq ne slt sle sgt sge ult ule ugt uge"),
        (CmpF, "predicate") => {
            F::Enum(Key::Predicate, "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
        }
        (_, "fastmath") => F::FastMath,
        (AddI | SubI | MulI | ShLI | TruncI, "overflowFlags") => F::Overflow,
        (TruncF | ScalingTruncF, "roundingmode") => {
            F::Enum(Key::Rounding, "to_nearest_even downward upward toward_zero to_nearest_away")
        }
        (_, "dimension") if kind.row().form == Form::Axis => F::Enum(Key::Dimension, "x y z"),
        (Scan, "reduction_dim") => F::Number(Key::Dimension),
        (AllReduce | SubgroupReduce, "uniform") => F::Flag(Key::Uniform),
        (Scan, "inclusive") => F::Flag(Key::Inclusive),
        (AtomicRmw | Reduction | MultiReduction | Scan | OuterProduct | Contract, "kind") => F::Combiner,
        (AllReduce | SubgroupReduce, "op") | (MatrixElementwise, "opType") => F::Combiner,
        (Alloc | Alloca | Load | Store | AssumeAlignment | VectorLoad | VectorStore, "alignment")
        | (MaskedLoad | MaskedStore | Gather | Scatter | ExpandLoad | CompressStore, "alignment") => {
            F::Number(Key::Alignment)
        }
        (SubView | ReinterpretCast, "static_offsets") | (ExtractSlice | InsertSlice, "offsets") => {
            F::Ints(Key::Offsets)
        }
        (SubView | ReinterpretCast, "static_strides") | (ExtractSlice | InsertSlice, "strides") => {
            F::Ints(Key::Strides)
        }
        (SubView | ReinterpretCast, "static_sizes")
        | (ExtractSlice, "sizes")
        | (ExpandShape, "static_output_shape")
        | (ConstantMask, "mask_dim_sizes")
        | (Linearize | Delinearize, "static_basis") => F::Ints(Key::Sizes),
        (Extract | Insert, "static_position" | "position")
        | (Shuffle, "mask")
        | (Transpose, "permutation")
        | (MultiReduction, "reduction_dims") => F::Ints(Key::Position),
        (CollapseShape | ExpandShape, "reassociation") => F::Groups,
        (AffineApply | AffineMin | AffineMax | AffineLoad | AffineStore, "map")
        | (AffineVectorLoad | AffineVectorStore | AffinePrefetch, "map")
        | (AffineIf, "condition")
        | (AffineFor, "lowerBoundMap" | "lower_bound")
        | (MemRefTranspose, "permutation")
        | (TransferRead | TransferWrite, "permutation_map") => F::Map(Key::Map),
        (AffineFor, "upperBoundMap" | "upper_bound") => F::Map(Key::UpperBound),
        (AffineFor, "step") => F::Number(Key::Step),
        (For, "unsignedCmp") => F::Flag(Key::Unsigned),
        (IndexSwitch, "cases") | (Switch, "case_values") => F::Ints(Key::Cases),
        (Switch, "case_operand_segments") => F::CaseSegments,
        (_, "operandSegmentSizes" | "operand_segment_sizes") => F::Segments,
        (Call, "callee") | (GetGlobal, "name") => F::Symbol,
        (TransferRead | TransferWrite, "in_bounds") => F::Ints(Key::InBounds),
        (Contract, "indexing_maps") => F::IndexingMaps,
        (Contract, "iterator_types") => F::Iterators,
        (SubgroupReduce, "cluster_size") | (Rotate, "width") => F::Number(Key::ClusterSize),
        (SubgroupReduce, "cluster_stride") | (Rotate, "offset") => F::Number(Key::ClusterStride),
        (GpuShuffle, "mode") => F::Enum(Key::Mode, "xor down up idx"),
        (SubgroupBroadcast, "broadcast_type") => F::Enum(Key::Mode, "first_active_lane specific_lane"),
        (Printf, "format") => F::Format,
        (MatrixLoad | MatrixStore, "leadDimension") => F::Number(Key::LeadDimension),
        (MatrixLoad | MatrixStore, "transpose") | (MatrixCompute, "a_transpose" | "b_transpose") => {
            F::Flag(Key::Transpose)
        }
        _ => return None,
    })
}

/// The names of a way to combine two elements, and the operation for integers and for floats. `Poison` is none.
pub(super) type Combining = (&'static str, OpKind, OpKind);

/// Those that reduce come first.
const COMBININGS: &[Combining] = {
    use OpKind::*;
    &[
        ("add", AddI, AddF),
        ("mul", MulI, MulF),
        ("addi", AddI, Poison),
        ("muli", MulI, Poison),
        ("addf", Poison, AddF),
        ("mulf", Poison, MulF),
        ("and andi", AndI, Poison),
        ("or ori", OrI, Poison),
        ("xor xori", XOrI, Poison),
        ("minui minu", MinUI, Poison),
        ("maxui maxu", MaxUI, Poison),
        ("minsi mins", MinSI, Poison),
        ("maxsi maxs", MaxSI, Poison),
        ("min", MinSI, MinNumF),
        ("max", MaxSI, MaxNumF),
        ("minnumf", Poison, MinNumF),
        ("maxnumf", Poison, MaxNumF),
        ("minimumf minf", Poison, MinimumF),
        ("maximumf maxf", Poison, MaximumF),
        ("subf", Poison, SubF),
        ("divf", Poison, DivF),
        ("negatef", Poison, NegF),
        ("extf", Poison, ExtF),
        ("subi negates", SubI, Poison),
        ("divs", DivSI, Poison),
        ("divu", DivUI, Poison),
    ]
};
const REDUCING: usize = 19;

pub(super) const ASSIGN: Combining = ("assign", OpKind::Poison, OpKind::Poison);
const ATOMIC_KINDS: &str =
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori";

impl<'p> Parser<'p> {
    /// Takes `name = value` entries in these brackets. `read` gets each name, and says whether it took the value.
    ///
    /// A unit attribute has no value, so the cursor is then at what ends the entry.
    pub fn entries(&mut self, open: u8, read: &mut dyn FnMut(&mut Self, &str) -> Result<bool>) -> Result {
        self.list(open, &mut |p| {
            let name = p.word_or_string("the name of an attribute")?;
            let has_value = p.eat(b'=');
            if !read(p, utf8(name))? && has_value {
                p.skip_attribute()?;
            }
            Ok(())
        })
    }

    pub fn skip_attribute(&mut self) -> Result {
        match self.peek() {
            b'(' => return self.skip_type(),
            b'@' => return self.symbol().map(drop),
            b'-' | b'0'..=b'9' => {
                self.eat(b'-');
                let len = super::decimal::parse(self.rest()).map_or(self.token().len() as usize, |(_, len)| len);
                self.take(len);
            }
            b'[' | b'{' => return self.skip(),
            b'"' => self.skip()?,
            b'#' | b'!' | b'a'..=b'z' => {
                let word = utf8(self.peek_word());
                self.skip()?;
                match word {
                    "loc" => self.skip_bracket(b'(')?,
                    "distinct" => self.skip_bracket(b'[')?,
                    _ => {}
                }
                self.skip_any(b'<')?;
            }
            _ => return Err(self.expected(&"an attribute")),
        }
        self.skip_annotation()
    }

    /// Takes the operation's dictionary of attributes, if one comes next.
    #[inline]
    pub fn dictionary(&mut self) -> Result {
        if self.peek() == b'{' { self.entries(b'{', &mut Self::entry) } else { Ok(()) }
    }

    /// Takes the value of the operation's attribute with this name, if it means anything.
    pub fn entry(&mut self, name: &str) -> Result<bool> {
        let Some(field) = field(self.op.kind, name) else { return Ok(false) };
        self.attribute(&mut |p| p.field(field, false)).map(|()| true)
    }

    /// Takes the value of one of the operation's attributes. In a `custom` form, a list may hold operands.
    pub fn field(&mut self, field: Field, custom: bool) -> Result {
        let (key, data) = match field {
            Field::Value => (Key::Value, self.value()?),
            Field::Number(key) => (key, AttrData::Number(self.annotated_integer(custom)? as u64)),
            Field::Ints(key) => (key, AttrData::Ints(self.ints(custom)?)),
            Field::Enum(key, names) => (key, AttrData::Number(self.enumerant(names)?.into())),
            Field::FastMath => (Key::FastMath, self.flags(&|name| FastMath::from_name(name).map(FastMath::bits))?),
            Field::Overflow => (
                Key::Overflow,
                self.flags(&|name| words("none nsw nuw").position(|word| word == name).map(|bit| bit as u32))?,
            ),
            Field::Flag(_) if self.eat_word("false") => return Ok(()),
            Field::Flag(key) => {
                let _ = self.eat_word("true") || self.eat_word("unit");
                (key, AttrData::Unit)
            }
            Field::Map(key) => (key, AttrData::Map(self.map_attribute(self.op.kind == OpKind::AffineIf)?)),
            Field::IndexingMaps => (Key::IndexingMaps, self.indexing_maps()?),
            Field::Groups => (Key::Groups, AttrData::Ints(self.groups()?)),
            Field::Symbol => (Key::Symbol, AttrData::Symbol(self.symbol()?)),
            Field::Format => (Key::Format, AttrData::String(self.string()?)),
            Field::Combiner => return self.combining().map(|combining| self.op.combining = Some(combining)),
            Field::Segments => return self.ints(false).map(|sizes| self.op.segments = sizes),
            Field::CaseSegments => return self.ints(false).map(|sizes| self.op.case_segments = sizes),
            Field::Iterators => {
                self.scratch.ints.clear();
                self.list(b'[', &mut |p| {
                    p.attribute(&mut |p| p.enumerant("parallel reduction").and_then(|n| p.scratch.ints.push(n.into())))
                })?;
                return self.ir.ints.intern(&self.scratch.ints).map(|iterators| self.op.iterators = Some(iterators));
            }
        };
        self.set(key, data)
    }

    /// Gives the operation an attribute, unless that is a default which may be left out.
    pub fn set(&mut self, key: Key, data: AttrData) -> Result {
        let is_default = match (key, data) {
            (Key::FastMath | Key::Overflow, AttrData::Number(0)) => true,
            (Key::ClusterStride, AttrData::Number(1)) => self.op.kind == OpKind::SubgroupReduce,
            (Key::InBounds, AttrData::Ints(flags)) => self.ir.ints.list(flags).iter().all(|&flag| flag == 0),
            (Key::Cases, AttrData::Ints(cases)) => cases.len == 0,
            (Key::Alignment, AttrData::Number(bytes)) if !bytes.is_power_of_two() => {
                return fail!(
                    self.reporter.on(self.op.span),
                    Invalid,
                    "an alignment must be a power of two, not {}",
                    bytes as i64
                );
            }
            _ => false,
        };
        let attr = NamedAttr { key, value: self.ir.intern_attr(data)? };
        match self.scratch.attrs.iter_mut().skip(self.op.first_attr as usize).find(|attr| attr.key == key) {
            Some(earlier) => *earlier = attr,
            None if is_default => {}
            None => self.scratch.attrs.push(attr)?,
        }
        Ok(())
    }

    /// An attribute that the operation has been given.
    pub fn get(&self, key: Key) -> Option<AttrData> {
        let mut attrs = self.scratch.attrs.iter().skip(self.op.first_attr as usize);
        attrs.find(|attr| attr.key == key).map(|attr| self.ir.attr(attr.value))
    }

    #[inline]
    pub fn value(&mut self) -> Result<AttrData> {
        let data;
        (data, self.op.value_type) = match (self.op.kind, self.peek()) {
            (OpKind::ComplexConstant, _) => self.complex_number()?,
            (OpKind::Constant, b'd' | b's') => self.elements(None)?,
            (kind, _) => {
                let (bits, ty) = self.number(if kind == OpKind::IndexConstant { Type::INDEX } else { Type::I64 })?;
                (AttrData::Number(bits), ty)
            }
        };
        Ok(data)
    }

    fn annotated_integer(&mut self, custom: bool) -> Result<i64> {
        let integer = self.integer()?;
        if custom { Ok(integer) } else { self.skip_annotation().map(|()| integer) }
    }

    /// Takes `[…]`, `array<i64: …>` or `dense<…> : type`. A `custom` list may be in parentheses and hold operands.
    pub fn ints(&mut self, custom: bool) -> Result<List<i64>> {
        self.scratch.ints.clear();
        let mut item = |p: &mut Self| {
            let value = match p.peek() {
                b'%' if custom => p.operand().map(|()| DYNAMIC)?,
                b'-' if !custom && p.eat_word("-9223372036854775808") => DYNAMIC,
                b't' | b'f' => p.enumerant("false true")?.into(),
                _ => p.integer()?,
            };
            p.skip_annotation()?;
            p.scratch.ints.push(value)
        };
        if !custom && self.eat_word("array") {
            self.expect(b'<')?;
            self.word();
            while self.eat(if self.scratch.ints.is_empty() { b':' } else { b',' }) {
                item(self)?;
            }
            self.expect(b'>')?;
        } else if !custom && self.peek() == b'd' {
            self.dense_ints()?;
        } else {
            self.list(if custom && self.peek() == b'(' { b'(' } else { b'[' }, &mut item)?;
        }
        self.ir.ints.intern(&self.scratch.ints)
    }

    /// Takes `[[0, 1], [2]]`, and gives the lengths of its groups.
    fn groups(&mut self) -> Result<List<i64>> {
        let mut next = 0;
        self.scratch.ints.clear();
        self.list(b'[', &mut |p| {
            let first = next;
            p.list(b'[', &mut |p| {
                let start = p.at;
                if p.annotated_integer(false)? != next {
                    return fail!(p.reporter.on(p.since(start)), Invalid, "expected dimension {} next", next);
                }
                next += 1;
                Ok(())
            })?;
            p.scratch.ints.push(next - first)
        })?;
        self.ir.ints.intern(&self.scratch.ints)
    }

    fn indexing_maps(&mut self) -> Result<AttrData> {
        let mut maps = heapless::Vec::<_, 4>::new();
        self.list(b'[', &mut |p| {
            let map = p.map_attribute(false)?;
            let _ = maps.push(p.ir.intern_attr(AttrData::Map(map))?);
            Ok(())
        })?;
        self.ir.attr_lists.intern(&maps).map(AttrData::Array)
    }

    /// Takes `@name` or `@scope::@name`. Of a longer path, the last two names are kept.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let mut symbol = Symbol { scope: None, name: self.symbol_name()? };
        while self.eat_word("::") {
            symbol = Symbol { scope: Some(symbol.name), name: self.symbol_name()? };
        }
        Ok(symbol)
    }

    /// Takes what comes before the word in `#dialect.name<word>`, `#dialect<name word>` or `<word>`, if anything does.
    fn open_enum(&mut self) -> Result<bool> {
        if self.peek() != b'#' {
            return Ok(self.eat(b'<'));
        }
        let name = self.name(b'#')?;
        self.expect(b'<')?;
        if !self.text(name.span).contains(&b'.') {
            self.word();
        }
        Ok(true)
    }

    /// Takes an enumerant however it is wrapped, or the number of one of `names`, and gives what `find` makes of it.
    fn keyword(&mut self, names: &str, find: &dyn Fn(&[u8]) -> Option<u32>) -> Result<u32> {
        let is_wrapped = self.open_enum()?;
        let start = self.at;
        let word = match self.peek() {
            b'0'..=b'9' => words(names).nth(self.annotated_integer(false)? as usize).unwrap_or_default(),
            _ => self.word_or_string("a keyword")?,
        };
        let Some(found) = find(word) else {
            self.seek(start);
            return Err(self.expected(&crate::base::Sentence("one of `{}`", &[&names])));
        };
        if is_wrapped { self.expect(b'>').map(|()| found) } else { Ok(found) }
    }

    pub fn enumerant(&mut self, names: &str) -> Result<u32> {
        self.keyword(names, &|word| words(names).position(|name| name == word).map(|n| n as u32))
    }

    fn combining(&mut self) -> Result<&'static Combining> {
        let (names, known) = match self.op.kind {
            OpKind::AtomicRmw => (ATOMIC_KINDS, REDUCING),
            OpKind::MatrixElementwise => {
                ("addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf", COMBININGS.len())
            }
            _ => ("add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf", REDUCING),
        };
        let found = self.keyword(names, &|word| {
            let row = COMBININGS.iter().take(known).position(|row| words(row.0).any(|name| name == word));
            row.or(words(names).any(|name| name == word).then_some(COMBININGS.len())).map(|row| row as u32)
        })?;
        Ok(COMBININGS.get(found as usize).unwrap_or(&ASSIGN))
    }

    fn flags(&mut self, bit: &dyn Fn(&[u8]) -> Option<u32>) -> Result<AttrData> {
        let mut bits = 0;
        if self.peek() == b'#' {
            self.skip()?;
        }
        self.list(b'<', &mut |p| {
            bits |= bit(p.peek_word()).ok_or_else(|| p.expected(&"a flag"))?;
            p.skip()
        })?;
        Ok(AttrData::Number(bits.into()))
    }
}
