//! `gpu.subgroup_mma_*` on cooperative matrices.

use crate::base::{OrInternal, Result, Sentence, fail};
use crate::convert::Element;
use crate::ir::{FloatKind, Key, Op, OpKind, Scalar, Sign, Type, TypeData, Value};
use crate::lower::memory::Place;
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::reflect::{MatrixShape, TypeName};
use crate::spv::{Kind, Ty, TyData, Val, last_if};
use crate::target::Capability;
use spirv::CooperativeMatrixUse::{MatrixAKHR, MatrixAccumulatorKHR, MatrixBKHR};
use spirv::{CooperativeMatrixLayout, CooperativeMatrixOperands, MemoryAccess, Op as Spv, StorageClass};

/// More kinds of matrix than any device lists. The bound keeps the search for repeats short.
const MAX_SHAPES: usize = 256;

impl<'a> Lowering<'a> {
    pub fn matrix(&mut self, op: &Op) -> Result {
        self.need(op.kind.name(), Capability::CooperativeMatrixKHR)?;
        self.need(op.kind.name(), Capability::VulkanMemoryModel)?;
        self.check_full_subgroups()?;
        self.reflect_matrices(op)?;
        let operand = |n| self.ids(self.operand(op, n)).map(|ids| self.val(ids, 0));
        let first = operand(0)?;
        let result = match op.kind {
            OpKind::MatrixStore | OpKind::MatrixLoad => return self.move_matrix(op),
            OpKind::MatrixExtract => {
                let (element, position) =
                    (self.element_type(self.ir.type_of(self.operand(op, 0)))?, self.owned_position(op, 1)?);
                let bits = self.b.pure(Spv::CompositeExtract, element, &[first.id.0, position]);
                let bits = if element.kind() == Kind::BFloat { bits.convert(Spv::FConvert, Ty::F32) } else { bits };
                return self.define(op.first_result, Num::new(self.shape(self.result_type(op))?.repr, bits));
            }
            OpKind::MatrixInsert => {
                let operands = [self.matrix_element(op)?.id.0, operand(1)?.id.0, self.owned_position(op, 2)?];
                self.b.pure(Spv::CompositeInsert, self.matrix_type(self.result_type(op))?, &operands)
            }
            OpKind::MatrixConstant => {
                self.b.op(Spv::CompositeConstruct, self.matrix_type(self.result_type(op))?, &[self.matrix_element(op)?])
            }
            // `a_transpose` and `b_transpose` only repeat how an operand was loaded, which its value already reflects.
            OpKind::MatrixCompute => {
                let flags = [
                    CooperativeMatrixOperands::MATRIX_A_SIGNED_COMPONENTS_KHR,
                    CooperativeMatrixOperands::MATRIX_B_SIGNED_COMPONENTS_KHR,
                    CooperativeMatrixOperands::MATRIX_C_SIGNED_COMPONENTS_KHR
                        | CooperativeMatrixOperands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
                ];
                let signed = (flags.into_iter().zip(self.product_signs(op)))
                    .filter(|&(_, sign)| sign == Some(Sign::Signed))
                    .fold(0, |all, (flag, _)| all | flag.bits());
                let operands = [first.id.0, operand(1)?.id.0, operand(2)?.id.0, signed];
                self.b.read(
                    Spv::CooperativeMatrixMulAddKHR,
                    self.matrix_type(self.result_type(op))?,
                    last_if(signed != 0, &operands),
                )
            }
            _ => self.matrix_elementwise(op)?,
        };
        self.define_word(op.first_result, result)
    }

    /// How a product reads A, B and C, where they are integers.
    ///
    /// The sign of C changes no bit of the result, and devices list unsigned factors with an unsigned sum.
    fn product_signs(&self, op: &Op) -> [Option<Sign>; 3] {
        let [a, b, c] = [0, 1, 2].map(|n| match self.ir.element(self.ir.type_of(self.operand(op, n))).scalar() {
            Some(Scalar::Int(_, Sign::Unsigned)) => Some(Sign::Unsigned),
            Some(Scalar::Int(..)) => Some(Sign::Signed),
            _ => None,
        });
        [a, b, if [a, b] == [Some(Sign::Unsigned); 2] { c.and(a) } else { c }]
    }

    /// A matrix is spread over all the lanes of a subgroup, and Vulkan fills subgroups only along x.
    ///
    /// Where the size is still open, the host has to check this when it makes the pipeline.
    fn check_full_subgroups(&self) -> Result {
        let lanes = self.findings.subgroup_size.unwrap_or(self.b.target.limits.min_subgroup_size);
        match self.workgroup_size {
            Some([x, ..]) if !self.standalone && x.checked_rem(lanes).is_some_and(|rest| rest != 0) => fail!(
                self.reporter,
                Unsupported,
                "cooperative matrices need a workgroup whose size in x is a multiple of the subgroup size, {}, but it is {}",
                lanes,
                x
            ),
            _ => Ok(()),
        }
    }

