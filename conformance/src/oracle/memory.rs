//! Generates memory, views of it, and accesses through them.

use std::rc::Rc;

use super::builder::{BOOL, Builder, evaluate};
use super::choices::Choices;
use super::operations::Operation;
use super::program::{Action, INVOCATIONS, Id, Layout, Root, Space, Type, list, positions};
use super::value::{Memory, Stop, Value, View};
use crate::Element;

/// Each kind of atomic on integers, with the operation that it applies.
const ATOMICS: [(&str, &str); 9] = [
    ("addi", "addi"),
    ("muli", "muli"),
    ("andi", "andi"),
    ("ori", "ori"),
    ("xori", "xori"),
    ("maxs", "maxsi"),
    ("maxu", "maxui"),
    ("mins", "minsi"),
    ("minu", "minui"),
];

fn view_type(element: Element, shape: &[usize], strides: Vec<Option<usize>>, space: Space) -> Type {
    Type { layout: Some(Layout { strides, space }), ..Type::new(element, shape) }
}

fn layout(view: &Type) -> &Layout {
    view.layout.as_ref().expect("a memref")
}

/// `$first, $first + 1` and so on, one for each dimension.
fn placeholders(first: usize, view: &Type) -> String {
    list((first..first + view.shape.len()).map(|operand| format!("${operand}")))
}

/// The address of each lane of `shape` from a position in a view, or `None` for a lane beyond the view's edge.
/// `values` are the view and then the position.
fn addresses(ty: &Type, values: &[Value], shape: &[usize]) -> Result<Vec<Option<usize>>, Stop> {
    let start = ty.shape.iter().zip(&values[1..]).map(|(&size, index)| index.below(size));
    let start = start.collect::<Result<Vec<usize>, _>>()?;
    let address = |step: Vec<usize>| {
        let mut position = start.clone();
        position.iter_mut().rev().zip(step.iter().rev()).for_each(|(index, step)| *index += step);
        position.iter().zip(&ty.shape).all(|(index, size)| index < size).then(|| values[0].view().address(&position))
    };
    Ok(positions(shape).into_iter().map(address).collect())
}

/// The same, where every lane has to be inside.
fn addresses_inside(ty: &Type, values: &[Value], shape: &[usize]) -> Result<Vec<usize>, Stop> {
    addresses(ty, values, shape)?.into_iter().collect::<Option<_>>().ok_or(Stop::Undefined)
}

/// Whether `vector.load` can read this type from the view.
fn holds(view: &Type, data: &Type) -> bool {
    view.layout.as_ref().is_some_and(|layout| {
        view.element == data.element
            && (data.shape.is_empty() || layout.strides.last() == Some(&Some(1)))
            && data.shape.len() <= view.shape.len()
            && data.shape.iter().rev().zip(view.shape.iter().rev()).all(|(lanes, size)| lanes <= size)
    })
}

