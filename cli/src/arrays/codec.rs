//! MLIR's element types: which values they take, how a buffer stores them, and which of NumPy's stands for each.

use super::array::{Array, DType, Kind, Number, bits_of, sign_extend};
use spvlower_core::{Element, FloatFormat, Packing, ScalarKind};

#[derive(Clone, Copy)]
enum Scalar {
    /// `None` is signless, so either sign is taken.
    Integer {
        bits: u32,
        is_signed: Option<bool>,
    },
    Index,
    Float(FloatFormat),
}

/// Converts between arrays and the buffers of one element type.
pub struct Codec {
    /// As MLIR spells it.
    pub name: String,
    scalar: Scalar,
    is_complex: bool,
    /// The lanes of a vector. An array has them as its last dimension.
    pub lanes: Option<u64>,
    /// Of one scalar.
    stored_bits: u32,
}

impl Codec {
    /// The error says why no array can stand for these elements.
    pub fn new(element: &Element) -> Result<Self, String> {
        let &Element { bits, stored_bits, is_complex, .. } = element;
        let (scalar, lanes) = (element.scalar.as_str(), (element.lanes > 1 && !is_complex).then_some(element.lanes));
        let name = match lanes {
            Some(lanes) => format!("vector<{lanes}x{scalar}>"),
            None if is_complex => format!("complex<{scalar}>"),
            None => scalar.into(),
        };
        let scalar = match element.kind {
            _ if stored_bits > 64 => None,
            ScalarKind::Float => FloatFormat::from_name(scalar).map(Scalar::Float),
            _ if is_complex => None,
            ScalarKind::Index => Some(Scalar::Index),
            ScalarKind::Unsigned => Some(Scalar::Integer { bits, is_signed: Some(false) }),
            _ => Some(Scalar::Integer { bits, is_signed: scalar.starts_with("si").then_some(true) }),
        };
        let scalar = scalar.ok_or_else(|| format!("NumPy has no type for {name}"))?;
        Ok(Self { name, scalar, is_complex, lanes: lanes.map(u64::from), stored_bits })
    }

    /// The type of an output with these elements.
    fn dtype(&self) -> DType {
        let (kind, bytes) = match self.scalar {
            Scalar::Integer { bits: 1, .. } => (Kind::Bool, 1),
            Scalar::Integer { is_signed: Some(false), .. } => (Kind::Unsigned, self.unpacked_bytes()),
            Scalar::Integer { .. } => (Kind::Signed, self.unpacked_bytes()),
            Scalar::Index => (Kind::Signed, 8),
            Scalar::Float(FloatFormat::F16) if !self.is_complex => (Kind::Float, 2),
            Scalar::Float(FloatFormat::F64) => (Kind::Float, 8),
            Scalar::Float(_) => (Kind::Float, 4),
        };
        DType { kind, bytes, is_complex: self.is_complex }
    }

    /// What a scalar takes when it has whole bytes to itself.
    fn unpacked_bytes(&self) -> usize {
        self.stored_bits.div_ceil(8) as usize
    }

    fn packing(&self) -> Option<Packing> {
        match self.stored_bits {
            1 => Some(Packing::Bool1),
            2 => Some(Packing::I2),
            4 => Some(Packing::I4),
            _ => None,
        }
    }

    /// Whether an array of this type holds the very bits of floats, so that a NaN's payload can be kept.
    fn has_bits_of(&self, dtype: DType) -> bool {
        matches!(self.scalar, Scalar::Float(_))
            && dtype.bytes == self.unpacked_bytes()
            && dtype.is_complex == self.is_complex
            && (dtype == self.dtype() || dtype.kind == Kind::Raw)
    }

