//! One run of a kernel: what goes in, and what has to come out.

use anyhow::{Result, bail, ensure};
use ash::vk;

use crate::Element;

/// Follows each buffer, to show writes past its end.
const GUARD: [u8; 16] = [0xa5; 16];

/// The arguments of a dispatch and its expected results.
#[derive(Clone, Debug)]
pub struct Dispatch {
    /// Workgroups in each dimension.
    pub groups: [u32; 3],
    /// The push constants, in order.
    pub push: Vec<(Element, u64)>,
    /// The buffers, all in descriptor set 0.
    pub buffers: Vec<Buffer>,
}

/// A buffer before and after a dispatch.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The name in failure messages.
    pub name: String,
    /// Its binding numbers: one, unless arguments alias.
    pub bindings: Vec<u32>,
    /// How it reaches the kernel.
    pub passing: Passing,
    /// The type of its values.
    pub element: Element,
    /// Its values before the dispatch.
    pub before: Vec<u64>,
    /// What each has to be afterwards. `None` allows anything.
    pub after: Vec<Option<Expected>>,
}

/// How a buffer's values reach the kernel.
#[derive(Clone, Debug, PartialEq)]
pub enum Passing {
    /// As a storage buffer.
    Storage,
    /// As a uniform buffer.
    Uniform,
    /// By its device address, which is this one of the push constants. Its bindings are not used.
    Address(usize),
    /// As the channels of an image's texels.
    Image(Image),
}

/// The type of an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Otherwise it is bound with a sampler.
    pub is_storage: bool,
    /// The format of its texels.
    pub format: vk::Format,
    /// Its width, then any height and depth.
    pub sizes: Vec<u32>,
}

impl Image {
    pub(crate) fn extent(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.sizes.get(axis).copied().unwrap_or(1))
    }
}

/// An expected value. Floats compare as numbers, with all NaNs alike.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    /// The value's bits.
    pub value: u64,
    /// How far off a float may be.
    pub tolerance: Tolerance,
}

/// An allowed error of `absolute + relative * |expected|`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// The part in proportion to the expected value.
    pub relative: f64,
    /// The fixed part.
    pub absolute: f64,
}

impl Expected {
    /// This value and no other.
    pub fn exactly(value: u64) -> Self {
        Self { value, tolerance: Tolerance::default() }
    }

    fn accepts(self, element: Element, got: u64) -> bool {
        let Element::Float(format) = element else { return got == self.value };
        let (got, want) = (format.decode(got), format.decode(self.value));
        got == want
            || got.is_nan() && want.is_nan()
            || want.is_finite() && (got - want).abs() <= self.tolerance.absolute + self.tolerance.relative * want.abs()
    }
}

impl Buffer {
    /// A storage buffer that has to come back unchanged.
    pub fn new(name: &str, binding: u32, element: Element, before: Vec<u64>) -> Self {
        let after = before.iter().map(|&value| Some(Expected::exactly(value))).collect();
        Self { name: name.into(), bindings: vec![binding], passing: Passing::Storage, element, before, after }
    }

    /// What to upload.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        [&self.element.pack(&self.before)[..], &GUARD].concat()
    }

    /// Compares what came back.
    pub fn compare(&self, bytes: &[u8]) -> Result<()> {
        let Self { name, element, .. } = self;
        let wrong: Vec<String> = (self.after.iter().enumerate())
            .filter_map(|(index, expected)| {
                let got = element.unpack(bytes, index);
                let want = expected.filter(|expected| !expected.accepts(*element, got))?.value;
                Some(format!("{name}[{index}] is {}, expected {}", element.spell(got), element.spell(want)))
            })
            .collect();
        if !wrong.is_empty() {
            bail!("{} of {} values differ: {}", wrong.len(), self.after.len(), wrong[..wrong.len().min(8)].join("; "));
        }
        ensure!(bytes.ends_with(&GUARD), "{name} was written past its end");
        Ok(())
    }
}

impl Dispatch {
    /// The push constants in slots of 4 bytes or aligned slots of 8. The unused high bits of a slot are set, since
    /// a kernel must not depend on them.
    pub(crate) fn push_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for &(element, value) in &self.push {
            let slot = if element.bits() > 32 { 8 } else { 4 };
            let unused = if element.bits() == 1 { 0 } else { !element.mask() };
            bytes.resize(bytes.len().next_multiple_of(slot), 0);
            bytes.extend(&(value | unused).to_le_bytes()[..slot]);
        }
        bytes
    }
}
