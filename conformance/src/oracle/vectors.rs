//! Generates operations of the `vector` dialect on values.

use super::builder::{Builder, WORD, evaluate};
use super::operations::Operation;
use super::program::{Id, Type, list, positions};
use super::value::{Lane, Value};
use crate::Element;

/// Longer vectors are slow to compile and show nothing new.
const MOST_LANES: usize = 12;

/// Each kind of reduction whose order does not matter, with the operation that it repeats.
const INTEGER_KINDS: [(&str, &str); 9] = [
    ("add", "addi"),
    ("mul", "muli"),
    ("and", "andi"),
    ("or", "ori"),
    ("xor", "xori"),
    ("minsi", "minsi"),
    ("minui", "minui"),
    ("maxsi", "maxsi"),
    ("maxui", "maxui"),
];
const FLOAT_KINDS: [&str; 4] = ["minnumf", "maxnumf", "minimumf", "maximumf"];

/// The number of the lane at a position.
fn lane(shape: &[usize], position: &[usize]) -> usize {
    shape.iter().zip(position).fold(0, |lane, (size, index)| lane * size + index)
}

fn with_last(ty: &Type, size: usize) -> Type {
    Type::new(ty.element, &[&ty.shape[..ty.shape.len() - 1], &[size]].concat())
}

