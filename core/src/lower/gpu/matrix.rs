//! Arithmetic on cooperative matrices.

use super::layer::Gpu;
use crate::base::{OrInternal, Result, fail};
use crate::convert::Element;
use crate::ir::ops::{self, MmaElementwiseOp, OpView};
use crate::ir::{FloatKind, Op, Scalar, Sign, Type, TypeData, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::reflect::{MatrixShape, TypeName};
use crate::spv::{Kind, Ty, TyData, Val, last_if};
use crate::target::Capability;
use spirv::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
use spirv::{CooperativeMatrixOperands, Op as Spv};

/// More kinds of matrix than any device lists. The bound keeps the search for repeats short.
const MAX_SHAPES: u32 = 256;

lowers! { Gpu:
    MatrixConstant => Gpu::matrix_constant,
    MatrixExtract => Gpu::matrix_extract,
    MatrixInsert => Gpu::matrix_insert,
    MatrixCompute => Gpu::matrix_compute,
    MatrixElementwise => Gpu::matrix_elementwise,
}

impl<'a> Gpu<'a> {
    fn matrix_constant(&self, op: ops::MatrixConstant) -> Result {
        self.use_matrices(op.operation())?;
        let (ty, element) = (self.matrix_type(self.ir.type_of(op.res()))?, self.as_element_of(op.res(), op.value())?);
        self.values.define_word(op.res(), self.b.op(Spv::CompositeConstruct, ty, &[element]))
    }

    fn matrix_extract(&self, op: ops::MatrixExtract) -> Result {
        self.use_matrices(op.operation())?;
        let (element, position) =
            (self.element_type(self.ir.type_of(op.matrix()))?, self.owned_position(op.indices())?);
        let bits = self.b.pure(Spv::CompositeExtract, element, &[self.values.word(op.matrix())?.id.0, position]);
        let bits = if element.kind() == Kind::BFloat { bits.convert(Spv::FConvert, Ty::F32) } else { bits };
        self.values.define(op.res(), Num::new(self.values.shape_of(op.res())?.repr, bits))
    }

    fn matrix_insert(&self, op: ops::MatrixInsert) -> Result {
        self.use_matrices(op.operation())?;
        let (element, matrix) = (self.as_element_of(op.res(), op.value())?, self.values.word(op.matrix())?);
        let operands = [element.id.0, matrix.id.0, self.owned_position(op.indices())?];
        self.values.define_word(
            op.res(),
            self.b.pure(Spv::CompositeInsert, self.matrix_type(self.ir.type_of(op.res()))?, &operands),
        )
    }

    /// `a_transpose` and `b_transpose` only repeat how an operand was loaded, which its value already reflects.
    fn matrix_compute(&self, op: ops::MatrixCompute) -> Result {
        use CooperativeMatrixOperands as Flags;
        self.require_matrices(op.operation())?;
        let (matrices, mut shape, mut signed) =
            ([op.op_a(), op.op_b(), op.op_c()], MatrixShape::default(), Flags::empty());
        let flags = [
            Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_C_SIGNED_COMPONENTS_KHR | Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        for ((&matrix, &sign), &flag) in matrices.iter().zip(&self.product_signs(matrices)).zip(&flags) {
            self.describe(&mut shape, matrix, sign.unwrap_or(Sign::Signless))?;
            signed.set(flag, sign == Some(Sign::Signed));
        }
        self.reflect_shape(&shape)?;
        let id = |matrix| self.values.word(matrix).map(|word| word.id.0);
        let (operands, ty) = (
            [id(op.op_a())?, id(op.op_b())?, id(op.op_c())?, signed.bits()],
            self.matrix_type(self.ir.type_of(op.res()))?,
        );
        self.values.define_word(
            op.res(),
            self.b.read(Spv::CooperativeMatrixMulAddKHR, ty, last_if(!signed.is_empty(), &operands)),
        )
    }

    /// How a product reads A, B and C, where they are integers.
    ///
    /// The sign of C changes no bit of the result, and devices list unsigned factors with an unsigned sum.
    fn product_signs(&self, matrices: [Value; 3]) -> [Option<Sign>; 3] {
        let [a, b, c] = matrices.map(|matrix| match self.ir.element(self.ir.type_of(matrix)).scalar() {
            Some(Scalar::Int(_, Sign::Unsigned)) => Some(Sign::Unsigned),
            Some(Scalar::Int(..)) => Some(Sign::Signed),
            _ => None,
        });
        [a, b, if [a, b] == [Some(Sign::Unsigned); 2] { c.and(a) } else { c }]
    }

    fn matrix_elementwise(&self, op: ops::MatrixElementwise) -> Result {
        use MmaElementwiseOp::*;
        self.use_matrices(op.operation())?;
        let (kind, ty) = (op.op_type(), self.ir.type_of(op.res()));
        let instruction = match kind {
            AddF => Some(Spv::FAdd),
            SubF => Some(Spv::FSub),
            MulF => Some(Spv::FMul),
            DivF => Some(Spv::FDiv),
            NegateF => Some(Spv::FNegate),
            AddI => Some(Spv::IAdd),
            SubI => Some(Spv::ISub),
            NegateS => Some(Spv::SNegate),
            MulI => Some(Spv::IMul),
            DivS => Some(Spv::SDiv),
            DivU => Some(Spv::UDiv),
            ExtF => Some(Spv::FConvert),
            MaxF | MinF => None,
        };
        let has_arithmetic = self.element_type(ty)?.kind() != Kind::BFloat;
        let Some(instruction) = instruction.filter(|_| has_arithmetic) else {
            return fail!(
                self.reporter,
                Unsupported,
                "these cooperative matrices have nothing like {}",
                kind.scalar_op().name()
            );
        };
        let ids = self.values.flatten(op.args())?;
        let operands = [0, ids.len - 1].map(|n| self.values.val(ids, n).id.0);
        self.values
            .define_word(op.res(), self.b.pure(instruction, self.matrix_type(ty)?, last_if(ids.len > 1, &operands)))
    }

    fn require_matrices(&self, op: &Op) -> Result {
        let capabilities = [Capability::CooperativeMatrixKHR, Capability::VulkanMemoryModel];
        capabilities
            .into_iter()
            .try_for_each(|capability| self.values.types.require_capability(op.kind.name(), capability))
    }

    /// Only a device can say which matrices it has, so reflection lists an operation's for the host to check.
    pub(super) fn use_matrices(&self, op: &Op) -> Result {
        self.require_matrices(op)?;
        let reflect = |value| {
            let TypeData::Matrix { .. } = self.ir.ty(self.ir.type_of(value)) else { return Ok(()) };
            let mut shape = MatrixShape::default();
            self.describe(&mut shape, value, Sign::Signless).and_then(|()| self.reflect_shape(&shape))
        };
        self.ir.operands(op).iter().copied().try_for_each(reflect)?;
        op.results().iter().try_for_each(reflect)
    }

    /// Fills in the part of a shape that one matrix decides.
    fn describe(&self, shape: &mut MatrixShape, matrix: Value, sign: Sign) -> Result {
        let TypeData::Matrix { rows, columns, role, element } = self.ir.ty(self.ir.type_of(matrix)) else {
            return Err(self.reporter.internal("an operand is not a matrix"));
        };
        let element = TypeName::new(&match element.scalar().or_internal(self.reporter)? {
            Scalar::Int(width, _) => Scalar::Int(width, sign),
            other => other,
        });
        match role {
            MatrixAKHR => (shape.m, shape.k, shape.a) = (rows, columns, element),
            MatrixBKHR => (shape.k, shape.n, shape.b) = (rows, columns, element),
            MatrixAccumulatorKHR => (shape.m, shape.n, shape.c) = (rows, columns, element),
        }
        Ok(())
    }

    fn reflect_shape(&self, shape: &MatrixShape) -> Result {
        if self.pools.matrices.borrow()?.iter().any(|known| known == shape) {
            return Ok(());
        }
        if self.pools.matrices.count() == MAX_SHAPES {
            return fail!(self.reporter, Limit, "a kernel can use at most {} kinds of cooperative matrix", MAX_SHAPES);
        }
        self.pools.matrices.push(*shape)
    }

    /// Matrices are not emulated: the target must have their elements.
    pub(super) fn element_type(&self, matrix: Type) -> Result<Ty> {
        let ty = match self.values.types.lanes(self.ir.element(matrix))?.0 {
            Element::Float(FloatKind::BF16) => {
                self.values.types.require_capability("a matrix of bf16", Capability::BFloat16CooperativeMatrixKHR)?;
                Ty::scalar(Kind::BFloat, 16)
            }
            Element::Float(kind @ (FloatKind::F16 | FloatKind::F32 | FloatKind::F64)) => Ty::float(kind.bits()),
            Element::Int(width @ (8 | 16 | 32 | 64)) => Ty::int(width),
            _ => return fail!(self.reporter, Unsupported, "SPIR-V has no {}", self.ir.spell(matrix)),
        };
        ty.capability()
            .map_or(Ok(()), |capability| self.values.types.require_capability("this matrix", capability))
            .map(|()| ty)
    }

    pub(in crate::lower) fn matrix_type(&self, matrix: Type) -> Result<Ty> {
        let element = self.element_type(matrix)?;
        let TypeData::Matrix { rows, columns, role, .. } = self.ir.ty(matrix) else {
            return Err(self.reporter.internal("not a matrix"));
        };
        Ok(self.b.intern_ty(TyData::Matrix { element, rows, columns, role }))
    }

    fn as_element_of(&self, matrix: Value, scalar: Value) -> Result<Val<'a>> {
        let (value, element) = (self.values.word(scalar)?, self.element_type(self.ir.type_of(matrix))?);
        Ok(if value.ty() == element { value } else { self.b.read(Spv::FConvert, element, &[value.id.0]) })
    }

    /// Which of the elements that an invocation owns is meant.
    fn owned_position(&self, indices: &[Value]) -> Result<u32> {
        let position = if let [only] = *indices { self.values.word(only)?.constant() } else { None };
        let cause = "an element of a cooperative matrix is named by one constant";
        position.map_or_else(|| fail!(self.reporter, Unsupported, cause), |position| Ok(position as u32))
    }
}
