//! NumPy's arrays, and the way between them and the bytes of a buffer.

mod array;
mod codec;
mod npy;
mod preview;

pub use array::{Array, spell_shape};
pub use codec::Codec;
