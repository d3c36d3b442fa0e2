//! Generates what makes arrays and moves their elements: slices, inserts, pads, concatenations and reshapes.

use super::array::{Array, Form, Id, Layout, Type, Values};
use super::builder::{Builder, MOST_ELEMENTS, WORD, join, name, names, spell};
use crate::Element;

#[derive(Clone, Copy)]
pub enum Offset {
    Fixed(usize),
    Counter(Id),
}

#[derive(Clone, Copy)]
pub struct Range {
    pub offset: Offset,
    pub size: usize,
    pub stride: usize,
}

/// A range of each dimension of an array.
#[derive(Clone)]
pub struct Slice {
    pub ranges: Vec<Range>,
    /// Whether the dimensions of size 1 are left out.
    pub drops_units: bool,
}

impl Slice {
    pub fn shape(&self) -> Vec<usize> {
        self.ranges.iter().map(|range| range.size).filter(|&size| size != 1 || !self.drops_units).collect()
    }

    pub fn text(&self) -> String {
        let offsets = self.ranges.iter().map(|range| match range.offset {
            Offset::Fixed(offset) => offset.to_string(),
            Offset::Counter(id) => name(id),
        });
        let (sizes, strides) =
            (self.ranges.iter().map(|range| range.size), self.ranges.iter().map(|range| range.stride));
        format!("[{}] [{}] [{}]", join(offsets), join(sizes), join(strides))
    }

    pub fn of(&self, whole: &Array, values: &Values) -> Array {
        let source_of = |index: &[usize]| {
            let place = |(range, at): (&Range, &usize)| match range.offset {
                Offset::Fixed(offset) => offset + at * range.stride,
                Offset::Counter(id) => values.scalars[id].unwrap() as usize + at * range.stride,
            };
            self.ranges.iter().zip(index).map(place).collect()
        };
        whole.view(&self.ranges.iter().map(|range| range.size).collect::<Vec<_>>(), source_of).reshaped(&self.shape())
    }

    fn layout_in(&self, whole: Layout) -> Layout {
        let pairs = || self.ranges.iter().zip(&whole.strides);
        let offset = pairs().fold(whole.offset, |sum, (range, stride)| match range.offset {
            Offset::Fixed(offset) => Some(sum? + offset * stride),
            Offset::Counter(_) => None,
        });
        let kept = pairs().filter(|(range, _)| range.size != 1 || !self.drops_units);
        Layout { strides: kept.map(|(range, stride)| range.stride * stride).collect(), offset }
    }
}

