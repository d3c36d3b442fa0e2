//! Generates `linalg` operations.

use super::array::{Block, Id, Type, indices};
use super::builder::{Builder, MOST_ELEMENTS, join, name, names};
use crate::Element;

const MOST_ITERATIONS: usize = 10 * MOST_ELEMENTS;

/// A constant, and a factor for some loops.
#[derive(Clone)]
struct Subscript(i64, Vec<(usize, i64)>);

impl Subscript {
    fn of_loop(n: usize) -> Self {
        Self(0, vec![(n, 1)])
    }

    fn at(&self, iteration: &[usize]) -> usize {
        self.1.iter().fold(self.0, |sum, &(n, factor)| sum + iteration[n] as i64 * factor) as usize
    }

    fn text(&self) -> String {
        self.1.iter().map(|(n, factor)| format!("d{n} * {factor} + ")).collect::<String>() + &self.0.to_string()
    }
}

#[derive(Clone)]
struct Operand {
    id: Id,
    map: Vec<Subscript>,
}

struct Nest {
    extents: Vec<usize>,
    inputs: Vec<Operand>,
    outputs: Vec<Operand>,
}

impl Nest {
    fn is_parallel(&self, n: usize) -> bool {
        self.outputs[0].map.iter().any(|subscript| subscript.1[0].0 == n)
    }

    /// How many iterations meet in each element of an output.
    fn terms(&self) -> usize {
        (0..self.extents.len()).filter(|&n| !self.is_parallel(n)).map(|n| self.extents[n]).product()
    }
}

struct Body {
    block: Block,
    /// One for each input, then for each output.
    arguments: Vec<Id>,
    counters: Vec<Id>,
    yielded: Vec<Id>,
}

const ADD: [&str; 2] = ["addi", "addf"];
const MAX: [&str; 2] = ["maxsi", "maximumf"];

/// Each with the subscripts of its inputs and its output. `H` is the window that slides along `h`, and `W` along `w`.
const NAMED: [(&str, [&str; 3]); 11] = [
    ("matmul", ["mk", "kn", "mn"]),
    ("batch_matmul", ["bmk", "bkn", "bmn"]),
    ("matvec", ["mk", "k", "m"]),
    ("vecmat", ["k", "kn", "n"]),
    ("dot", ["k", "k", ""]),
    ("conv_1d_nwc_wcf", ["nwc", "Wcf", "nwf"]),
    ("conv_2d_nchw_fchw", ["nchw", "fcHW", "nfhw"]),
    ("conv_2d_nhwc_hwcf", ["nhwc", "HWcf", "nhwf"]),
    ("depthwise_conv_2d_nhwc_hwc", ["nhwc", "HWc", "nhwc"]),
    ("pooling_ncw_sum", ["ncw", "W", "ncw"]),
    ("pooling_nhwc_max", ["nhwc", "HW", "nhwc"]),
];