    /// The bits of a number, if it fits. A float is rounded to nearest.
    fn encode(&self, number: Number) -> Option<u64> {
        let (bits, is_signed) = match (self.scalar, number) {
            (Scalar::Float(format), Number::Real(value)) => return Some(format.encode(value)),
            (Scalar::Float(FloatFormat::F64), Number::Integer(value)) => return Some((value as f64).to_bits()),
            (Scalar::Float(format), Number::Integer(value)) => return Some(format.encode(round_to_odd(value))),
            (Scalar::Integer { bits, is_signed }, _) => (bits, is_signed),
            (Scalar::Index, _) => (self.stored_bits, Some(true)),
        };
        let value = match number {
            Number::Integer(value) => value,
            Number::Real(value) => (value.fract() == 0.0).then_some(value as i128)?,
        };
        let least = if is_signed == Some(false) { 0 } else { -1 << (bits - 1) };
        let end = 1 << (bits - u32::from(is_signed == Some(true)));
        (least..end).contains(&value).then_some(value as u64 & u64::MAX >> (64 - bits))
    }

    /// The bits that a stored scalar has in an output.
    fn decode(&self, stored: u64) -> u64 {
        match self.scalar {
            Scalar::Integer { bits: 1, .. } => (stored != 0).into(),
            Scalar::Integer { bits, is_signed: Some(false) } => stored & u64::MAX >> (64 - bits),
            Scalar::Integer { bits, .. } => sign_extend(stored, bits) as u64,
            Scalar::Index => sign_extend(stored, self.stored_bits) as u64,
            Scalar::Float(_) if self.has_bits_of(self.dtype()) => stored,
            Scalar::Float(format) => (format.decode(stored) as f32).to_bits().into(),
        }
    }

    /// The bytes of a buffer that holds an array, padded to four. The error says what does not fit.
    pub fn store(&self, array: &Array) -> Result<Vec<u8>, String> {
        let mut bytes = match array.dtype {
            dtype if self.has_bits_of(dtype) => array.data.clone(),
            dtype if dtype.kind == Kind::Raw || dtype.is_complex && !self.is_complex => {
                return Err(format!("{dtype} cannot be converted to {}", self.name));
            }
            _ => self.convert(array)?,
        };
        if let Some(packing) = self.packing() {
            let mut packed = vec![0; bytes.len().next_multiple_of(4)];
            packing.pack(&bytes, &mut packed).map_err(|error| error.to_string())?;
            packed.truncate((bytes.len() * self.stored_bits as usize).div_ceil(8));
            bytes = packed;
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        Ok(bytes)
    }

    fn convert(&self, array: &Array) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let mut push = |position: usize, number| {
            let unfit = || format!("element {position} is {number}, which does not fit {}", self.name);
            bytes.extend_from_slice(&self.encode(number).ok_or_else(unfit)?.to_le_bytes()[..self.unpacked_bytes()]);
            Ok::<_, String>(())
        };
        for (index, number) in array.numbers().enumerate() {
            push(index >> u32::from(array.dtype.is_complex), number)?;
            if self.is_complex && !array.dtype.is_complex {
                push(index, Number::Integer(0))?;
            }
        }
        Ok(bytes)
    }

    /// The array that a buffer of this shape holds, unless the buffer is too short.
    pub fn load(&self, shape: &[u64], buffer: &[u8]) -> Option<Array> {
        let (dtype, shape) = (self.dtype(), [shape, self.lanes.as_slice()].concat());
        let count = shape.iter().copied().fold(1 + u64::from(self.is_complex), u64::saturating_mul) as usize;
        let mut unpacked = Vec::new();
        let stored = match self.packing() {
            Some(packing) => {
                unpacked.resize(count, 0u8);
                packing.unpack(buffer, &mut unpacked).ok()?;
                &unpacked
            }
            None => buffer.get(..count * self.unpacked_bytes())?,
        };
        let mut data = Vec::with_capacity(count * dtype.bytes);
        for scalar in stored.chunks_exact(self.unpacked_bytes()) {
            data.extend_from_slice(&self.decode(bits_of(scalar)).to_le_bytes()[..dtype.bytes]);
        }
        Some(Array { dtype, shape, data })
    }
}

/// An `f64` that rounds to any narrower format as the integer itself would: bits that it lacks set its last one.
fn round_to_odd(value: i128) -> f64 {
    let magnitude = value.unsigned_abs();
    let dropped = (128 - magnitude.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    let kept = magnitude >> dropped | u128::from(magnitude.trailing_zeros() < dropped);
    ((kept << dropped) as f64).copysign(value as f64)
}
