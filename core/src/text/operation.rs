//! One operation, from the names of its results to its place in the IR.

use super::attribute::{ASSIGN, Combining, Field, field};
use super::lexer::rough_word;
use super::names::{Binding, Jump};
use super::spelling::words;
use super::{Parser, spelling, suggest};
use crate::base::{Error, List, Result, Span, fail, utf8};
use crate::ir::{AffineStep, AttrData, BlockId, DYNAMIC, Form, Key, OpId, OpKind, Scalar, Type, verify};

/// An operation that is being read. Its parts are on the scratch stacks, from these positions on.
#[derive(Clone, Copy, Default)]
pub(super) struct Draft {
    pub kind: OpKind,
    pub is_generic: bool,
    pub span: Span,
    pub first_operand: u32,
    pub first_type: u32,
    pub first_attr: u32,
    pub first_binding: u32,
    /// The type of its `value` attribute.
    pub value_type: Type,
    pub combining: Option<&'static Combining>,
    pub segments: List<i64>,
    pub case_segments: List<i64>,
    pub iterators: Option<List<i64>>,
}

/// The attributes that an operation cannot do without.
fn required(kind: OpKind) -> &'static str {
    use OpKind::*;
    match kind {
        Constant | IndexConstant | IndexBool | ComplexConstant => "value",
        CmpI | CmpF => "predicate",
        IndexCmp => "pred",
        Scan => "kind reduction_dim",
        AtomicRmw | Reduction | MultiReduction => "kind",
        SubgroupReduce => "op",
        MatrixElementwise => "opType",
        AssumeAlignment => "alignment",
        AffineApply | AffineMin | AffineMax | AffineLoad | AffineStore => "map",
        AffineVectorLoad | AffineVectorStore | AffinePrefetch => "map",
        AffineIf => "condition",
        MemRefTranspose => "permutation",
        Call => "callee",
        GetGlobal => "name",
        Contract => "indexing_maps iterator_types",
        GpuShuffle => "mode",
        SubgroupBroadcast => "broadcast_type",
        Printf => "format",
        MatrixLoad | MatrixStore => "leadDimension",
        _ if kind.row().form == Form::Axis => "dimension",
        _ => "",
    }
}