impl Builder<'_> {
    pub fn vector_operation(&mut self) {
        let vector = self.find(Type::is_vector).filter(|_| !self.choices.one_in(4)).unwrap_or_else(|| {
            let ty = self.vector_type();
            self.obtain(&ty)
        });
        let operations = [
            Self::extract,
            Self::insert,
            Self::dynamic_element,
            Self::slice,
            Self::shuffle,
            Self::interleave,
            Self::transpose,
            Self::broadcast,
            Self::bitcast,
            Self::any_reduction,
            Self::outer_product,
        ];
        self.choices.pick(&operations)(self, vector);
    }

    /// Adds an operation that only moves lanes. `picks` count through all the operands' lanes.
    fn rearrange(
        &mut self,
        template: String,
        operands: &[Id],
        result: Type,
        picks: impl IntoIterator<Item = usize>,
    ) -> Id {
        let picks: Vec<usize> = picks.into_iter().collect();
        self.compute(template, operands, result, move |values, _| {
            let lanes: Vec<Lane> = values.iter().flat_map(Value::lanes).copied().collect();
            Ok(Value::Lanes(picks.iter().map(|&pick| lanes[pick]).collect()))
        })
    }

    pub fn assemble(&mut self, ty: &Type) -> Id {
        let parts = [(); 3].map(|()| self.obtain(&Type::scalar(ty.element)));
        let picks: Vec<usize> = (0..ty.lanes()).map(|_| self.choices.below(parts.len())).collect();
        let template =
            format!("$r = vector.from_elements {} : {ty}", list(picks.iter().map(|pick| format!("${pick}"))));
        self.rearrange(template, &parts, ty.clone(), picks)
    }

    pub fn flatten(&mut self, vector: Id) -> Id {
        let from = self.ty(vector);
        let to = Type::new(from.element, &[from.lanes()]);
        if from.shape.len() < 2 {
            return vector;
        }
        self.rearrange(format!("$r = vector.shape_cast $0 : {from} to {to}"), &[vector], to, 0..from.lanes())
    }

    /// One word that depends on every lane of a vector of words, and on their order.
    pub fn checksum(&mut self, vector: Id) -> Id {
        let vector = self.flatten(vector);
        let ty = self.ty(vector);
        let weights =
            self.constant(&ty, (0..ty.lanes() as u32).map(|lane| 1031u32.wrapping_pow(lane).into()).collect());
        let terms = self.apply(Operation::named("muli", WORD), &[vector, weights]);
        self.reduce(terms, INTEGER_KINDS[0])
    }

    /// A position in some outer dimensions, the type found there, and its first lane.
    fn part(&mut self, ty: &Type) -> (String, Type, usize) {
        let (outer, inner) = ty.shape.split_at(self.choices.between(1, ty.shape.len()));
        let position: Vec<usize> = outer.iter().map(|&size| self.choices.below(size)).collect();
        let part = Type::new(ty.element, inner);
        let first = lane(outer, &position) * part.lanes();
        (list(position), part, first)
    }

    fn extract(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let (position, part, first) = self.part(&ty);
        let template = format!("$r = vector.extract $0[{position}] : {part} from {ty}");
        self.rearrange(template, &[vector], part.clone(), first..first + part.lanes())
    }

    fn insert(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let (position, part, first) = self.part(&ty);
        let (new, lanes) = (self.obtain(&part), ty.lanes());
        let picks = (0..first).chain(lanes..lanes + part.lanes()).chain(first + part.lanes()..lanes);
        self.rearrange(format!("$r = vector.insert $1, $0[{position}] : {part} into {ty}"), &[vector, new], ty, picks)
    }

    fn dynamic_element(&mut self, vector: Id) -> Id {
        let vector = self.flatten(vector);
        let ty = self.ty(vector);
        let (scalar, lanes) = (Type::scalar(ty.element), ty.lanes());
        let index = self.bounded(Element::Index, lanes);
        if self.choices.one_in(2) {
            let template = format!("$r = vector.extract $0[$1] : {scalar} from {ty}");
            return self.compute(template, &[vector, index], scalar, move |values, _| {
                Ok(Value::Lanes(vec![values[0].lanes()[values[1].below(lanes)?]]))
            });
        }
        let new = self.obtain(&scalar);
        let template = format!("$r = vector.insert $2, $0[$1] : {scalar} into {ty}");
        self.compute(template, &[vector, index, new], ty, move |values, _| {
            let mut result = values[0].lanes().to_vec();
            result[values[1].below(lanes)?] = values[2].lanes()[0];
            Ok(Value::Lanes(result))
        })
    }

    fn slice(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let (offsets, sizes) = self.window(&ty.shape);
        let covered: Vec<usize> =
            positions(&sizes).iter().map(|position| lane(&ty.shape, &offsets) + lane(&ty.shape, position)).collect();
        let (part, strides) = (Type::new(ty.element, &sizes), vec![1; sizes.len()]);
        let place = format!("offsets = {offsets:?}, strides = {strides:?}");
        if self.choices.one_in(2) {
            let template =
                format!("$r = vector.extract_strided_slice $0 {{{place}, sizes = {sizes:?}}} : {ty} to {part}");
            return self.rearrange(template, &[vector], part, covered);
        }
        let (new, lanes) = (self.obtain(&part), ty.lanes());
        let picks = (0..lanes).map(|old| covered.iter().position(|&it| it == old).map_or(old, |new| lanes + new));
        let template = format!("$r = vector.insert_strided_slice $1, $0 {{{place}}} : {part} into {ty}");
        self.rearrange(template, &[vector, new], ty, picks)
    }

    /// The offsets and sizes of a box within a shape.
    fn window(&mut self, shape: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let along = |&size: &usize| {
            let offset = self.choices.below(size);
            (offset, self.choices.between(1, size - offset))
        };
        shape.iter().map(along).unzip()
    }

    fn shuffle(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let other = self.obtain(&ty);
        let row = ty.lanes() / ty.shape[0];
        let count = self.choices.between(1, (8 / row).max(1));
        let rows: Vec<usize> = (0..count).map(|_| self.choices.below(2 * ty.shape[0])).collect();
        let result = Type::new(ty.element, &[&[count], &ty.shape[1..]].concat());
        let picks = rows.iter().flat_map(|number| number * row..(number + 1) * row);
        self.rearrange(format!("$r = vector.shuffle $0, $1 {rows:?} : {ty}, {ty}"), &[vector, other], result, picks)
    }

    fn interleave(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let (lanes, last) = (ty.lanes(), ty.shape[ty.shape.len() - 1]);
        if 2 * lanes <= MOST_LANES && (last % 2 == 1 || self.choices.one_in(2)) {
            let (other, result) = (self.obtain(&ty), with_last(&ty, 2 * last));
            let picks = (0..lanes).flat_map(|lane| [lane, lanes + lane]);
            self.rearrange(format!("$r = vector.interleave $0, $1 : {ty} -> {result}"), &[vector, other], result, picks)
        } else if last % 2 == 0 {
            let (odd, result) = (self.choices.below(2), with_last(&ty, last / 2));
            let template =
                format!("{} = vector.deinterleave $0 : {ty} -> {result}", ["$r, $r_odd", "$r_even, $r"][odd]);
            self.rearrange(template, &[vector], result, (odd..lanes).step_by(2))
        } else {
            self.shuffle(vector)
        }
    }

    fn transpose(&mut self, vector: Id) -> Id {
        let ty = self.ty(vector);
        let rank = ty.shape.len();
        let mut order: Vec<usize> = (0..rank).rev().collect();
        order.swap(0, self.choices.below(rank.max(2) - 1));
        let result = Type::new(ty.element, &order.iter().map(|&from| ty.shape[from]).collect::<Vec<_>>());
        let picks = positions(&result.shape).into_iter().map(|position| {
            let mut source = vec![0; rank];
            order.iter().zip(position).for_each(|(&from, index)| source[from] = index);
            lane(&ty.shape, &source)
        });
        let template = format!("$r = vector.transpose $0, {order:?} : {ty} to {result}");
        self.rearrange(template, &[vector], result, picks)
    }

    /// Broadcasts something to the type of `like`.
    fn broadcast(&mut self, like: Id) -> Id {
        let to = self.ty(like);
        let dropped = self.choices.between(0, to.shape.len());
        let shape: Vec<usize> = to.shape[dropped..].iter().map(|&size| self.choices.pick(&[size, 1])).collect();
        let from = Type::new(to.element, &shape);
        let source = self.obtain(&from);
        let picks = positions(&to.shape).into_iter().map(|position| {
            lane(&shape, &position[dropped..].iter().zip(&shape).map(|(index, size)| index % size).collect::<Vec<_>>())
        });
        self.rearrange(format!("$r = vector.broadcast $0 : {from} to {to}"), &[source], to, picks)
    }

    fn bitcast(&mut self, vector: Id) -> Id {
        let from = self.ty(vector);
        let Element::Int(old) = from.element else { return self.extract(vector) };
        let row = from.shape[from.shape.len() - 1] * old as usize;
        let fits = |&new: &usize| row.is_multiple_of(new) && from.lanes() * old as usize / new <= MOST_LANES;
        let widths: Vec<usize> = [old as usize, 1, 2, 4, 8, 16, 24, 32, 48, 64].into_iter().filter(fits).collect();
        let new = if widths.is_empty() { old as usize } else { self.choices.pick(&widths) };
        let to = Type { element: Element::Int(new as u32), ..with_last(&from, row / new) };
        self.compute(format!("$r = vector.bitcast $0 : {from} to {to}"), &[vector], to, move |values, _| {
            let bits: Vec<Lane> =
                values[0].lanes().iter().flat_map(|&lane| (0..old).map(move |bit| Some(lane? >> bit & 1))).collect();
            let join = |bits: &[Lane]| bits.iter().rev().try_fold(0, |lane, &bit| Some(lane << 1 | bit?));
            Ok(Value::Lanes(bits.chunks(new).map(join).collect()))
        })
    }

    fn any_reduction(&mut self, vector: Id) -> Id {
        let kind = match self.ty(vector).element {
            Element::Float(_) => self.choices.pick(&FLOAT_KINDS.map(|kind| (kind, kind))),
            _ => self.choices.pick(&INTEGER_KINDS),
        };
        let flat = self.flatten(vector);
        self.reduce(flat, kind)
    }

    fn reduce(&mut self, vector: Id, (kind, name): (&str, &str)) -> Id {
        let ty = self.ty(vector);
        let operation = Operation::named(name, ty.element);
        let template = format!("$r = vector.reduction <{kind}>, $0 : {ty} into {}", ty.element);
        self.compute(template, &[vector], Type::scalar(ty.element), move |values, _| {
            let lanes = values[0].lanes();
            let total = lanes[1..].iter().try_fold(lanes[0], |total, &lane| evaluate(&operation, &[total, lane]))?;
            Ok(Value::Lanes(vec![total]))
        })
    }

    /// Accumulates into a matrix of integers.
    fn outer_product(&mut self, matrix: Id) -> Id {
        let ty = self.ty(matrix);
        let (Element::Int(_), &[rows, columns]) = (ty.element, &ty.shape[..]) else { return self.insert(matrix) };
        let [left, right] = [rows, columns].map(|size| self.obtain(&Type::new(ty.element, &[size])));
        let (kind, name) = self.choices.pick(&INTEGER_KINDS);
        let [multiply, combine] = ["muli", name].map(|name| Operation::named(name, ty.element));
        let template = format!(
            "$r = vector.outerproduct $0, $1, $2 {{kind = #vector.kind<{kind}>}} : {}, {}",
            self.ty(left),
            self.ty(right)
        );
        self.compute(template, &[left, right, matrix], ty, move |values, _| {
            let lanes = values[2].lanes().iter().enumerate().map(|(lane, &old)| {
                let factors = [values[0].lanes()[lane / columns], values[1].lanes()[lane % columns]];
                evaluate(&combine, &[evaluate(&multiply, &factors)?, old])
            });
            lanes.collect::<Result<_, _>>().map(Value::Lanes)
        })
    }
}