    /// Only a device can say which matrices it has, so reflection lists them for the host to check.
    fn reflect_matrices(&mut self, op: &Op) -> Result {
        if op.kind == OpKind::MatrixCompute {
            let mut product = MatrixShape::default();
            for (&matrix, sign) in self.ir.operands(op).iter().zip(self.product_signs(op)) {
                product = self.with_matrix(product, matrix, sign.unwrap_or(Sign::Signless))?;
            }
            return self.reflect_shape(product);
        }
        for value in self.ir.operands(op).iter().copied().chain(op.results().iter()) {
            if let TypeData::Matrix { .. } = self.ir.ty(self.ir.type_of(value)) {
                self.reflect_shape(self.with_matrix(MatrixShape::default(), value, Sign::Signless)?)?;
            }
        }
        Ok(())
    }

    /// Fills in the part of a shape that one matrix decides.
    fn with_matrix(&self, shape: MatrixShape, matrix: Value, sign: Sign) -> Result<MatrixShape> {
        let TypeData::Matrix { rows, columns, role, element } = self.ir.ty(self.ir.type_of(matrix)) else {
            return Err(self.reporter.internal("an operand is not a matrix"));
        };
        let element = TypeName::new(&match element.scalar().or_internal(self.reporter)? {
            Scalar::Int(width, _) => Scalar::Int(width, sign),
            other => other,
        });
        Ok(match role {
            MatrixAKHR => MatrixShape { m: rows, k: columns, a: element, ..shape },
            MatrixBKHR => MatrixShape { k: rows, n: columns, b: element, ..shape },
            MatrixAccumulatorKHR => MatrixShape { m: rows, n: columns, c: element, ..shape },
        })
    }

    fn reflect_shape(&mut self, shape: MatrixShape) -> Result {
        if self.pools.matrices.contains(&shape) {
            return Ok(());
        }
        if self.pools.matrices.len() == MAX_SHAPES {
            return fail!(self.reporter, Limit, "a kernel can use at most {} kinds of cooperative matrix", MAX_SHAPES);
        }
        self.pools.matrices.push(shape)
    }

    /// Matrices are not emulated: the target must have their elements.
    fn element_type(&self, matrix: Type) -> Result<Ty> {
        let ty = match self.types.lanes(self.ir.element(matrix))?.0 {
            Element::Float(FloatKind::BF16) => {
                self.need("a matrix of bf16", Capability::BFloat16CooperativeMatrixKHR)?;
                Ty::scalar(Kind::BFloat, 16)
            }
            Element::Float(kind @ (FloatKind::F16 | FloatKind::F32 | FloatKind::F64)) => Ty::float(kind.bits()),
            Element::Int(width @ (8 | 16 | 32 | 64)) => Ty::int(width),
            _ => return fail!(self.reporter, Unsupported, "SPIR-V has no {}", self.ir.spell(matrix)),
        };
        ty.capability().map_or(Ok(()), |capability| self.need("this matrix", capability)).map(|()| ty)
    }

    pub fn matrix_type(&self, matrix: Type) -> Result<Ty> {
        let element = self.element_type(matrix)?;
        let TypeData::Matrix { rows, columns, role, .. } = self.ir.ty(matrix) else { return Ok(Ty::VOID) };
        Ok(self.b.ty(|types| types.intern(TyData::Matrix { element, rows, columns, role })))
    }

