//! A program's kernels and their arguments, before any is lowered.

use crate::base::{Lease, List, Pool, pools, utf8};

#[derive(Clone, Copy, Default)]
pub(crate) struct KernelRow {
    pub name: List<u8>,
    pub entry: List<u8>,
    pub workgroup_size: Option<[u32; 3]>,
    pub is_faulty: bool,
    pub arguments: List<ArgumentRow>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ArgumentRow {
    pub name: List<u8>,
    pub ty: List<u8>,
    pub element: List<u8>,
    pub is_memref: bool,
    pub shape: List<i64>,
    pub offset: i64,
    pub strides: List<i64>,
}

pools! {
    pub(crate) struct KernelRows {
        pub kernels: Pool<KernelRow>,
        pub arguments: Pool<ArgumentRow>,
        pub parts: Pool<i64>,
        /// Each is UTF-8, and is followed by a NUL.
        pub texts: Pool<u8>,
    }
}

/// The kernels of a program, from [`Context::kernels`](crate::Context::kernels). It does not borrow the program.
pub struct KernelList<'m> {
    pub(crate) rows: KernelRows,
    _lease: Lease<'m>,
}

impl<'m> KernelList<'m> {
    pub(crate) fn new(lease: &Lease<'m>) -> Self {
        Self { rows: KernelRows::new(lease.heap()), _lease: lease.clone() }
    }

    /// The kernels, in the order of the source.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Kernel<'_>> {
        self.rows.kernels.iter().map(|row| Kernel { row, rows: &self.rows })
    }

    /// The kernel at a position in [`KernelList::iter`].
    pub fn get(&self, position: u32) -> Option<Kernel<'_>> {
        self.rows.kernels.get(position as usize).map(|row| Kernel { row, rows: &self.rows })
    }
}

/// A kernel as its source states it. A NUL follows each of its texts in memory.
#[derive(Clone, Copy)]
pub struct Kernel<'a> {
    row: &'a KernelRow,
    rows: &'a KernelRows,
}

impl<'a> Kernel<'a> {
    /// The name of its function.
    pub fn name(&self) -> &'a str {
        self.text(self.row.name)
    }

    /// `module::kernel`, which selects it as [`Entry::Named`](crate::Entry::Named) even if another module has its name.
    pub fn entry(&self) -> &'a str {
        self.text(self.row.entry)
    }

    /// The workgroup size that the source gives it. Without one, the options must.
    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        self.row.workgroup_size
    }

    /// Whether it could not be read or verified. Lowering it says why, and its arguments may be missing.
    pub fn is_faulty(&self) -> bool {
        self.row.is_faulty
    }

    /// Its arguments, in order.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Argument<'a>> + use<'a> {
        let (this, parts) = (*self, &self.rows.parts);
        self.rows.arguments.list(self.row.arguments).iter().map(move |row| Argument {
            name: this.text(row.name),
            ty: this.text(row.ty),
            element: this.text(row.element),
            is_memref: row.is_memref,
            shape: parts.list(row.shape),
            offset: row.offset,
            strides: parts.list(row.strides),
        })
    }

    fn text(&self, text: List<u8>) -> &'a str {
        utf8(self.rows.texts.list(text))
    }
}

/// An argument of a [`Kernel`]. A size, stride or offset that is [`DYNAMIC`](crate::DYNAMIC) must be bound or pushed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument<'a> {
    /// `x` for `%x`. It is empty if the program does not name it.
    pub name: &'a str,
    /// Its type, such as `memref<?x8xf16>`.
    pub ty: &'a str,
    /// The type of a memref's elements, of a vector's lanes or of a complex number's parts. A scalar has its own.
    pub element: &'a str,
    /// Whether it is a memref.
    pub is_memref: bool,
    /// The sizes of a memref or a vector.
    pub shape: &'a [i64],
    /// A memref's offset, in elements.
    pub offset: i64,
    /// A memref's strides, in elements. There are none if its type has no layout, and so is dense and row-major.
    pub strides: &'a [i64],
}
