//! Operations that work lane by lane, and those of the `gpu` dialect.

use super::*;
use spirv::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};

impl Domain {
    /// Whether `ty` is one of the domain's scalars.
    #[inline]
    pub(super) fn has(self, ty: Type) -> bool {
        matches!(
            (self, ty.scalar()),
            (Self::Int, Some(Scalar::Int(_, Sign::Signless)))
                | (Self::Int | Self::Index, Some(Scalar::Index))
                | (Self::Float, Some(Scalar::Float(_)))
                | (Self::Any, Some(_))
        )
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn elementwise(&self, form: Form) -> Result {
        let (operands, results) = match form {
            Form::Same(operands) | Form::Bare(operands) | Form::Test(operands) => (operands, 1),
            Form::Pair(operands) => (operands, 2),
            Form::Compare => (2, 1),
            _ => (1, 1),
        };
        self.counts("operand", self.operand_count(), operands.into())?;
        self.counts("result", self.op.result_count.into(), results)?;
        let (ty, result) = (self.operand(0), self.op.first_result);
        self.ir.operands(self.op).iter().try_for_each(|&operand| self.has_type(operand, ty))?;
        if let Form::Cast(domain) = form {
            return self.cast(domain);
        }
        self.in_domain(self.value(0), self.op.kind.row().domain)?;
        match form {
            Form::Test(_) | Form::Compare => self.bool_like(result, ty),
            Form::Part => self.has_type(result, self.element(ty)),
            _ => self.op.results().iter().try_for_each(|result| self.has_type(result, ty)),
        }
    }

    /// The type of each lane of a vector or tensor. Any other type is its own lane.
    pub(super) fn lane(&self, ty: Type) -> Type {
        match self.ty(ty) {
            TypeData::Vector { element, .. } | TypeData::Tensor { element, .. } => element,
            _ => ty,
        }
    }

    #[cfg_attr(not(small), inline(always))]
    pub(super) fn in_domain(&self, value: Value, domain: Domain) -> Result {
        let ty = self.type_of(value);
        let expected = match domain {
            Domain::Index => return self.has_type(value, Type::INDEX),
            _ if domain.has(self.lane(ty)) => return Ok(()),
            Domain::Complex if self.is_complex(ty) => return Ok(()),
            Domain::Int => "signless integers",
            Domain::Float => "floats",
            Domain::Complex => "a complex number of floats",
            Domain::Any => "integers or floats",
        };
        Err(self.mismatch(value, &expected))
    }

    fn is_complex(&self, ty: Type) -> bool {
        matches!(self.ty(ty), TypeData::Complex(part) if matches!(part.scalar(), Some(Scalar::Float(_))))
    }

    /// Checks that a value is a scalar, vector or tensor as `ty` is, with the same shape.
    fn same_container(&self, value: Value, ty: Type) -> Result {
        let container = |ty| match self.ty(ty) {
            TypeData::Vector { shape, .. } => Some((true, shape)),
            TypeData::Tensor { shape, .. } => Some((false, shape)),
            _ => None,
        };
        if container(self.type_of(value)) == container(ty) {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("the shape of `{}`", &[&self.ir.spell(ty)])))
    }

    fn bool_like(&self, value: Value, ty: Type) -> Result {
        if self.lane(self.type_of(value)) != Type::I1 {
            return Err(self.mismatch(value, &"`i1` lanes"));
        }
        self.same_container(value, ty)
    }

    fn cast(&self, domain: Domain) -> Result {
        use OpKind::*;
        let (from, to) = (self.lane(self.operand(0)), self.lane(self.result(0)));
        let indices = u32::from(from == Type::INDEX) + u32::from(to == Type::INDEX);
        if matches!(self.op.kind, IndexCastS | IndexCastU) {
            let is_integer = |ty: Type| matches!(ty.scalar(), Some(Scalar::Int(..)));
            let fits = indices == 1 && (is_integer(self.operand(0)) || is_integer(self.result(0)));
            self.require(fits, "converts between an integer and `index`")?;
            return self.same_container(self.op.first_result, self.operand(0));
        }
        self.in_domain(self.value(0), self.op.kind.row().domain)?;
        self.in_domain(self.op.first_result, domain)?;
        self.same_container(self.op.first_result, self.operand(0))?;
        let (holds, rule) = match self.op.kind {
            IndexCast | IndexCastUI => (indices == 1, "converts between an integer and `index`"),
            _ if indices > 0 => (false, "cannot convert `index`\nuse `arith.index_cast`"),
            ExtUI | ExtSI | ExtF | ScalingExtF => (bits(to) > bits(from), "must give a wider type"),
            TruncI | TruncF | ScalingTruncF => (bits(to) < bits(from), "must give a narrower type"),
            Bitcast => (bits(to) == bits(from), "must keep the width"),
            _ => (true, ""),
        };
        self.require(holds, rule)
    }