impl Builder<'_> {
    /// An array of this element and shape: one in scope, a part of one, or a new one.
    pub fn obtain(&mut self, element: Element, shape: &[usize]) -> Id {
        let way = self.choices.below(8);
        if way < 6
            && let Some(id) = self.find_array(|ty| ty.element == element && ty.shape == shape)
        {
            return id;
        }
        let is_larger =
            |ty: &Type| ty.shape.len() == shape.len() && ty.shape.iter().zip(shape).all(|(own, size)| own >= size);
        if way.is_multiple_of(2)
            && !shape.is_empty()
            && let Some(id) = self.find_array(|ty| ty.element == element && is_larger(ty))
        {
            let ranges = self.ty(id).shape.iter().zip(shape).map(|(&extent, &size)| self.range(extent, size)).collect();
            return self.slice_of(id, Slice { ranges, drops_units: false });
        }
        let ty = self.array_type(element, shape);
        if self.on_memrefs || !self.choices.one_in(3) {
            return self.argument(ty);
        }
        let data = self.data(element, shape);
        let mut items: Vec<_> = data.cells().iter().map(|cell| element.spell(cell.unwrap())).collect();
        for &size in shape.iter().rev() {
            items = items.chunks(size).map(|row| format!("[{}]", join(row))).collect();
        }
        self.add_array(ty, &format!("arith.constant dense<{}> : $t", items[0]), move |_| data.copy())
    }

    pub fn uninitialized(&mut self, element: Element, shape: &[usize]) -> Id {
        let (ty, shape) = (self.array_type(element, shape), shape.to_vec());
        let text = if self.on_memrefs { "memref.alloc() : $t" } else { "tensor.empty() : $t" };
        self.add_array(ty, text, move |_| Array::new(&shape, |_| None))
    }

    /// Adds an operation that changes `dest`: a memref in place, and a tensor as its result. Gives what is changed.
    pub fn update(&mut self, dest: Id, text: &str, change: impl Fn(&Array, &Values) + 'static) -> Id {
        if self.on_memrefs {
            self.block.push(text, move |values| change(&values.arrays[dest], values));
            return dest;
        }
        self.add_array(self.ty(dest), text, move |values| {
            let result = values.arrays[dest].copy();
            change(&result, values);
            result
        })
    }

    /// So many places in a dimension.
    fn range(&mut self, extent: usize, size: usize) -> Range {
        let stride = if self.choices.one_in(3) && (size - 1) * 2 < extent { 2 } else { 1 };
        let starts = extent - (size - 1) * stride;
        let offset = match self.counters.iter().rev().find(|&&(_, turns)| turns <= starts) {
            Some(&(counter, _)) if !self.choices.one_in(3) => Offset::Counter(counter),
            _ => Offset::Fixed(self.choices.below(starts.min(256))),
        };
        Range { offset, size, stride }
    }

    fn any_slice(&mut self, shape: &[usize]) -> Slice {
        let mut range = |&extent: &usize| {
            let sizes = [extent, self.size().min(extent), extent.div_ceil(2), 1, extent.max(2) - 1];
            let size = self.choices.pick(&sizes);
            self.range(extent, size)
        };
        Slice { ranges: shape.iter().map(&mut range).collect(), drops_units: self.choices.one_in(2) }
    }

    pub fn slice_of(&mut self, whole: Id, slice: Slice) -> Id {
        let (from, mut to) = (self.ty(whole), self.ty(whole).with_shape(&slice.shape()));
        if let Form::MemRef { layout, .. } = &mut to.form {
            *layout = Some(slice.layout_in(from.layout()));
        }
        let operation = if self.on_memrefs { "memref.subview" } else { "tensor.extract_slice" };
        let text = format!("{operation} {}{} : {from} to $t", name(whole), slice.text());
        self.add_array(to, &text, move |values| slice.of(&values.arrays[whole], values))
    }

    pub fn extract_slice(&mut self) {
        let whole = self.any_array(1, 4);
        let slice = self.any_slice(&self.ty(whole).shape);
        self.slice_of(whole, slice);
    }

    pub fn insert_slice(&mut self) {
        let dest = self.any_array(1, 4);
        let (ty, slice) = (self.ty(dest), self.any_slice(&self.ty(dest).shape));
        let source = self.without_aliases_of(dest, |this| this.obtain(ty.element, &slice.shape()));
        if self.on_memrefs {
            let part = self.slice_of(dest, slice);
            return self.copy(source, part);
        }
        let text = format!("tensor.insert_slice {} into {}{}", name(source), name(dest), slice.text());
        self.update(dest, &format!("{text} : {} into {ty}", self.ty(source)), move |result, values| {
            slice.of(result, values).assign(&values.arrays[source]);
        });
    }

    pub fn copy(&mut self, source: Id, dest: Id) {
        let text = format!("memref.copy {} : {} to {}", names(&[source, dest]), self.ty(source), self.ty(dest));
        self.update(dest, &text, move |dest, values| dest.assign(&values.arrays[source]));
    }

    /// Joins two neighbouring dimensions, or splits one in two.
    pub fn reshape(&mut self) {
        let source = self.any_array(1, 4);
        let from = self.ty(source);
        if matches!(from.form, Form::MemRef { layout: Some(_), .. }) {
            return;
        }
        let (mut shape, axis) = (from.shape.clone(), self.choices.below(from.shape.len()));
        let joins = axis + 1 < shape.len() && (shape.len() == 4 || self.choices.one_in(2));
        if joins {
            let inner = shape.remove(axis + 1);
            shape[axis] *= inner;
        } else {
            let inner = self.choices.pick(&(1..=shape[axis]).filter(|n| shape[axis] % n == 0).collect::<Vec<_>>());
            shape.splice(axis..=axis, [shape[axis] / inner, inner]);
        }
        let group = |n: usize| if n == axis { vec![n, n + 1] } else { vec![n + usize::from(n > axis)] };
        let groups: Vec<_> = (0..shape.len().min(from.shape.len())).map(group).collect();
        let (verb, sizes) =
            if joins { ("collapse", String::new()) } else { ("expand", format!(" output_shape {shape:?}")) };
        let text = format!("{}.{verb}_shape {} {groups:?}{sizes} : {from} into $t", from.dialect(), name(source));
        self.add_array(from.with_shape(&shape), &text, move |values| values.arrays[source].reshaped(&shape));
    }

    pub fn pad(&mut self) {
        let source = self.any_array(1, 4);
        let from = self.ty(source);
        let [low, high] = [(); 2].map(|()| from.shape.iter().map(|_| self.choices.below(3)).collect::<Vec<_>>());
        let shape: Vec<_> = (0..low.len()).map(|n| low[n] + from.shape[n] + high[n]).collect();
        if shape.iter().product::<usize>() > MOST_ELEMENTS {
            return;
        }
        let (body, (counters, padding)) = self.nested(|this| {
            let counters: Vec<_> = shape.iter().map(|_| this.declare(Type::scalar(Element::Index))).collect();
            let sources = if this.choices.one_in(4) { &counters[..] } else { &[] };
            let padding = this.expression(from.element, sources);
            (counters, padding)
        });
        let text = format!(
            "tensor.pad {} low{low:?} high{high:?} {{\n^body({}):\n{}  tensor.yield {}\n}} : {from} to $t",
            name(source),
            join(counters.iter().map(|&id| self.typed(&[id]))),
            body.text,
            self.typed(&[padding])
        );
        self.add_array(from.with_shape(&shape), &text, move |values| {
            let result = Array::new(&shape, |index| {
                counters.iter().zip(index).for_each(|(&id, &at)| values.scalars[id] = Some(at as u64));
                body.run(values);
                values.scalars[padding]
            });
            let inside = result.view(&from.shape, |index| index.iter().zip(&low).map(|(at, low)| at + low).collect());
            inside.assign(&values.arrays[source]);
            result
        });
    }

    pub fn concat(&mut self) {
        let mut parts = vec![self.any_array(1, 4)];
        let first = self.ty(parts[0]);
        let (axis, mut shape) = (self.choices.below(first.shape.len()), first.shape.clone());
        for _ in 0..self.choices.between(1, 2) {
            let mut own = first.shape.clone();
            own[axis] = if self.choices.one_in(2) { self.size().min(own[axis] + 3) } else { own[axis] };
            if first.count() / first.shape[axis] * (shape[axis] + own[axis]) <= MOST_ELEMENTS {
                shape[axis] += own[axis];
                parts.push(self.obtain(first.element, &own));
            }
        }
        let types = join(parts.iter().map(|&id| self.ty(id)));
        let text = format!("tensor.concat dim({axis}) {} : ({types}) -> $t", names(&parts));
        self.add_array(first.with_shape(&shape), &text, move |values| {
            Array::new(&shape, |index| {
                let (mut index, mut parts) = (index.to_vec(), parts.iter().map(|&id| &values.arrays[id]));
                let holder = parts
                    .find(|part| index[axis].checked_sub(part.shape[axis]).map(|rest| index[axis] = rest).is_none());
                holder.unwrap().get(&index)
            })
        });
    }

    /// An operation of `arith` or `math` on whole tensors.
    pub fn whole_tensors(&mut self) {
        let first = self.any_array(0, 4);
        let (ty, operation) = (self.ty(first), self.operation(self.ty(first).element));
        if operation.name.ends_with("extended") {
            return;
        }
        let mut operands: Vec<_> =
            operation.operands[..operation.operands.len() - 1].iter().map(|&own| self.obtain(own, &ty.shape)).collect();
        operands.push(first);
        let sizes: String = ty.shape.iter().map(|size| format!("{size}x")).collect();
        let text = spell(&operation.template(&[1]), &operands)
            .replace("$r = ", "")
            .replace("vector<1x", &format!("tensor<{sizes}"));
        self.add_array(Type { element: operation.result, ..ty.clone() }, &text, move |values| {
            Array::new(&ty.shape, |index| {
                operation
                    .evaluate(&operands.iter().map(|&id| values.arrays[id].get(index)).collect::<Option<Vec<_>>>()?)
            })
        });
    }

    /// An index for each dimension: a constant, a counter, or what is left of a scalar.
    fn position(&mut self, shape: &[usize]) -> Vec<Id> {
        let mut index = |&size: &usize| {
            let counters: Vec<_> = self.counters.iter().rev().filter(|&&(_, turns)| turns <= size).copied().collect();
            match self.choices.below(4) {
                0 | 1 if !counters.is_empty() => self.choices.pick(&counters).0,
                2 => {
                    let (any, size) = (self.scalar(WORD), self.constant(WORD, size as i64));
                    let rest = self.arith(["remui"; 2], any, size);
                    self.convert(rest, Element::Index)
                }
                _ => {
                    let at = self.choices.below(size.min(256));
                    self.constant(Element::Index, at as i64)
                }
            }
        };
        shape.iter().map(&mut index).collect()
    }

    pub fn read_element(&mut self) -> Id {
        let source = self.any_array(0, 4);
        let (ty, position) = (self.ty(source), self.position(&self.ty(source).shape));
        let operation = if self.on_memrefs { "memref.load" } else { "tensor.extract" };
        let text = format!("$r = {operation} {}[{}] : {ty}", name(source), names(&position));
        self.add_scalar(ty.element, &text, move |values| values.arrays[source].get(&index_at(&position, values)?))
    }

    pub fn write_element(&mut self, dest: Id) -> Id {
        let (ty, read) = (self.ty(dest), self.read_element());
        let (value, position) = (self.expression(ty.element, &[read]), self.position(&ty.shape));
        let start = if self.on_memrefs {
            format!("memref.store {},", name(value))
        } else {
            format!("tensor.insert {} into", name(value))
        };
        self.update(dest, &format!("{start} {}[{}] : {ty}", name(dest), names(&position)), move |dest, values| {
            match index_at(&position, values) {
                Some(index) => dest.set(&index, values.scalars[value]),
                None => dest.assign(&Array::new(&dest.shape, |_| None)),
            }
        })
    }
}

fn index_at(position: &[Id], values: &Values) -> Option<Vec<usize>> {
    position.iter().map(|&id| values.scalars[id].map(|at| at as usize)).collect()
}
