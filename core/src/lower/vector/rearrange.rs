//! Operations that move lanes about, or make them up.

use super::{Indexer, Lanes, coordinate, divisor, stride};
use crate::base::Result;
use crate::convert::{Repr, Shape};
use crate::ir::{DYNAMIC, Key, Op, OpKind, TypeData};
use crate::lower::scalar::Num;
use crate::lower::state::{Lowering, Predicate};
use crate::spv::Val;
use spirv::Op as Spv;

/// Which of a vector's equal parts an `extract` or `insert` means.
#[derive(Clone, Copy)]
enum Position<'a> {
    Fixed(u32),
    Computed(Val<'a>),
    Poison,
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(in crate::lower) fn rearrange(&mut self, op: &Op) -> Result {
        let made = match op.kind {
            OpKind::Select => return self.select(op),
            OpKind::TensorExtract => return self.load_element(op),
            OpKind::ToElements | OpKind::Deinterleave => return self.take_apart(op),
            OpKind::FromElements => {
                self.build(self.shape(self.result_type(op))?, &mut |this, n| this.num(this.operand(op, n as usize)))?
            }
            OpKind::Step => self.build_chunks(self.shape(self.result_type(op))?, &mut |this, first, count| {
                Ok(this.math.constant(this.index, count, [0, 1, 2, 3].map(|n| u64::from(first) + n)))
            })?,
            OpKind::ConstantMask | OpKind::CreateMask => self.make_mask(op)?,
            _ => self.rearranged(op, self.lanes(self.operand(op, 0))?, self.shape(self.result_type(op))?)?,
        };
        self.bind(op.first_result, made.ids);
        Ok(())
    }

    #[inline(never)]
    fn rearranged(&mut self, op: &Op, source: Lanes, shape: Shape) -> Result<Lanes> {
        let from = self.ir.shape(self.ir.type_of(self.operand(op, 0)));
        let to = self.ir.shape(self.result_type(op));
        let positions = self.ir.ints(op, Key::Position);
        let mut indexer = Indexer::default();
        let mut start = 0;
        match op.kind {
            OpKind::ShapeCast => return Ok(source),
            OpKind::VectorBitcast | OpKind::ComplexBitcast => return self.reinterpret(source, shape),
            OpKind::Extract => return self.extract(source, self.position(op, from, 1)?, shape),
            OpKind::Insert => return self.insert(self.lanes(self.operand(op, 1))?, self.position(op, to, 2)?, source),
            OpKind::InsertSlice => return self.insert_slice(op, source, from, to),
            OpKind::Shuffle => return self.shuffle(source, self.lanes(self.operand(op, 1))?, positions, shape),
            OpKind::Interleave => {
                let odd = self.lanes(self.operand(op, 1))?;
                return self.build(shape, &mut |this, n| Ok(this.lane(if n % 2 == 0 { source } else { odd }, n / 2)));
            }
            OpKind::Broadcast => {
                for (dimension, &size) in to.iter().enumerate() {
                    let own = (dimension + from.len()).checked_sub(to.len()).filter(|&own| from.get(own) != Some(&1));
                    indexer.push(size, own.map_or(0, |own| stride(from, own)));
                }
            }
            OpKind::Transpose => {
                to.iter().zip(positions).for_each(|(&size, &own)| indexer.push(size, stride(from, own as usize)));
            }
            _ => {
                to.iter().enumerate().for_each(|(dimension, &size)| indexer.push(size, stride(from, dimension)));
                start = self.slice_start(op, from);
            }
        }
        self.pick(source, shape.lanes, &|n| start.wrapping_add(indexer.at(n)))
    }

    fn select(&mut self, op: &Op) -> Result {
        let [condition, yes, no] = [0, 1, 2].map(|n| self.operand(op, n));
        let chosen = match self.ir.ty(self.result_type(op)) {
            TypeData::MemRef(_) | TypeData::Matrix { .. } => {
                let (condition, yes, no) = (self.num(condition)?.low(), self.ids(yes)?, self.ids(no)?);
                match condition.constant() {
                    Some(truth) => {
                        if truth != 0 {
                            yes
                        } else {
                            no
                        }
                    }
                    None => self.choose(condition, yes, no)?,
                }
            }
            _ => {
                let (condition, yes, no) = (self.lanes(condition)?, self.lanes(yes)?, self.lanes(no)?);
                let (b, standalone) = (self.b, self.standalone);
                let mut blend = || self.blend(condition, yes, no);
                let blended = if standalone { b.without_simplifying(blend) } else { blend() };
                blended?.ids
            }
        };
        self.bind(op.first_result, chosen);
        Ok(())
    }

    /// Deals the lanes out to the results in turn.
    fn take_apart(&mut self, op: &Op) -> Result {
        let (source, hands) = (self.lanes(self.operand(op, 0))?, u32::from(op.result_count));
        for (first, result) in (0..).zip(op.results().iter()) {
            let hand = self.pick(source, source.shape.lanes / divisor(hands), &|n| first + n * hands)?;
            self.bind(result, hand.ids);
        }
        Ok(())
    }

    fn make_mask(&mut self, op: &Op) -> Result<Lanes> {
        let (shape, sizes) = (self.shape(self.result_type(op))?, self.ir.shape(self.result_type(op)));
        self.spend(u64::from(shape.lanes / 4) * sizes.len() as u64)?;
        self.build_chunks(shape, &mut |this, first, count| {
            let mut inside = this.b.boolean(true).spread(count);
            for dimension in 0..sizes.len().max(1) {
                let bound = match this.ir.ints(op, Key::Sizes).get(dimension) {
                    Some(&bound) => this.integer(this.index, bound),
                    None => this.num(this.operand(op, dimension))?,
                };
                let along = [0, 1, 2, 3].map(|n| coordinate(sizes, dimension, first + n).into());
                let along = this.math.constant(this.index, count, along);
                inside = inside & this.compare(Predicate::Less, along, bound.map(|word| word.spread(count)));
            }
            Ok(Num::new(Repr::BOOL, inside))
        })
    }

    /// Dynamic coordinates are the operands from `first_dynamic` on.
    fn position(&self, op: &Op, sizes: &[i64], first_dynamic: usize) -> Result<Position<'a>> {
        let mut dynamic = self.operands_from(op, first_dynamic).iter();
        let mut part = self.b.word(0);
        for (&coordinate, &size) in self.ir.ints(op, Key::Position).iter().zip(sizes) {
            let coordinate = match coordinate {
                DYNAMIC => self
                    .cast(OpKind::IndexCastUI, self.num(dynamic.next().copied().unwrap_or_default())?, Repr::I32)?
                    .low(),
                fixed => self.b.word(fixed as u32),
            };
            if coordinate.constant().is_some_and(|fixed| fixed >= size as u64) {
                return Ok(Position::Poison);
            }
            part = if size == 1 { part } else { part * size + coordinate };
        }
        Ok(part.constant().map_or(Position::Computed(part), |part| Position::Fixed(part as u32)))
    }

    fn extract(&mut self, source: Lanes, position: Position<'a>, shape: Shape) -> Result<Lanes> {
        let part = |this: &mut Self, part: u32| this.pick(source, shape.lanes, &|n| part * shape.lanes + n);
        match position {
            Position::Poison => self.poison(shape),
            Position::Fixed(fixed) => part(self, fixed),
            Position::Computed(lane) if shape.lanes == 1 && source.shape.lanes <= 4 => {
                let lane = within(lane, source);
                self.single(
                    self.chunk(source, 0)
                        .map(|word| word.b.op(Spv::VectorExtractDynamic, word.ty().lane(), &[word, lane])),
                )
            }
            Position::Computed(wanted) => {
                (1..source.shape.lanes / divisor(shape.lanes)).try_fold(part(self, 0)?, |found, n| {
                    let (is_wanted, candidate) = (self.single(Num::new(Repr::BOOL, wanted.eq(n)))?, part(self, n)?);
                    self.blend(is_wanted, candidate, found)
                })
            }
        }
    }

    fn insert(&mut self, whole: Lanes, position: Position<'a>, part: Lanes) -> Result<Lanes> {
        let (count, size) = (part.shape.lanes, divisor(part.shape.lanes));
        match position {
            Position::Poison => self.poison(whole.shape),
            Position::Fixed(fixed) => {
                self.overwrite(whole, fixed * count, fixed * count + count - 1, &|n| Some(n % size), part)
            }
            Position::Computed(lane) if count == 1 && whole.shape.lanes <= 4 => {
                let (old, new, lane) = (self.chunk(whole, 0), self.chunk(part, 0), within(lane, whole));
                let put = |old: Val<'a>, new| old.b.op(Spv::VectorInsertDynamic, old.ty(), &[old, new, lane]);
                self.single(Num::by_words(old.repr(), put(old.low(), new.low()), || put(old.high(), new.high())))
            }
            Position::Computed(wanted) => {
                let repeated = self.pick(part, whole.shape.lanes, &|n| n % size)?;
                let mask =
                    self.build_chunks(Shape { repr: Repr::BOOL, ..whole.shape }, &mut |this, first, count| {
                        let parts =
                            this.math.constant(Repr::I32, count, [0, 1, 2, 3].map(|n| ((first + n) / size).into()));
                        Ok(Num::new(Repr::BOOL, parts.low().eq(wanted)))
                    })?;
                self.blend(mask, repeated, whole)
            }
        }
    }

    fn slice_start(&self, op: &Op, sizes: &[i64]) -> u32 {
        let offsets = self.ir.ints(op, Key::Offsets).iter().enumerate();
        offsets.fold(0, |start: u32, (dimension, &offset)| {
            start.wrapping_add(stride(sizes, dimension).wrapping_mul(offset as u32))
        })
    }

    fn insert_slice(&mut self, op: &Op, part: Lanes, from: &[i64], to: &[i64]) -> Result<Lanes> {
        let (start, leading) = (self.slice_start(op, to), to.len().saturating_sub(from.len()));
        let mut places = Indexer::default();
        from.iter().enumerate().for_each(|(dimension, &size)| places.push(size, stride(to, leading + dimension)));
        let own_lane = |lane: u32| {
            from.iter().enumerate().try_fold(0, |own, (dimension, &size)| {
                let along =
                    coordinate(to, leading + dimension, lane).checked_sub(coordinate(to, leading + dimension, start));
                Some(own * size as u32 + along.filter(|&along| i64::from(along) < size)?)
            })
        };
        self.overwrite(
            self.lanes(self.operand(op, 1))?,
            start,
            start + places.at(part.shape.lanes - 1),
            &own_lane,
            part,
        )
    }

    /// `whole`, with the lanes from `first` to `last` taken from `part` where `own_lane` names one.
    fn overwrite(
        &mut self,
        whole: Lanes,
        first: u32,
        last: u32,
        own_lane: &dyn Fn(u32) -> Option<u32>,
        part: Lanes,
    ) -> Result<Lanes> {
        let result = Lanes { ids: self.copy_ids(whole.ids)?, ..whole };
        self.spend(last.saturating_sub(first).into())?;
        for chunk in first / 4..=last / 4 {
            let content =
                self.join(chunk * 4, whole.shape.lanes.saturating_sub(chunk * 4).min(4), &mut |this, n| {
                    let own = if (first..=last).contains(&n) { own_lane(n) } else { None };
                    Ok(own.map_or_else(|| this.lane(whole, n), |own| this.lane(part, own)))
                })?;
            self.set_chunk(result, chunk, content);
        }
        Ok(result)
    }

    fn shuffle(&mut self, first: Lanes, second: Lanes, mask: &[i64], shape: Shape) -> Result<Lanes> {
        let row = divisor(shape.lanes / divisor(mask.len() as u32));
        self.build(shape, &mut |this, n| {
            // Any lane will do for poison.
            let picked = mask.get((n / row) as usize).map_or(0, |&picked| picked.max(0) as u32) * row.get() + n % row;
            Ok(picked
                .checked_sub(first.shape.lanes)
                .map_or_else(|| this.lane(first, picked), |lane| this.lane(second, lane)))
        })
    }
}

/// A lane past the end is poison in MLIR, but undefined behaviour in SPIR-V.
fn within(lane: Val, vector: Lanes) -> Val {
    lane % vector.shape.lanes
}
