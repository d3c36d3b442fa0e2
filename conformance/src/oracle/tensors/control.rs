//! Generates the steps of a program, and the host's loops and branches around them.

use super::array::{Id, Type, Values};
use super::builder::{Builder, join, name, names};
use super::movement::{Offset, Range, Slice};
use crate::Element;
use crate::oracle::choices::Choices;

impl Builder<'_> {
    /// Adds the next step, and says whether there was one.
    pub fn step(&mut self) -> bool {
        let Some(bytes) = self.steps.next() else { return false };
        let outer = std::mem::replace(&mut self.choices, Choices::new(bytes));
        match self.choices.below(27) {
            4..7 => self.named(),
            7 | 8 => self.rearrangement(),
            9 | 10 => self.extract_slice(),
            11 | 12 => self.insert_slice(),
            13 | 14 => self.reshape(),
            15 if !self.on_memrefs => self.pad(),
            16 if !self.on_memrefs => self.concat(),
            17 if !self.on_memrefs => self.whole_tensors(),
            15 | 16 | 18 => {
                let dest = self.any_array(0, 4);
                match self.choices.below(4) {
                    0 | 1 => self.change_elements(dest),
                    2 => self.fill(dest),
                    _ => self.write_element(dest),
                };
            }
            19 => _ = self.read_element(),
            20 | 21 if self.counters.len() < 2 => self.host_loop(),
            22 if self.counters.is_empty() => self.element_loop(),
            22 => self.branch(),
            23 if self.counters.is_empty() => self.parallel_loop(),
            24 | 25 => self.normalization(),
            26 if self.counters.is_empty() => self.layer(),
            _ => self.generic(),
        }
        self.choices = outer;
        true
    }

    fn counter(&mut self, turns: usize) -> Id {
        let counter = self.define(Type::scalar(Element::Index));
        self.counters.push((counter, turns));
        counter
    }

    /// A few turns of some steps, with arrays that go from each turn to the next.
    fn host_loop(&mut self) {
        let carried: Vec<_> = (0..self.choices.between(1, 2)).map(|_| self.any_array(0, 4)).collect();
        let turns = self.choices.pick(&[2, 3, 2, 1, 0]);
        self.counted_loop(turns, &carried, |this, current| {
            (0..this.choices.below(3)).for_each(|_| _ = this.step());
            let mut next = |&id: &Id| match this.choices.below(3) {
                0 | 1 => this.change_elements(id),
                _ => this.obtain(this.ty(id).element, &this.ty(id).shape),
            };
            current.iter().map(&mut next).collect()
        });
    }

    /// A loop that reads and writes single elements, often those of an earlier turn.
    fn element_loop(&mut self) {
        let dest = self.any_array(1, 2);
        self.loops_over(dest, &self.ty(dest).shape);
    }

    fn loops_over(&mut self, dest: Id, shape: &[usize]) -> Id {
        let Some((&turns, inner)) = shape.split_first() else { return self.write_element(dest) };
        self.counted_loop(turns.min(70), &[dest], |this, current| vec![this.loops_over(current[0], inner)])[0]
    }

    /// `turn` gets the carried arrays, and gives their next values. Memrefs are changed in place, and not carried.
    fn counted_loop(
        &mut self,
        turns: usize,
        carried: &[Id],
        turn: impl FnOnce(&mut Self, &[Id]) -> Vec<Id>,
    ) -> Vec<Id> {
        let [start, end, step] = [0, turns as i64, 1].map(|number| name(self.constant(Element::Index, number)));
        let initial = if self.on_memrefs { Vec::new() } else { carried.to_vec() };
        let (body, (counter, current, mut next)) = self.nested(|this| {
            let counter = this.counter(turns);
            let current: Vec<_> = initial.iter().map(|&id| this.define(this.ty(id))).collect();
            let next = turn(this, if this.on_memrefs { carried } else { &current });
            (counter, current, next)
        });
        next.truncate(initial.len());
        let results: Vec<_> = initial.iter().map(|&id| self.define(self.ty(id))).collect();
        let head = format!("scf.for {} = {start} to {end} step {step}", name(counter));
        let pairs = join(current.iter().zip(&initial).map(|(&own, &id)| format!("{} = {}", name(own), name(id))));
        let types = join(initial.iter().map(|&id| self.ty(id)));
        let text = match self.on_memrefs {
            true => format!("{head} {{\n{}}}", body.text),
            false => format!(
                "{} = {head} iter_args({pairs}) -> ({types}) {{\n{}  scf.yield {}\n}}",
                names(&results),
                body.text,
                self.typed(&next)
            ),
        };
        let outcome = if self.on_memrefs { carried.to_vec() } else { results.clone() };
        self.block.push(&text, move |values| {
            let mut state: Vec<_> = initial.iter().map(|&id| values.arrays[id].clone()).collect();
            for turn in 0..turns {
                values.scalars[counter] = Some(turn as u64);
                current.iter().zip(state).for_each(|(&id, array)| values.arrays[id] = array);
                body.run(values);
                state = next.iter().map(|&id| values.arrays[id].clone()).collect();
            }
            results.iter().zip(state).for_each(|(&id, array)| values.arrays[id] = array);
        });
        outcome
    }

    /// Changes an array on all turns of the innermost loop but its second.
    fn branch(&mut self) {
        let (dest, counter) = (self.any_array(0, 4), self.counters[self.counters.len() - 1].0);
        let one = self.constant(Element::Index, 1);
        let condition = self.arith(["cmpi ne"; 2], counter, one);
        let (body, changed) = self.nested(|this| this.change_elements(dest));
        let (head, is_taken) =
            (format!("scf.if {}", name(condition)), move |scalars: &[_]| scalars[condition] == Some(1));
        if self.on_memrefs {
            let text = format!("{head} {{\n{}}}", body.text);
            return self.block.push(&text, move |values| {
                if is_taken(&values.scalars) {
                    body.run(values)
                }
            });
        }
        let [then, otherwise] = [changed, dest].map(|id| format!("  scf.yield {}\n}}", self.typed(&[id])));
        self.add_array(
            self.ty(dest),
            &format!("{head} -> $t {{\n{}{then} else {{\n{otherwise}", body.text),
            move |values| {
                if !is_taken(&values.scalars) {
                    return values.arrays[dest].clone();
                }
                body.run(values);
                values.arrays[changed].clone()
            },
        );
    }

    /// An `scf.forall` in which each iteration changes its own row of an array.
    fn parallel_loop(&mut self) {
        let dest = self.any_array(1, 3);
        let (ty, on_memrefs) = (self.ty(dest), self.on_memrefs);
        let (rows, shared) = (ty.shape[0].min(12), if on_memrefs { dest } else { self.declare(ty.clone()) });
        let (body, (counter, slice, changed)) = self.nested(|this| {
            let counter = this.counter(rows);
            let mut ranges: Vec<_> =
                ty.shape.iter().map(|&size| Range { offset: Offset::Fixed(0), size, stride: 1 }).collect();
            ranges[0] = Range { offset: Offset::Counter(counter), size: 1, stride: 1 };
            let slice = Slice { ranges, drops_units: this.choices.one_in(2) };
            let row = this.slice_of(shared, slice.clone());
            (counter, slice, this.change_elements(row))
        });
        let head = format!("scf.forall ({}) in ({rows})", name(counter));
        let insert =
            format!("{} into {}{} : {} into {ty}", name(changed), name(shared), slice.text(), self.ty(changed));
        let text = match on_memrefs {
            true => format!("{head} {{\n{}}}", body.text),
            false => format!(
                "{head} shared_outs({} = {}) -> {ty} {{\n{}  scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} }}\n}}",
                name(shared),
                name(dest),
                body.text
            ),
        };
        let run = move |values: &mut Values| {
            if !on_memrefs {
                values.arrays[shared] = values.arrays[dest].copy();
            }
            for row in 0..rows {
                values.scalars[counter] = Some(row as u64);
                body.run(values);
                slice.of(&values.arrays[shared], values).assign(&values.arrays[changed]);
            }
            values.arrays[shared].clone()
        };
        if on_memrefs {
            self.block.push(&text, move |values| drop(run(values)))
        } else {
            _ = self.add_array(ty, &text, run)
        }
    }
}