    /// The first operand, as an element of the result.
    fn matrix_element(&self, op: &Op) -> Result<Val<'a>> {
        let (value, element) = (self.num(self.operand(op, 0))?.low(), self.element_type(self.result_type(op))?);
        Ok(if value.ty() == element { value } else { self.b.read(Spv::FConvert, element, &[value.id.0]) })
    }

    fn owned_position(&self, op: &Op, operand: usize) -> Result<u32> {
        match self.num(self.operand(op, operand))?.low().constant() {
            Some(position) if op.operands.len as usize == operand + 1 => Ok(position as u32),
            _ => fail!(self.reporter, Unsupported, "an element of a cooperative matrix is named by one constant"),
        }
    }

    fn matrix_elementwise(&self, op: &Op) -> Result<Val<'a>> {
        let (combiner, ty) = (self.ir.combiner(op).unwrap_or_default(), self.matrix_type(self.result_type(op))?);
        let instruction = match (combiner, op.operands.len) {
            _ if self.element_type(self.result_type(op))?.kind() == Kind::BFloat && combiner != OpKind::TruncF => {
                Spv::Nop
            }
            (OpKind::AddF, 2) => Spv::FAdd,
            (OpKind::SubF, 2) => Spv::FSub,
            (OpKind::MulF, 2) => Spv::FMul,
            (OpKind::DivF, 2) => Spv::FDiv,
            (OpKind::NegF, 1) => Spv::FNegate,
            (OpKind::AddI, 2) => Spv::IAdd,
            (OpKind::SubI, 2) => Spv::ISub,
            (OpKind::SubI, 1) => Spv::SNegate,
            (OpKind::MulI, 2) => Spv::IMul,
            (OpKind::DivSI, 2) => Spv::SDiv,
            (OpKind::DivUI, 2) => Spv::UDiv,
            (OpKind::ExtF | OpKind::TruncF, 1) => Spv::FConvert,
            _ => Spv::Nop,
        };
        if instruction == Spv::Nop {
            return fail!(
                self.reporter,
                Unsupported,
                "these cooperative matrices have nothing like {}",
                combiner.name()
            );
        }
        let [left, right] =
            [0, op.operands.len as usize - 1].map(|n| self.ids(self.operand(op, n)).map(|ids| self.val(ids, 0)));
        Ok(self.b.op(instruction, ty, [left?, right?].get(..op.operands.len as usize).unwrap_or_default()))
    }

    /// Vulkan wants each row, or each column, to start at a multiple of its own size or of 16 bytes.
    fn check_matrix_alignment(&self, matrix: Type, by_columns: bool, place: Place<'a>, lead: u64) -> Result {
        let TypeData::Matrix { rows, columns, .. } = self.ir.ty(matrix) else {
            return Err(self.reporter.internal("a matrix has another type"));
        };
        let line_bits = if by_columns { rows } else { columns }.saturating_mul(self.element_type(matrix)?.bits());
        let bits = line_bits.min(128);
        let scalars = bits.div_ceil(place.bits.max(1)).max(1);
        let need = Sentence("Vulkan needs it to be a multiple of {} bytes, or {} scalars", &[&(bits / 8), &scalars]);
        match place.position.divide(scalars) {
            _ if self.standalone => Ok(()),
            _ if !lead.is_multiple_of(scalars.into()) => {
                fail!(
                    self.reporter,
                    Unsupported,
                    "this matrix's `leadDimension` is not aligned: {}\npad the rows",
                    need
                )
            }
            Some((_, 0)) => Ok(()),
            Some(_) => fail!(self.reporter, Unsupported, "this matrix's address is not aligned: {}", need),
            None => fail!(
                self.reporter,
                Unsupported,
                "this matrix's address is not known to be aligned: {}\n\
                 compute its indices and offset as multiples, or take a subview there and give it `memref.assume_alignment`",
                need
            ),
        }
    }

    /// The stride counts the words of the array, which may hold several elements each.
    fn move_matrix(&mut self, op: &Op) -> Result {
        let is_store = op.kind == OpKind::MatrixStore;
        let place = self.place_of(op, is_store.into())?;
        self.check_aligned(place)?;
        let root = self.pools.roots.at(place.root);
        if !matches!(root.class, StorageClass::StorageBuffer | StorageClass::Workgroup) {
            return fail!(
                self.reporter,
                Unsupported,
                "a cooperative matrix can only lie in a buffer or in workgroup memory"
            );
        }
        let per_word = (root.word.bits() * root.word.lanes()).checked_div(place.bits).unwrap_or_default();
        let lead =
            self.ir.number(op, Key::LeadDimension).unwrap_or_default().saturating_mul(place.element_lanes.into());
        let by_columns = self.ir.attribute(op, Key::Transpose).is_some();
        let matrix = if is_store { self.ir.type_of(self.operand(op, 0)) } else { self.result_type(op) };
        self.check_matrix_alignment(matrix, by_columns, place, lead)?;
        if is_store && lead == 0 {
            return fail!(
                self.reporter,
                Unsupported,
                "a cooperative matrix cannot be stored with a `leadDimension` of 0"
            );
        }
        let (Some((word, 0)), Some(0)) = (place.position.divide(per_word), lead.checked_rem(per_word.into())) else {
            return fail!(
                self.reporter,
                Unsupported,
                "the rows of this matrix are not known to start at whole words, and {} cannot store its elements singly",
                self.b.target
            );
        };
        let layout =
            if by_columns { CooperativeMatrixLayout::ColumnMajorKHR } else { CooperativeMatrixLayout::RowMajorKHR };
        let [layout, stride] =
            [layout as u32, (lead / u64::from(per_word.max(1))) as u32].map(|word| self.b.word(word).id.0);
        let (pointer, shared) =
            (self.pointer_to(&root, self.total(word), None).id.0, MemoryAccess::NON_PRIVATE_POINTER.bits());
        if is_store {
            let matrix = self.val(self.ids(self.operand(op, 0))?, 0);
            self.b.effect(Spv::CooperativeMatrixStoreKHR, Ty::VOID, &[pointer, matrix.id.0, layout, stride, shared]);
            // It is many stores, so it counts as more than one output.
            self.note_output(&root);
            return self.note_write(place.root);
        }
        self.note_read(place.root);
        let matrix = self.b.read(
            Spv::CooperativeMatrixLoadKHR,
            self.matrix_type(self.result_type(op))?,
            &[pointer, layout, stride, shared],
        );
        self.define_word(op.first_result, matrix)
    }
}
