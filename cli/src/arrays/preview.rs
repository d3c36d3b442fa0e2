//! An array's first values, for a terminal.

use super::array::{Array, Kind, Number};

const SHOWN: usize = 8;

impl Array {
    /// Such as `[1.0, 2.5, ...]`.
    pub fn preview(&self) -> String {
        let spell = |number| match (self.dtype.kind, number) {
            (Kind::Bool, Number::Integer(value)) => (value != 0).to_string(),
            // An f32 has a shorter spelling than the same value as an f64.
            (_, Number::Real(value)) if self.dtype.bytes <= 4 => format!("{:?}", value as f32),
            _ => number.to_string(),
        };
        let parts = 1 + usize::from(self.dtype.is_complex);
        let numbers: Vec<_> = self.numbers().take(SHOWN * parts).map(spell).collect();
        let element = |parts: &[String]| match parts {
            [real, imaginary] => format!("({real}, {imaginary})"),
            _ => parts.concat(),
        };
        let shown = numbers.chunks(parts).map(element).collect::<Vec<_>>().join(", ");
        match self.data.len() > SHOWN * self.dtype.element_bytes() {
            _ if self.shape.is_empty() => shown,
            true => format!("[{shown}, ...]"),
            false => format!("[{shown}]"),
        }
    }
}