impl Builder<'_> {
    /// Adds a root, and returns the invocation's view of it. Only a buffer takes initial values.
    pub fn root(
        &mut self,
        invocation: Id,
        element: Element,
        shape: [usize; 2],
        space: Space,
        mut initial: impl FnMut(&mut Choices) -> u64,
    ) -> Id {
        let [rows, columns] = shape;
        let count = if space == Space::Buffer { INVOCATIONS * rows * columns } else { 0 };
        let root = Root { element, shape, space, initial: (0..count).map(|_| initial(&mut self.choices)).collect() };
        let (number, ty) = (self.program.roots.len(), view_type(element, &shape, vec![Some(columns), Some(1)], space));
        let template =
            format!("$r = memref.subview %root{number}[$0, 0, 0] [1, {rows}, {columns}] [1, 1, 1] : {root} to {ty}");
        self.program.roots.push(root);
        self.compute(template, &[invocation], ty, move |values, _| {
            let offset = values[0].below(INVOCATIONS)? * rows * columns;
            Ok(Value::View(View { root: number, offset, strides: vec![columns, 1] }))
        })
    }

    /// Adds workgroup or private memory, filled from the start.
    pub fn scratch_memory(&mut self, invocation: Id) {
        let (element, space) = (self.element(), self.choices.pick(&[Space::Workgroup, Space::Private]));
        let columns = self.choices.between(2, 5);
        let view = self.root(invocation, element, [1, columns], space, |_| 0);
        let contents = self.obtain(&Type::new(element, &[columns]));
        let zero = self.splat(&Type::scalar(Element::Index), 0);
        self.store(contents, view, &[zero, zero]);
    }

    pub fn memory_operation(&mut self) {
        let Some(view) = self.find(|ty| !ty.is_data()) else { return };
        match self.choices.below(9) {
            0 => self.load(view),
            1 | 2 => self.store_anything(view),
            3 => self.atomic(view),
            4 => self.transfer(view),
            _ => {
                let derive = [Self::subview, Self::either_subview, Self::transposed, Self::reshaped];
                let derived = self.choices.pick(&derive)(self, view);
                self.choices.pick(&[Self::load, Self::store_anything])(self, derived);
            }
        }
    }

    /// Adds an operation on memory that has no result.
    fn effect(
        &mut self,
        template: String,
        operands: &[Id],
        effect: impl Fn(&[Value], &mut Memory) -> Result<(), Stop> + 'static,
    ) {
        let meaning =
            Rc::new(move |values: &[Value], memory: &mut Memory| effect(values, memory).map(|()| Value::NOTHING));
        self.add(Action::Simple { template, meaning }, operands, &[], Vec::new());
    }

    /// Indices at which `shape` lies within the view.
    pub fn position(&mut self, view: &Type, shape: &[usize]) -> Vec<Id> {
        let extents = [&vec![1; view.shape.len() - shape.len()], shape].concat();
        let index = |(size, extent): (&usize, usize)| match size - extent {
            0 => self.splat(&Type::scalar(Element::Index), 0),
            room => self.bounded(Element::Index, room + 1),
        };
        view.shape.iter().zip(extents).map(index).collect()
    }

    /// A scalar or vector that the view holds.
    pub fn held_type(&mut self, view: &Type) -> Type {
        let vector = Type::new(view.element, &[self.choices.between(1, view.shape[view.shape.len() - 1].min(6))]);
        if holds(view, &vector) && self.choices.one_in(3) { vector } else { Type::scalar(view.element) }
    }

    pub fn load(&mut self, view: Id) {
        let data = self.held_type(&self.ty(view));
        self.load_from(view, data);
    }

    /// Loads a value of this type, if a view holds one.
    pub fn load_as(&mut self, data: &Type) -> Option<Id> {
        // An index is never loaded: its load would need indices too, and the recursion might not end.
        let view = self.find(|view| data != &Type::scalar(Element::Index) && holds(view, data))?;
        Some(self.load_from(view, data.clone()))
    }

    fn load_from(&mut self, view: Id, data: Type) -> Id {
        let position = self.position(&self.ty(view), &data.shape);
        self.load_at(view, data, &position)
    }

    pub fn load_at(&mut self, view: Id, data: Type, position: &[Id]) -> Id {
        let (ty, operands) = (self.ty(view), [&[view], position].concat());
        let place = format!("$0[{}] : {ty}", placeholders(1, &ty));
        let template = if data.is_vector() {
            format!("$r = vector.load {place}, {data}")
        } else {
            format!("$r = memref.load {place}")
        };
        self.compute(template, &operands, data.clone(), move |values, memory| {
            let root = &memory[values[0].view().root];
            Ok(Value::Lanes(addresses_inside(&ty, values, &data.shape)?.into_iter().map(|at| root[at]).collect()))
        })
    }

    fn store_anything(&mut self, view: Id) {
        let ty = self.ty(view);
        let data = self.held_type(&ty);
        let (value, position) = (self.obtain(&data), self.position(&ty, &data.shape));
        self.store(value, view, &position);
    }

    pub fn store(&mut self, value: Id, view: Id, position: &[Id]) {
        let (data, ty) = (self.ty(value), self.ty(view));
        let place = format!("$0, $1[{}] : {ty}", placeholders(2, &ty));
        let template =
            if data.is_vector() { format!("vector.store {place}, {data}") } else { format!("memref.store {place}") };
        self.effect(template, &[&[value, view], position].concat(), move |values, memory| {
            let root = &mut memory[values[1].view().root];
            let addresses = addresses_inside(&ty, &values[1..], &data.shape)?;
            addresses.into_iter().zip(values[0].lanes()).for_each(|(at, &lane)| root[at] = lane);
            Ok(())
        });
    }

    fn atomic(&mut self, view: Id) {
        let ty = self.ty(view);
        let (kind, name) = match ty.element {
            Element::Int(..=32) => self.choices.pick(&ATOMICS),
            Element::Float(_) => self.choices.pick(&["addf", "mulf", "maximumf", "minnumf"].map(|kind| (kind, kind))),
            _ => return self.store_anything(view),
        };
        let (scalar, operation) = (Type::scalar(ty.element), Operation::named(name, ty.element));
        let operands = [vec![self.obtain(&scalar), view], self.position(&ty, &[])].concat();
        let template =
            format!("$r = memref.atomic_rmw {kind} $0, $1[{}] : ({scalar}, {ty}) -> {scalar}", placeholders(2, &ty));
        self.compute(template, &operands, scalar, move |values, memory| {
            let cell = &mut memory[values[1].view().root][addresses_inside(&ty, &values[1..], &[])?[0]];
            let new = evaluate(&operation, &[*cell, values[0].lanes()[0]])?;
            Ok(Value::Lanes(vec![std::mem::replace(cell, new)]))
        });
    }

    /// A read or write that may overhang the view.
    fn transfer(&mut self, view: Id) {
        let ty = self.ty(view);
        let shape = self.choices.pick(&[&[3][..], &[4], &[2, 2], &[1, 3]]);
        let data = Type::new(ty.element, &shape[shape.len().saturating_sub(ty.shape.len())..]);
        let (position, place) = (self.position(&ty, &[]), format!("$1[{}]", placeholders(2, &ty)));
        if self.choices.one_in(2) {
            let operands = [vec![self.obtain(&Type::scalar(ty.element)), view], position].concat();
            let template = format!("$r = vector.transfer_read {place}, $0 : {ty}, {data}");
            self.compute(template, &operands, data.clone(), move |values, memory| {
                let (root, padding) = (&memory[values[1].view().root], values[0].lanes()[0]);
                let addresses = addresses(&ty, &values[1..], &data.shape)?;
                Ok(Value::Lanes(addresses.into_iter().map(|at| at.map_or(padding, |at| root[at])).collect()))
            });
        } else {
            let operands = [vec![self.obtain(&data), view], position].concat();
            self.effect(
                format!("vector.transfer_write $0, {place} : {data}, {ty}"),
                &operands,
                move |values, memory| {
                    for (at, &lane) in addresses(&ty, &values[1..], &data.shape)?.into_iter().zip(values[0].lanes()) {
                        at.into_iter().for_each(|at| memory[values[1].view().root][at] = lane);
                    }
                    Ok(())
                },
            );
        }
    }

    /// The size and step of a subview along each dimension.
    fn spans(&mut self, view: Id) -> Vec<(usize, usize)> {
        let span = |size: usize| {
            let step = self.choices.pick(&[1, 1, 2]);
            (self.choices.between(1, size.div_ceil(step)), step)
        };
        self.program.types[view].shape.iter().copied().map(span).collect()
    }

    fn subview(&mut self, view: Id) -> Id {
        let spans = self.spans(view);
        self.subview_with(view, &spans)
    }

    fn subview_with(&mut self, view: Id, spans: &[(usize, usize)]) -> Id {
        let from = self.ty(view);
        let (sizes, steps): (Vec<usize>, Vec<usize>) = spans.iter().copied().unzip();
        let extents: Vec<usize> = spans.iter().map(|(size, step)| (size - 1) * step + 1).collect();
        let strides = layout(&from).strides.iter().zip(&steps).map(|(&stride, step)| Some(stride? * step)).collect();
        let to = view_type(from.element, &sizes, strides, layout(&from).space);
        let operands = [vec![view], self.position(&from, &extents)].concat();
        let template =
            format!("$r = memref.subview $0[{}] {sizes:?} {steps:?} : {from} to {to}", placeholders(1, &from));
        self.compute(template, &operands, to, move |values, _| {
            let strides = values[0].view().strides.iter().zip(&steps).map(|(stride, step)| stride * step).collect();
            let offset = addresses_inside(&from, values, &extents)?[0];
            Ok(Value::View(View { root: values[0].view().root, offset, strides }))
        })
    }

    /// Selects between two subviews of one size, whose strides may differ.
    fn either_subview(&mut self, view: Id) -> Id {
        let strided = self.spans(view);
        let dense: Vec<_> = strided.iter().map(|&(size, _)| (size, 1)).collect();
        let [yes, no] = [strided, dense].map(|spans| {
            let subview = self.subview_with(view, &spans);
            let from = self.ty(subview);
            let to = view_type(from.element, &from.shape, vec![None; spans.len()], layout(&from).space);
            self.compute(format!("$r = memref.cast $0 : {from} to {to}"), &[subview], to, |values, _| {
                Ok(values[0].clone())
            })
        });
        let (condition, ty) = (self.obtain(&Type::scalar(BOOL)), self.ty(yes));
        self.compute(format!("$r = arith.select $0, $1, $2 : {ty}"), &[condition, yes, no], ty, |values, _| {
            Ok(values[2 - values[0].known()? as usize].clone())
        })
    }

    fn transposed(&mut self, view: Id) -> Id {
        let from = self.ty(view);
        let [rows, columns] = from.shape[..] else { return view };
        let strides = layout(&from).strides.iter().rev().copied().collect();
        let to = view_type(from.element, &[columns, rows], strides, layout(&from).space);
        self.compute(format!("$r = memref.transpose $0 (i, j) -> (j, i) : {from} to {to}"), &[view], to, |values, _| {
            let view = values[0].view();
            Ok(Value::View(View { strides: vec![view.strides[1], view.strides[0]], ..view.clone() }))
        })
    }

    /// Collapses a dense matrix to a row, or expands a row of even length to a matrix.
    fn reshaped(&mut self, view: Id) -> Id {
        let from = self.ty(view);
        let (shape, strides) = match (&from.shape[..], &layout(&from).strides[..]) {
            (&[rows, columns], &[Some(stride), Some(1)]) if stride == columns => (vec![rows * columns], vec![1]),
            (&[size], &[Some(stride)]) if size % 2 == 0 => (vec![size / 2, 2], vec![2 * stride, stride]),
            _ => return self.subview(view),
        };
        let to = view_type(from.element, &shape, strides.iter().copied().map(Some).collect(), layout(&from).space);
        let template = match shape.len() {
            1 => format!("$r = memref.collapse_shape $0 [[0, 1]] : {from} into {to}"),
            _ => format!("$r = memref.expand_shape $0 [[0, 1]] output_shape {shape:?} : {from} into {to}"),
        };
        self.compute(template, &[view], to, move |values, _| {
            Ok(Value::View(View { strides: strides.clone(), ..values[0].view().clone() }))
        })
    }
}