impl Parser<'_> {
    /// Takes an operation, or all of it up to the inside of its first region.
    #[inline(never)]
    pub fn operation(&mut self) -> Result {
        let first_binding = self.scratch.bindings.count();
        if self.peek() == b'%' {
            self.result_names()?;
        }
        let (name, start, is_generic) = (rough_word(self.rest()), self.at, self.peek() == b'"');
        let (kind, span, older) = match spelling::current(name).filter(|_| self.byte(start + name.len()) != b'$') {
            Some(kind) => {
                self.advance(name.len());
                (kind, self.since(start), "")
            }
            None => self.other_name()?,
        };
        self.start(kind, span);
        (self.op.first_binding, self.op.is_generic) = (first_binding, is_generic);
        if self.op.is_generic {
            self.generic_form()
        } else if kind.row().form == Form::Custom && kind.has_regions() {
            self.region_header()
        } else {
            self.custom_form(older)?;
            self.finish_leaf()
        }
    }

    #[inline]
    pub fn start(&mut self, kind: OpKind, span: Span) {
        self.op = Draft {
            kind,
            span,
            first_operand: self.ir.operands.count(),
            first_type: self.scratch.types.count(),
            first_attr: self.scratch.attrs.count(),
            first_binding: self.scratch.bindings.count(),
            ..Draft::default()
        };
    }

    #[inline]
    fn result_names(&mut self) -> Result {
        loop {
            let name = self.name(b'%')?;
            let count = if self.eat(b':') { self.small()? } else { 1 };
            self.scratch.bindings.push(Binding { name, count })?;
            if self.eat(b'=') {
                return Ok(());
            } else if !self.eat(b',') {
                return Err(self.expected_byte(b'='));
            }
        }
    }

    /// How many results the operation's names are for.
    pub fn named_results(&self) -> u64 {
        self.scratch.bindings.iter().skip(self.op.first_binding as usize).map(|binding| u64::from(binding.count)).sum()
    }

    /// Takes a name that is in quotes, short or old.
    #[inline(never)]
    fn other_name(&mut self) -> Result<(OpKind, Span, &'static str)> {
        let span = self.token();
        let name = self.word_or_string("an operation")?;
        let (kind, older) = self.kind_of(name, span)?;
        Ok((kind, span, older))
    }

    pub fn kind_of(&self, name: &[u8], span: Span) -> Result<(OpKind, &'static str)> {
        spelling::any(name).ok_or_else(|| {
            let (reporter, help) = (self.reporter.on(span), suggest::for_operation(name, self.in_kernel));
            match help {
                suggest::Help::Meant(_) | suggest::Help::None
                    if !name.contains(&b'.') && name.len() == span.len() as usize =>
                {
                    reporter.fail(Error::Syntax, "expected an operation, found `{}`{}", &[&name, &help])
                }
                _ => reporter.fail(Error::Unsupported, "the operation `{}` is not supported{}", &[&name, &help]),
            }
        })
    }

    #[inline(never)]
    fn generic_form(&mut self) -> Result {
        self.list(b'(', &mut Self::operand)?;
        if self.peek() == b'[' && self.op.kind.is_branch() {
            self.list(b'[', &mut |p| {
                let label = p.name(b'^')?;
                p.scratch.jumps.push(Jump { branch: p.ir.ops.next(), label, number: 0 })
            })?;
        }
        if self.eat(b'<') {
            self.attribute(&mut Self::dictionary)?;
            self.expect(b'>')?;
        }
        if self.op.kind.has_regions() && self.eat(b'(') {
            return self.open_first_region();
        }
        self.generic_tail(self.ir.operands.count())?;
        self.finish_leaf()
    }

    /// Takes what follows the regions in the generic form. The operands end before the slot `end`.
    pub fn generic_tail(&mut self, end: u32) -> Result {
        self.dictionary()?;
        self.expect(b':')?;
        self.functional_type(end)?;
        let (segments, operands) = (self.ir.ints.list(self.op.segments), end - self.op.first_operand);
        let total = segments.iter().try_fold(0u32, |total, &size| total.checked_add(size.try_into().ok()?));
        if !segments.is_empty() && total != Some(operands) {
            return fail!(
                self.reporter.on(self.op.span),
                Invalid,
                "`operandSegmentSizes` must add up to the {} operands",
                operands
            );
        }
        let (branch, all) = (self.ir.ops.next(), [operands.into()]);
        let (first, rest) = match self.op.kind {
            OpKind::Branch => (all.as_slice(), [].as_slice()),
            OpKind::CondBranch => (segments.get(1..).unwrap_or_default(), [].as_slice()),
            _ => (segments.get(1..2).unwrap_or_default(), self.ir.ints.list(self.op.case_segments)),
        };
        let own = self.scratch.jumps.iter().rev().take_while(|jump| jump.branch == branch).count();
        let others = self.scratch.jumps.len() - own;
        self.scratch
            .jumps
            .iter_mut()
            .skip(others)
            .zip(first.iter().chain(rest))
            .for_each(|(jump, &size)| jump.number = size as u32);
        Ok(())
    }

    /// Appends an operation that has no regions.
    #[inline]
    pub fn finish_leaf(&mut self) -> Result {
        self.finish(OpId::NONE, BlockId::NONE)
    }

    /// Completes the operation, which has begun unless `id` is `NONE`. Names its results, and takes its location.
    pub fn finish(&mut self, mut id: OpId, blocks: BlockId) -> Result {
        let kind = self.op.kind;
        if self.op.is_generic || kind.row().form == Form::Custom {
            self.normalise()?;
        }
        let Draft { span, first_operand, first_type, first_attr, first_binding, .. } = self.op;
        let (types, attrs) = (&mut self.scratch.types, &mut self.scratch.attrs);
        let (results, own) = (
            types.get(first_type as usize..).unwrap_or_default(),
            attrs.get(first_attr as usize..).unwrap_or_default(),
        );
        let results = match id {
            OpId::NONE => {
                id = self.ir.ops.next();
                self.ir.add_leaf(kind, span, first_operand, results, own)?
            }
            _ => self.ir.end_op(id, results, own, blocks)?,
        };
        types.truncate(first_type);
        attrs.truncate(first_attr);
        self.last_op = id;
        self.bind(first_binding, results)?;
        if self.peek() == b'l' { self.skip_location() } else { Ok(()) }
    }

    /// Brings the attributes into the one form that the IR has, and refuses to go without one that is needed.
    #[inline(never)]
    fn normalise(&mut self) -> Result {
        use OpKind::*;
        let Draft { kind, span, first_operand, first_type, .. } = self.op;
        let (reporter, result) = (self.reporter.on(span), self.scratch.types.at(first_type));
        if self.scratch.types.since(first_type).len > u16::MAX.into() {
            return fail!(reporter, Limit, "more than {} results, which is the limit", u32::from(u16::MAX));
        }
        // A custom form spells out the attributes that it needs, unless it leaves them to its dictionary.
        let may_lack = self.op.is_generic || matches!(kind, Scan | Contract | MatrixLoad | MatrixStore);
        if may_lack && let Some(name) = words(required(kind)).find(|name| self.lacks(name)) {
            return fail!(reporter, Invalid, "`{}` needs the attribute `{}`", kind.name(), name);
        }
        match kind {
            Constant | IndexConstant | IndexBool | ComplexConstant if result != self.op.value_type => {
                let (result, value) = (self.ir.spell(result), self.ir.spell(self.op.value_type));
                return fail!(reporter, Invalid, "the value is of `{}`, but the result is of `{}`", value, result);
            }
            Branch | CondBranch | Switch => {
                self.set(Key::Successors, AttrData::Unit)?;
                self.extend_cases(verify::bits(self.operand_type(first_operand)))?;
            }
            Extract | Insert if self.get(Key::Position).is_none() => {
                let dynamic = self.ir.operands.since(first_operand).len > 1 + u32::from(kind == Insert);
                let position = self.ir.ints.intern(if dynamic { &[DYNAMIC] } else { &[] })?;
                self.set(Key::Position, AttrData::Ints(position))?;
            }
            ExpandShape if self.get(Key::Sizes).is_none() => {
                self.set(Key::Sizes, AttrData::Ints(self.ir.memref(result).unwrap_or_default().shape))?;
            }
            AssumeAlignment if result == Type::NONE => self.scratch.types.push(self.operand_type(first_operand))?,
            TransferRead | TransferWrite if self.get(Key::Map).is_none() => {
                let (left, right) = (self.operand_type(first_operand), self.operand_type(first_operand + 1));
                let (base, vector) = if kind == TransferRead { (left, result) } else { (right, left) };
                let [rank, lanes, inner] =
                    [base, vector, self.ir.element(base)].map(|ty| self.ir.shape(ty).len() as u32);
                let minor = rank.saturating_sub(lanes.saturating_sub(inner))..rank;
                let map = self.simple_map(rank, 0, &mut minor.map(AffineStep::Input))?;
                self.set(Key::Map, AttrData::Map(map))?;
            }
            Contract if !self.iterators_match() => {
                return fail!(
                    reporter,
                    Invalid,
                    "`iterator_types` must say `reduction` for the dimensions that the result lacks, and only those"
                );
            }
            _ => {}
        }
        let add = matches!(kind, Contract | OuterProduct).then_some(&("add", AddI, AddF));
        let Some(&(names, integer, float)) = self.op.combining.or(add).filter(|&combining| *combining != ASSIGN) else {
            return Ok(());
        };
        let element = self.ir.element(result);
        let combiner = match element.scalar() {
            Some(Scalar::Float(_)) => float,
            Some(_) => integer,
            None => Poison,
        };
        if combiner == Poison && result != Type::NONE {
            return fail!(
                reporter,
                Invalid,
                "`{}` cannot combine `{}`",
                words(names).next().unwrap_or_default(),
                self.ir.spell(element)
            );
        }
        self.set(Key::Combiner, AttrData::Number(combiner as u64))
    }

    fn lacks(&self, name: &[u8]) -> bool {
        let key = match field(self.op.kind, utf8(name)) {
            Some(Field::Combiner) => return self.op.combining.is_none(),
            Some(Field::Iterators) => return self.op.iterators.is_none(),
            Some(Field::Number(key) | Field::Enum(key, _) | Field::Map(key)) => key,
            Some(Field::Value) => Key::Value,
            Some(Field::IndexingMaps) => Key::IndexingMaps,
            Some(Field::Symbol) => Key::Symbol,
            Some(Field::Format) => Key::Format,
            _ => return false,
        };
        self.get(key).is_none()
    }

    /// Sign-extends a switch's cases from the width of its flag.
    fn extend_cases(&mut self, width: u32) -> Result {
        let (Some(AttrData::Ints(cases)), unused @ 1..64) = (self.get(Key::Cases), 64u32.wrapping_sub(width)) else {
            return Ok(());
        };
        self.scratch.ints.clear();
        self.ir.ints.list(cases).iter().try_for_each(|case| self.scratch.ints.push(case << unused >> unused))?;
        self.set_cases()
    }

    fn iterators_match(&self) -> bool {
        let Some(AttrData::Array(maps)) = self.get(Key::IndexingMaps) else { return true };
        let Some(AttrData::Map(result)) = self.ir.attr_lists.list(maps).get(2).map(|&map| self.ir.attr(map)) else {
            return true;
        };
        let (iterators, kept) =
            (self.ir.ints.list(self.op.iterators.unwrap_or_default()), self.ir.affine_steps.list(result.steps));
        iterators.iter().copied().eq((0..result.dimensions).map(|n| i64::from(!kept.contains(&AffineStep::Input(n)))))
    }
}
