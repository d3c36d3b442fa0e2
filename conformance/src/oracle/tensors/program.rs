//! A whole random program: its text, its inputs, and what it must give.

use anyhow::{Result, bail, ensure};
use spvlower_core::{Context, Error};

use super::array::{Array, Cell, Form, Id, Type, Values};
use super::builder::{Builder, join, name};
use crate::plan_runner::{plan_program, run_program, validate_modules};
use crate::{Class, Element};

/// Enough for the choices of one step.
const STEP_BYTES: usize = 96;
const MOST_STEPS: usize = 24;

/// An input or an output.
struct Data {
    element: Element,
    shape: Vec<i64>,
    cells: Vec<Cell>,
}

/// A program on tensors or on memrefs, with what a plain interpreter makes of it.
pub struct TensorProgram {
    /// The program in MLIR.
    pub text: String,
    inputs: Vec<Data>,
    /// Its results, then its memref arguments.
    outputs: Vec<Data>,
    bytes: Vec<u8>,
}

impl TensorProgram {
    /// The program with this number.
    pub fn from_seed(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = vec![0; STEP_BYTES * random.usize(3..14)];
        random.fill(&mut bytes);
        Self::from_bytes(&bytes)
    }

    /// The program that these choices make.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let bytes = &bytes[..bytes.len().min(STEP_BYTES * MOST_STEPS)];
        let mut builder = Builder::new(bytes.chunks(STEP_BYTES));
        while builder.step() {}
        let results = builder.results();
        let Builder { types, arguments, block, .. } = &builder;

        let mut values = Values { scalars: vec![None; types.len()], arrays: vec![Array::default(); types.len()] };
        for argument in arguments {
            (values.scalars[argument.id], values.arrays[argument.id]) =
                (argument.data.cells()[0], argument.data.copy());
        }
        let data = |id: Id, values: &Values| {
            let Type { element, shape, form } = &types[id];
            let cells = if *form == Form::Scalar { vec![values.scalars[id]] } else { values.arrays[id].cells() };
            Data { element: *element, shape: shape.iter().map(|&size| size as i64).collect(), cells }
        };
        let inputs = arguments.iter().map(|argument| data(argument.id, &values)).collect();
        block.run(&mut values);
        let memrefs = arguments.iter().map(|argument| argument.id).filter(|&id| types[id].root().is_some());
        let outputs = results.iter().copied().chain(memrefs).map(|id| data(id, &values)).collect();
        Self { text: builder.function(&results), inputs, outputs, bytes: bytes.into() }
    }

    /// The shape of each argument.
    pub fn shapes(&self) -> impl Iterator<Item = &[i64]> {
        self.inputs.iter().map(|input| &input.shape[..])
    }

    /// The shape and the bytes of each argument.
    pub fn inputs(&self) -> Vec<(&[i64], Vec<u8>)> {
        let pack = |input: &Data| input.element.pack(&input.cells.iter().flatten().copied().collect::<Vec<_>>());
        self.shapes().zip(self.inputs.iter().map(pack)).collect()
    }

    /// Plans and runs it. Fails as [`run_program`] does, or with a message that starts with `wrong`.
    pub fn check(&self, class: &Class) -> Result<()> {
        self.compare(&run_program(&self.text, &self.inputs(), class)?)
    }

    /// Compares the bytes of each output with the interpreter's.
    pub fn compare(&self, outputs: &[Vec<u8>]) -> Result<()> {
        ensure!(outputs.len() == self.outputs.len(), "wrong: {} outputs", outputs.len());
        for (n, (bytes, Data { element, cells, .. })) in outputs.iter().zip(&self.outputs).enumerate() {
            for (at, expected) in cells.iter().enumerate().filter_map(|(at, &cell)| Some((at, cell?))) {
                let found = element.unpack(bytes, at);
                // The sign of a zero is left open.
                let is_equal =
                    matches!(element, Element::Float(format) if format.decode(found) == format.decode(expected));
                if found != expected && !is_equal {
                    bail!(
                        "wrong: element {at} of output {n} is {}, expected {}",
                        element.spell(found),
                        element.spell(expected)
                    );
                }
            }
        }
        Ok(())
    }

    /// Checks that an edit of its text gives valid modules, or a refusal that is no fault of the library's.
    pub fn check_edited(&self, text: &str, class: &Class) -> Result<()> {
        let mut context = Context::default();
        context.limits.expansion = 1 << 16;
        match plan_program(&mut context, text, self.shapes(), class) {
            Ok((plan, _)) => validate_modules(&plan, class),
            Err(Error::Internal | Error::OutOfMemory) => bail!("refused: {}", context.diagnostic().message()),
            Err(_) => Ok(()),
        }
    }

    /// How many elements of its outputs are checked, and how many there are.
    pub fn coverage(&self) -> (usize, usize) {
        let cells = || self.outputs.iter().flat_map(|output| &output.cells);
        (cells().flatten().count(), cells().count())
    }

    /// A program with fewer steps and plainer choices that `still_fails`.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Self) -> bool) -> Self {
        let mut attempt = |this: &mut Self, edit: &dyn Fn(&mut Vec<u8>)| {
            let mut bytes = this.bytes.clone();
            edit(&mut bytes);
            let candidate = Self::from_bytes(&bytes);
            let is_smaller = candidate.text.len() < this.text.len() && still_fails(&candidate);
            if is_smaller {
                *this = candidate;
            }
            is_smaller
        };
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for step in (1..self.bytes.len() / STEP_BYTES).rev() {
                has_shrunk |=
                    attempt(&mut self, &|bytes| drop(bytes.drain(step * STEP_BYTES..(step + 1) * STEP_BYTES)));
            }
            for n in 0..if has_shrunk { 0 } else { self.bytes.len() } {
                has_shrunk |= attempt(&mut self, &|bytes| bytes[n] = 0);
            }
        }
        self
    }
}

impl Builder<'_> {
    /// Makes visible each value that nothing has used, and some others: as a result, or by a copy to an argument.
    fn results(&mut self) -> Vec<Id> {
        let mut results = Vec::new();
        for id in self.visible.clone() {
            let (ty, is_wanted) = (self.ty(id), !self.used.contains(&id) || self.choices.one_in(6));
            let is_argument = |id| self.arguments.iter().any(|argument| argument.id == id);
            match ty.root() {
                Some(root) if root == id && !is_argument(id) && (is_wanted || !self.choices.one_in(3)) => {
                    let dest = self.argument(self.array_type(ty.element, &ty.shape));
                    self.copy(id, dest);
                }
                None if is_wanted && ty.element != Element::Index && (ty.form == Form::Tensor || id % 3 == 0) => {
                    results.push(id)
                }
                _ => {}
            }
        }
        results
    }

    fn function(&self, results: &[Id]) -> String {
        let (mut arguments, mut casts) = (Vec::new(), String::new());
        for argument in &self.arguments {
            let (own, ty) = (name(argument.id), self.ty(argument.id));
            if argument.is_dynamic {
                arguments.push(format!("{own}_any: {}", ty.dynamic()));
                casts += &format!("  {own} = {}.cast {own}_any : {} to {ty}\n", ty.dialect(), ty.dynamic());
            } else {
                arguments.push(format!("{own}: {ty}"));
            }
        }
        let (types, body) = (join(results.iter().map(|&id| self.ty(id))), &self.block.text);
        let returned = if results.is_empty() { String::new() } else { self.typed(results) };
        format!("func.func @main({}) -> ({types}) {{\n{casts}{body}  return {returned}\n}}\n", join(arguments))
    }
}