    /// The rules of elementwise and `gpu` operations that have a form of their own.
    pub(super) fn scalar_rules(&self) -> Result {
        use OpKind::*;
        let (first, second, result) = (self.operand(0), self.operand(1), self.result(0));
        let number = |key| self.ir.number(self.op, key);
        match self.op.kind {
            AddUIExtended => self
                .in_domain(self.value(0), Domain::Int)
                .and_then(|()| self.bool_like(self.op.results().nth(1), first)),
            Select if first != Type::I1 => self.bool_like(self.value(0), result),
            ScalingExtF | ScalingTruncF => {
                self.cast(Domain::Float)?;
                self.in_domain(self.value(1), Domain::Float)?;
                self.same_container(self.value(1), first)
            }
            FPowI | ComplexPowI => {
                self.in_domain(self.value(0), self.op.kind.row().domain)?;
                self.in_domain(self.value(1), Domain::Int)?;
                self.same_container(self.value(1), first)
            }
            ClampF => self.in_domain(self.value(0), Domain::Float),
            ComplexCreate => {
                self.in_domain(self.op.first_result, Domain::Complex)?;
                self.has_type(self.value(0), self.element(result))
            }
            ComplexBitcast => {
                let is_number = |ty| ty != Type::INDEX && bits(ty) > 0;
                let packs = |complex, number| matches!(self.ty(complex), TypeData::Complex(part) if is_number(number) && bits(part) * 2 == bits(number));
                let fits = packs(first, result) || packs(result, first) || first == result && self.is_complex(first);
                self.require(fits, "converts between a complex number and a scalar of its width")
            }

            Printf => self.require(self.operands_from(0).all(|ty| ty.scalar().is_some()), "prints only scalars"),
            GpuShuffle | SubgroupBroadcast | SubgroupReduce | Rotate => {
                self.require(!matches!(self.ty(first), TypeData::Tensor { .. }), "cannot take a tensor")?;
                self.in_domain(self.value(0), Domain::Any)?;
                let (size, stride) = (number(Key::ClusterSize), number(Key::ClusterStride));
                let is_power = |number: u64| number.is_power_of_two() && number < 1 << 31;
                let (holds, rule) = match self.op.kind {
                    SubgroupBroadcast => (
                        number(Key::Mode) == Some(self.operand_count() as u64 - 1),
                        "takes a lane exactly when it is `specific_lane`",
                    ),
                    SubgroupReduce => (
                        size.is_none_or(is_power) && stride.is_none_or(|stride| is_power(stride) && size.is_some()),
                        "needs a cluster whose size and stride are powers of two",
                    ),
                    Rotate if self.operand_count() == 3 => (size.is_none() && stride.is_none(), "has its offset twice"),
                    Rotate => (
                        second == Type::NONE && size.is_some_and(is_power) && stride.is_some() && stride < size,
                        "needs a width that is a power of two, and an offset below it",
                    ),
                    _ => (true, ""),
                };
                self.require(holds, rule)
            }
            MatrixCompute => {
                let matrix = |n| match self.ty(self.operand(n)) {
                    TypeData::Matrix { rows, columns, role, .. } => Some((role, rows, columns)),
                    _ => None,
                };
                let fits = matches!(
                    (matrix(0), matrix(1), matrix(2)),
                    (Some((MatrixAKHR, m, k)), Some((MatrixBKHR, b_rows, n)), Some((MatrixAccumulatorKHR, c_rows, c_columns)))
                        if (k, m, n) == (b_rows, c_rows, c_columns)
                );
                self.require(fits, "needs an `AOp` of M x K, a `BOp` of K x N and a `COp` of M x N")
            }
            MatrixConstant => self.has_type(self.value(0), self.element(result)),
            MatrixExtract => self.result_is(0, self.element(first)),
            MatrixInsert => {
                self.require(matches!(self.ty(result), TypeData::Matrix { .. }), "inserts into a matrix")?;
                self.has_type(self.value(0), self.element(result))
            }
            MatrixElementwise => {
                let combiner = self.ir.combiner(self.op).unwrap_or_default();
                let is_unary = matches!(combiner, NegF | ExtF) || combiner == SubI && second == Type::NONE;
                self.counts("operand", self.operand_count(), if is_unary { 1 } else { 2 })?;
                let (TypeData::Matrix { element, .. }, TypeData::Matrix { rows, columns, role, .. }) =
                    (self.ty(first), self.ty(result))
                else {
                    return Ok(());
                };
                let alike = self.ty(first) == TypeData::Matrix { rows, columns, role, element };
                let widens =
                    matches!(element.scalar(), Some(Scalar::Float(_))) && bits(element) < bits(self.element(result));
                let fits =
                    if combiner == ExtF { alike && widens } else { self.operands_from(0).all(|ty| ty == result) };
                self.require(fits, "needs matrices of one type")
            }
            _ => Ok(()),
        }
    }
}
