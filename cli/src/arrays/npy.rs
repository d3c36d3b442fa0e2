//! `.npy` files.

use super::array::{Array, DType, Kind, spell_shape};
use npyz::{Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};
use std::io;

fn dtype_of(header: &NpyHeader) -> Option<(DType, Endianness)> {
    let npyz::DType::Plain(ty) = header.dtype() else { return None };
    let (kind, bytes) = match (ty.type_char(), ty.num_bytes()?) {
        (TypeChar::Bool, 1) => (Kind::Bool, 1),
        (TypeChar::Int, bytes @ (1 | 2 | 4 | 8)) => (Kind::Signed, bytes),
        (TypeChar::Uint, bytes @ (1 | 2 | 4 | 8)) => (Kind::Unsigned, bytes),
        (TypeChar::Float, bytes @ (2 | 4 | 8)) => (Kind::Float, bytes),
        (TypeChar::Complex, bytes @ (8 | 16)) => (Kind::Float, bytes / 2),
        (TypeChar::RawData, bytes @ (1 | 2)) => (Kind::Raw, bytes),
        _ => return None,
    };
    Some((DType { kind, bytes, is_complex: ty.type_char() == TypeChar::Complex }, ty.endianness()))
}

/// Reorders elements whose first index changes quickest, so that the last does.
fn row_major(data: &[u8], header: &NpyHeader, element_bytes: usize) -> Vec<u8> {
    let dimensions = header.shape().iter().zip(header.strides()).rev();
    let stored_at = |position: u64| {
        let step = |(rest, at), (size, stride): (&u64, &u64)| (rest / size, at + rest % size * stride);
        dimensions.clone().fold((position, 0), step).1 as usize * element_bytes
    };
    (0..header.len()).flat_map(|position| &data[stored_at(position)..][..element_bytes]).copied().collect()
}

impl Array {
    /// The error says what is wrong with the file.
    pub fn from_npy(mut file: &[u8]) -> Result<Self, String> {
        if file.starts_with(b"PK") {
            return Err("it is a zip archive, such as .npz or .pt; save each array with numpy.save".into());
        }
        if !file.starts_with(b"\x93NUMPY") {
            return Err("it is not a .npy file; save the array with numpy.save".into());
        }
        let header = NpyHeader::from_reader(&mut file).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => "it ends within its header",
            _ => "its header is damaged, or has a dtype that is not one of NumPy's own",
        })?;
        let Some((dtype, endianness)) = dtype_of(&header) else {
            return Err(format!(
                "its dtype, {}, is not a number of up to 64 bits",
                header.dtype().descr().escape_debug()
            ));
        };
        let shape = header.shape().to_vec();
        let bytes = shape.iter().fold(dtype.element_bytes() as u64, |bytes, &size| bytes.saturating_mul(size));
        if bytes != file.len() as u64 {
            let (shape, found) = (spell_shape(&shape), file.len());
            return Err(format!(
                "an array of {dtype} with the shape {shape} takes {bytes} bytes, but {found} follow the header"
            ));
        }
        let mut data = match header.order() {
            Order::C => file.to_vec(),
            Order::Fortran => row_major(file, &header, dtype.element_bytes()),
        };
        if endianness == Endianness::Big {
            data.chunks_exact_mut(dtype.bytes).for_each(<[u8]>::reverse);
        }
        Ok(Self { dtype, shape, data })
    }

    pub fn to_npy(&self) -> io::Result<Vec<u8>> {
        let letter = match self.dtype.kind {
            _ if self.dtype.is_complex => 'c',
            Kind::Bool => 'b',
            Kind::Signed => 'i',
            Kind::Unsigned => 'u',
            Kind::Float => 'f',
            Kind::Raw => 'V',
        };
        let order = if self.dtype.bytes == 1 { '|' } else { '<' };
        let ty = format!("{order}{letter}{}", self.dtype.element_bytes()).parse().map_err(io::Error::other)?;
        let options = WriteOptions::new_header_only().dtype(npyz::DType::Plain(ty)).shape(&self.shape);
        let mut file = options.writer(Vec::new()).write_header_only()?;
        file.extend_from_slice(&self.data);
        Ok(file)
    }
}