impl Builder<'_> {
    fn shuffled(&mut self, mut items: Vec<usize>) -> Vec<usize> {
        if self.choices.one_in(2) {
            (1..items.len()).for_each(|n| items.swap(n, self.choices.below(n + 1)));
        }
        items
    }

    /// A destination: one in scope, or a new one, which is filled if it `is_read`.
    fn destination(&mut self, element: Element, shape: &[usize], is_read: bool) -> Id {
        if self.choices.one_in(2) {
            return self.obtain(element, shape);
        }
        let fresh = self.uninitialized(element, shape);
        self.used.insert(fresh);
        if is_read { self.fill(fresh) } else { fresh }
    }

    pub fn fill(&mut self, dest: Id) -> Id {
        let value = self.scalar(self.ty(dest).element);
        let text =
            format!("linalg.fill ins({}) outs({}){}", self.typed(&[value]), self.typed(&[dest]), self.arrow(&[dest]));
        self.update(dest, &text, move |dest, values| {
            indices(&dest.shape).for_each(|at| dest.set(&at, values.scalars[value]))
        })
    }

    fn arrow(&self, outputs: &[Id]) -> String {
        if self.on_memrefs { String::new() } else { format!(" -> ({})", join(outputs.iter().map(|&id| self.ty(id)))) }
    }

    /// A `linalg.generic` with a loop for each dimension of an array in scope, some of which may be reductions.
    pub fn generic(&mut self) {
        let first = self.any_array(0, 4);
        let (ty, mut extents) = (self.ty(first), self.ty(first).shape);
        let size = self.size();
        if self.choices.one_in(4) && extents.len() < 4 && ty.count() * size <= MOST_ELEMENTS {
            extents.push(size);
        }
        let may_reduce = self.choices.one_in(2);
        let parallel: Vec<_> =
            (0..extents.len()).filter(|&n| !may_reduce || n >= ty.shape.len() || self.choices.one_in(2)).collect();
        let mut nest = Nest { inputs: vec![whole(first, ty.shape.len())], outputs: Vec::new(), extents };
        for _ in 0..1 + usize::from(self.choices.one_in(5)) {
            let (element, order) =
                (if self.choices.one_in(3) { self.element() } else { ty.element }, self.shuffled(parallel.clone()));
            let shape: Vec<_> = order.iter().map(|&n| nest.extents[n]).collect();
            let earlier = nest.outputs.first().map_or(first, |output| output.id);
            let id = self.without_aliases_of(first, |this| {
                this.without_aliases_of(earlier, |this| this.destination(element, &shape, may_reduce))
            });
            nest.outputs.push(Operand { id, map: order.into_iter().map(Subscript::of_loop).collect() });
        }
        self.finish_generic(nest);
    }

    /// A `linalg.generic` that changes each element of `dest`.
    pub fn change_elements(&mut self, dest: Id) -> Id {
        let extents = self.ty(dest).shape;
        self.finish_generic(Nest { inputs: Vec::new(), outputs: vec![whole(dest, extents.len())], extents })
    }

    /// Adds more inputs and a body. Gives the first output as it is afterwards.
    fn finish_generic(&mut self, nest: Nest) -> Id {
        let more_inputs = self.choices.below(3) + usize::from(nest.inputs.is_empty());
        self.write_generic(nest, more_inputs)
    }

    fn write_generic(&mut self, mut nest: Nest, more_inputs: usize) -> Id {
        let (first, last) = (nest.outputs[0].id, nest.outputs[nest.outputs.len() - 1].id);
        let body = self.without_aliases_of(first, |this| {
            this.without_aliases_of(last, |this| {
                for _ in 0..more_inputs {
                    let id = this.any_array(0, 4);
                    let map = this.ty(id).shape.iter().map(|&size| this.subscript(size, &nest.extents)).collect();
                    nest.inputs.push(Operand { id, map });
                }
                this.body(&nest, |this, inputs, out| this.any_result(&nest, inputs, out))
            })
        });
        let loops = join((0..nest.extents.len()).map(|n| format!("d{n}")));
        let map =
            |operand: &Operand| format!("affine_map<({loops}) -> ({})>", join(operand.map.iter().map(Subscript::text)));
        let kinds = (0..nest.extents.len()).map(|n| if nest.is_parallel(n) { "\"parallel\"" } else { "\"reduction\"" });
        let counters = body.counters.iter().enumerate().filter(|(_, id)| self.used.contains(id));
        let head = format!(
            "generic {{indexing_maps = [{}], iterator_types = [{}]}}\n   ",
            join(nest.inputs.iter().chain(&nest.outputs).map(map)),
            join(kinds)
        );
        let tail = format!(
            " {{\n^body({}):\n{}{}  linalg.yield {}\n}}{}",
            join(body.arguments.iter().map(|&id| self.typed(&[id]))),
            counters.map(|(n, &id)| format!("  {} = linalg.index {n} : index\n", name(id))).collect::<String>(),
            body.block.text,
            self.typed(&body.yielded),
            self.arrow(&ids(&nest.outputs))
        );
        self.add_nest(nest, body, &head, &tail)
    }

    /// A subscript that stays within a dimension: most often a loop, else one that is reversed, strided or shifted.
    fn subscript(&mut self, size: usize, extents: &[usize]) -> Subscript {
        let fitting: Vec<_> = (0..extents.len()).filter(|&n| extents[n] <= size).collect();
        let equal: Vec<_> = fitting.iter().copied().filter(|&n| extents[n] == size).collect();
        if fitting.is_empty() {
            return Subscript(self.choices.below(size.min(256)) as i64, Vec::new());
        } else if !equal.is_empty() && !self.choices.one_in(4) {
            return Subscript::of_loop(self.choices.pick(&equal));
        }
        let n = self.choices.pick(&fitting);
        match self.choices.below(3) {
            0 if extents[n] < size => Subscript((size - extents[n]) as i64, vec![(n, 1)]),
            1 if 2 * extents[n] - 2 < size => Subscript(0, vec![(n, 2)]),
            _ => Subscript(size as i64 - 1, vec![(n, -1)]),
        }
    }

    /// `result` gets the elements of the inputs and that of one output, and gives that output's new element.
    fn body(&mut self, nest: &Nest, mut result: impl FnMut(&mut Self, &[Id], Id) -> Id) -> Body {
        let (block, body) = self.nested(|this| {
            let counters: Vec<_> = nest.extents.iter().map(|_| this.define(Type::scalar(Element::Index))).collect();
            let element_of = |this: &Self, operand: &Operand| Type::scalar(this.ty(operand.id).element);
            let inputs: Vec<_> = nest.inputs.iter().map(|input| this.define(element_of(this, input))).collect();
            let outs: Vec<_> = nest.outputs.iter().map(|output| this.declare(element_of(this, output))).collect();
            let scope = this.visible.clone();
            let mut each = |&out: &Id| {
                // No reduction sees the running value of another.
                this.visible.clone_from(&scope);
                result(this, &inputs, out)
            };
            let yielded = outs.iter().map(&mut each).collect();
            Body { block: Block::default(), arguments: [inputs, outs].concat(), counters, yielded }
        });
        Body { block, ..body }
    }

    fn any_result(&mut self, nest: &Nest, inputs: &[Id], out: Id) -> Id {
        let (element, mut sources) = (self.ty(out).element, inputs.to_vec());
        if self.choices.one_in(6) {
            sources.push(self.read_element());
        }
        if nest.terms() == 1 {
            sources.extend(self.choices.one_in(3).then_some(out));
            return self.expression(element, &sources);
        }
        let term = self.expression(element, &sources);
        match self.choices.below(6) {
            0 | 1 => self.add_exactly(out, term, nest.terms()),
            2 => self.arith(MAX, term, out),
            3 => self.arith(["xori", "minnumf"], out, term),
            4 => self.arith(["muli", "maxnumf"], out, term),
            // This one must run in order.
            _ => self.arith(["subi", "subf"], term, out),
        }
    }

    /// Adds one of so many terms to a sum. One of floats is unspecified unless it is exact in any order.
    fn add_exactly(&mut self, sum: Id, term: Id, terms: usize) -> Id {
        let result = self.arith(ADD, sum, term);
        if let Element::Float(format) = self.ty(sum).element {
            let half = if format.bits() == 16 { 1024.0 } else { 8_388_608.0 };
            self.block.push("", move |values| {
                let is_within =
                    |id: Id, most: f64| values.scalars[id].is_some_and(|bits| format.decode(bits).abs() <= most);
                if !is_within(sum, half) || !is_within(term, half / terms as f64) {
                    values.scalars[result] = None;
                }
            });
        }
        result
    }

    /// Reduces the rows of an array, and combines each element with the total of its row, as a softmax does twice.
    pub fn normalization(&mut self) {
        let (element, rank) = (self.element(), self.choices.between(1, 3));
        let mut id = if self.choices.one_in(2) { self.any_array(1, 4) } else { self.large_array(element, rank) };
        let Type { element, shape, .. } = self.ty(id);
        let rows: Vec<_> = (0..shape.len()).filter(|_| self.choices.one_in(2)).collect();
        for _ in 0..self.choices.between(1, 2) {
            let fresh = self.uninitialized(element, &rows.iter().map(|&n| shape[n]).collect::<Vec<_>>());
            let totals = Operand { id: self.fill(fresh), map: rows.iter().copied().map(Subscript::of_loop).collect() };
            let inputs = vec![whole(id, shape.len())];
            let nest = Nest { extents: shape.clone(), inputs: inputs.clone(), outputs: vec![totals.clone()] };
            let totals = Operand { id: self.write_generic(nest, 0), ..totals };
            let outputs = vec![whole(self.uninitialized(element, &shape), shape.len())];
            id = self
                .write_generic(Nest { extents: shape.clone(), inputs: [inputs, vec![totals]].concat(), outputs }, 0);
        }
    }

    fn large_array(&mut self, element: Element, rank: usize) -> Id {
        let sizes = [&[3, 5, 8, 12][..], &[16, 20, 33, 47], &[64, 70, 128, 300]].map(|sizes| self.choices.pick(sizes));
        let small = std::mem::replace(&mut self.sizes, sizes);
        let shape = self.shape(rank);
        self.sizes = small;
        self.obtain(element, &shape)
    }

    /// A named operation that is large enough for register tiles or for teams.
    pub fn layer(&mut self) {
        let (named, element) = (self.choices.pick(&NAMED), self.element());
        let first = self.large_array(element, named.1[0].len());
        let small = std::mem::replace(&mut self.sizes, [8, 12, 33]);
        self.named_on(first, named);
        self.sizes = small;
    }

    /// A product of matrices, a convolution or a pooling.
    pub fn named(&mut self) {
        let named = self.choices.pick(&NAMED);
        let first = self.any_array(named.1[0].len(), named.1[0].len());
        self.named_on(first, named);
    }

    fn named_on(&mut self, first: Id, (operation, [image, filter, output]): (&str, [&str; 3])) {
        let (ty, mut loops, mut extents) = (self.ty(first), image.to_string(), self.ty(first).shape);
        let (mut input, mut strides, mut dilations) = (whole(first, image.len()), Vec::new(), Vec::new());
        for letter in filter.chars().filter(|&letter| !image.contains(letter)) {
            let mut size = self.size();
            if let Some(n) = image.find(letter.to_ascii_lowercase()) {
                let (stride, dilation) = (self.choices.between(1, 2), self.choices.between(1, 2));
                size = self.choices.between(1, 3).min((extents[n] - 1) / dilation + 1);
                extents[n] = (extents[n] - 1 - (size - 1) * dilation) / stride + 1;
                input.map[n] = Subscript(0, vec![(n, stride as i64), (loops.len(), dilation as i64)]);
                strides.push(stride);
                dilations.push(dilation);
            }
            let fits = extents.iter().product::<usize>() * size <= MOST_ITERATIONS;
            extents.push(if fits || letter.is_uppercase() { size } else { 1 });
            loops.push(letter);
        }
        let order = |letters: &str| letters.chars().map(|letter| loops.find(letter).unwrap()).collect::<Vec<_>>();
        let [filter_shape, shape] =
            [filter, output].map(|own| order(own).iter().map(|&n| extents[n]).collect::<Vec<_>>());
        let map = |letters| order(letters).into_iter().map(Subscript::of_loop).collect();
        let wider = self.element();
        let is_wider =
            wider.bits() > ty.element.bits() && !matches!((ty.element, wider), (Element::Float(_), Element::Int(_)));
        let element = if is_wider { wider } else { ty.element };
        let second = self.obtain(ty.element, &filter_shape);
        let dest = self.without_aliases_of(first, |this| {
            this.without_aliases_of(second, |this| this.destination(element, &shape, true))
        });
        let nest = Nest {
            inputs: vec![input, Operand { id: second, map: map(filter) }],
            outputs: vec![Operand { id: dest, map: map(output) }],
            extents,
        };
        let body = self.body(&nest, |this, inputs, out| {
            let mut term = this.convert(inputs[0], element);
            if !operation.starts_with("pooling") {
                let factor = this.convert(inputs[1], element);
                term = this.arith(["muli", "mulf"], term, factor);
            }
            match element {
                _ if operation.ends_with("max") => this.arith(MAX, out, term),
                Element::Int(1) => this.arith(["ori"; 2], out, term),
                _ => this.add_exactly(out, term, nest.terms()),
            }
        });
        let list = |numbers: &[usize]| format!("dense<{numbers:?}> : tensor<{}xi64>", numbers.len());
        let windows = format!(" {{strides = {}, dilations = {}}}", list(&strides), list(&dilations));
        let (head, tail) =
            (format!("{operation}{}", if strides.is_empty() { "" } else { &windows }), self.arrow(&[dest]));
        self.add_nest(nest, body, &head, &tail);
    }

    /// A transpose, a broadcast or a copy.
    pub fn rearrangement(&mut self) {
        let source = self.any_array(1, 4);
        let (ty, size) = (self.ty(source), self.size());
        let (rank, mut extents) = (ty.shape.len(), ty.shape.clone());
        let mut order = self.shuffled((0..rank).collect());
        let (head, tail) = match self.choices.below(4) {
            2 if rank < 4 && ty.count() * size <= MOST_ELEMENTS => {
                let added = self.choices.below(rank + 1);
                order = (0..added).chain([rank]).chain(added..rank).collect();
                extents.push(size);
                ("broadcast", format!(" dimensions = [{added}]"))
            }
            3 if order.is_sorted() => ("copy", String::new()),
            _ => ("transpose", format!(" permutation = {order:?}")),
        };
        let shape: Vec<_> = order.iter().map(|&n| extents[n]).collect();
        let id = self.without_aliases_of(source, |this| this.destination(ty.element, &shape, false));
        let output = Operand { id, map: order.into_iter().map(Subscript::of_loop).collect() };
        let nest = Nest { extents, inputs: vec![whole(source, rank)], outputs: vec![output] };
        let (body, tail) =
            (self.body(&nest, |_, inputs, _| inputs[0]), if tail.is_empty() { self.arrow(&[id]) } else { tail });
        self.add_nest(nest, body, head, &tail);
    }

    fn add_nest(&mut self, nest: Nest, body: Body, head: &str, tail: &str) -> Id {
        let (inputs, outputs, on_memrefs) = (ids(&nest.inputs), ids(&nest.outputs), self.on_memrefs);
        self.used.extend(inputs.iter().chain(&outputs));
        let results: Vec<_> =
            outputs.iter().map(|&id| if on_memrefs { id } else { self.define(self.ty(id)) }).collect();
        let (first, start) = (results[0], if on_memrefs { String::new() } else { format!("{} = ", names(&results)) });
        let text = format!("{start}linalg.{head} ins({}) outs({}){tail}", self.typed(&inputs), self.typed(&outputs));
        self.block.push(&text, move |values| {
            if !on_memrefs {
                outputs
                    .iter()
                    .zip(&results)
                    .for_each(|(&id, &result)| values.arrays[result] = values.arrays[id].copy());
            }
            let arrays: Vec<_> = inputs.iter().chain(&results).map(|&id| values.arrays[id].clone()).collect();
            for iteration in indices(&nest.extents) {
                let place = |operand: &Operand| operand.map.iter().map(|own| own.at(&iteration)).collect::<Vec<_>>();
                let places: Vec<_> = nest.inputs.iter().chain(&nest.outputs).map(place).collect();
                body.counters.iter().zip(&iteration).for_each(|(&id, &at)| values.scalars[id] = Some(at as u64));
                body.arguments.iter().enumerate().for_each(|(n, &id)| values.scalars[id] = arrays[n].get(&places[n]));
                body.block.run(values);
                (inputs.len()..).zip(&body.yielded).for_each(|(n, &id)| arrays[n].set(&places[n], values.scalars[id]));
            }
        });
        first
    }
}

/// An operand whose dimensions are the first loops.
fn whole(id: Id, rank: usize) -> Operand {
    Operand { id, map: (0..rank).map(Subscript::of_loop).collect() }
}

fn ids(operands: &[Operand]) -> Vec<Id> {
    operands.iter().map(|operand| operand.id).collect()
}
