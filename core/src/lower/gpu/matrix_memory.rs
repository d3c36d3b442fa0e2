//! Cooperative matrices in memory, and the rules that Vulkan has for them.

use super::findings::Misalignment;
use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::ir::ops::{self, OpView};
use crate::ir::{Type, TypeData};
use crate::lower::dispatch::lowers;
use crate::lower::memory::{Place, Subscript};
use crate::spv::Ty;
use crate::target::Workaround;
use spirv::{CooperativeMatrixLayout, MemoryAccess, Op as Spv, StorageClass};

lowers! { Gpu:
    MatrixLoad => Gpu::matrix_load,
    MatrixStore => Gpu::matrix_store,
}

const NON_PRIVATE: u32 = MemoryAccess::NON_PRIVATE_POINTER.bits();

impl<'a> Gpu<'a> {
    fn matrix_load(&self, op: ops::MatrixLoad) -> Result {
        self.use_matrices(op.operation())?;
        let (ty, place) =
            (self.ir.type_of(op.res()), &self.memory.place(&Subscript::new(op.src_memref(), op.indices(), None))?);
        let [pointer, layout, stride] = self.matrix_address(ty, place, op.lead_dimension(), op.transpose())?;
        self.memory.note_read(place.root);
        let matrix =
            self.b.read(Spv::CooperativeMatrixLoadKHR, self.matrix_type(ty)?, &[pointer, layout, stride, NON_PRIVATE]);
        self.values.define_word(op.res(), matrix)
    }

    fn matrix_store(&self, op: ops::MatrixStore) -> Result {
        self.use_matrices(op.operation())?;
        if op.lead_dimension() == 0 {
            return fail!(
                self.reporter,
                Unsupported,
                "a cooperative matrix cannot be stored with a `leadDimension` of 0"
            );
        }
        let (ty, place) =
            (self.ir.type_of(op.src()), &self.memory.place(&Subscript::new(op.dst_memref(), op.indices(), None))?);
        let [pointer, layout, stride] = self.matrix_address(ty, place, op.lead_dimension(), op.transpose())?;
        let matrix = self.values.word(op.src())?.id.0;
        self.b.effect(Spv::CooperativeMatrixStoreKHR, Ty::VOID, &[pointer, matrix, layout, stride, NON_PRIVATE]);
        self.memory.note_write(place.root, true)
    }

    /// The pointer, the layout and the stride. That counts the words of the array, which may hold several elements each.
    fn matrix_address(&self, matrix: Type, place: &Place<'a>, lead: i64, by_columns: bool) -> Result<[u32; 3]> {
        self.memory.check_aligned(place)?;
        let root = self.memory.root(place.root);
        if !matches!(root.class, StorageClass::StorageBuffer | StorageClass::Workgroup) {
            return fail!(
                self.reporter,
                Unsupported,
                "a cooperative matrix can only lie in a bound storage buffer or in workgroup memory"
            );
        }
        let lead = (lead as u64).saturating_mul(place.element_lanes.into());
        self.note_alignment(matrix, place, lead, by_columns)?;
        let per_word = root.word().total_bits() / self.values.divisor(place.bits)?;
        let stride = lead.checked_div(per_word.into()).filter(|stride| stride * u64::from(per_word) == lead);
        let (Some((word, 0)), Some(stride)) = (place.position.divide(per_word), stride) else {
            let cause = "the rows of this matrix are not known to start at whole words, and {} cannot store its elements singly";
            return fail!(self.reporter, Unsupported, cause, self.b.target);
        };
        let pointee_bits = per_word * place.bits;
        if self.b.target.needs(Workaround::MatrixStride) && pointee_bits != self.element_type(matrix)?.bits() {
            let cause = "Arm's driver may misread the stride of a matrix whose memory is not an array of its elements\n\
                         give the memref the matrix's element type";
            return fail!(self.reporter, Unsupported, cause);
        }
        let layout =
            if by_columns { CooperativeMatrixLayout::ColumnMajorKHR } else { CooperativeMatrixLayout::RowMajorKHR };
        let [layout, stride] =
            [layout as u32, self.values.check_index(stride as i64)? as u32].map(|word| self.b.word(word).id.0);
        Ok([self.memory.pointer_to(&root, self.memory.total(word), None).id.0, layout, stride])
    }

    /// Vulkan wants each row, or each column, to start at a multiple of its own size or of 16 bytes.
    fn note_alignment(&self, matrix: Type, place: &Place<'a>, lead: u64, by_columns: bool) -> Result {
        let TypeData::Matrix { rows, columns, .. } = self.ir.ty(matrix) else {
            return Err(self.reporter.internal("not a matrix"));
        };
        let bits = if by_columns { rows } else { columns }.saturating_mul(self.element_type(matrix)?.bits()).min(128);
        let scalars = bits.div_ceil(self.values.divisor(place.bits)?.get()).max(1);
        let (fault, way_out) = match place.position.divide(scalars) {
            _ if !lead.is_multiple_of(scalars.into()) => ("`leadDimension` is not aligned", "pad the rows"),
            Some((_, 0)) => return Ok(()),
            Some(_) => ("address is not aligned", ""),
            None => (
                "address is not known to be aligned",
                "compute its indices and offset as multiples, or take a subview there and give it `memref.assume_alignment`",
            ),
        };
        let found = Misalignment { span: self.reporter.at.get(), fault, way_out, bytes: bits / 8, scalars };
        self.misalignment.set(self.misalignment.get().or(Some(found)));
        Ok(())
    }

    /// Refuses a kernel whose matrices break a rule of Vulkan.
    ///
    /// A matrix is spread over all the lanes of a subgroup, and Vulkan fills subgroups only along x. Where their size is
    /// still open, the host has to check that when it makes the pipeline.
    pub(in crate::lower) fn check_matrices(&self) -> Result {
        if let Some(Misalignment { span, fault, way_out, bytes, scalars }) = self.misalignment.get() {
            let cause = "this matrix's {}: Vulkan needs it to be a multiple of {} bytes, or {} scalars\n{}";
            return fail!(self.reporter.on(span), Unsupported, cause, fault, bytes, scalars, way_out);
        }
        let lanes = self.required_subgroup_size().unwrap_or(self.b.target.limits.min_subgroup_size);
        match self.workgroup_size {
            Some([x, ..]) if !self.pools.matrices.is_empty() && x.checked_rem(lanes).is_some_and(|rest| rest != 0) => {
                let cause = "cooperative matrices need a workgroup whose size in x is a multiple of the subgroup size, {}, \
                             but it is {}";
                fail!(self.reporter, Unsupported, cause, lanes, x)
            }
            _ => Ok(()),
        }
    }
}
