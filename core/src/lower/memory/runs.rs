//! Moves a vector as runs of lanes that lie next to one another in memory, each with a place and a condition.

use super::layer::Memory;
use super::place::Place;
use crate::base::Result;
use crate::convert::Shape;
use crate::ir::Value;
use crate::lower::values::Lanes;
use crate::spv::Val;

/// Which way a vector goes.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// With the lanes, repeated as needed, that stand in for those that are not read.
    Read {
        result: Value,
        padding: Option<Value>,
    },
    Write(Value),
}

/// How a vector is cut into runs.
#[derive(Clone, Copy)]
pub(super) struct Runs {
    pub length: u32,
    /// The distance in the vector from one lane of a run to the next.
    pub step: u32,
    /// Some lanes of a run may be accessed and others not. Otherwise the first decides for all.
    pub is_divisible: bool,
}

impl Runs {
    pub fn of(length: u32) -> Self {
        Self { length, step: 1, is_divisible: false }
    }

    /// The vector's lane that is the `nth` of a run.
    fn lane(self, run: u32, nth: u32) -> u32 {
        let step = self.step.max(1);
        (run / step * self.length + nth) * step + run % step
    }

    /// Where a lane of the vector comes when the runs are laid end to end.
    fn position(self, lane: u32) -> u32 {
        let (step, length) = (self.step.max(1), self.length.max(1));
        (lane / step / length * step + lane % step) * length + lane / step % length
    }
}

/// Gives the place of the lane with this number, and whether it is accessed.
type Locator<'s, 'a> = &'s mut dyn FnMut(u32) -> Result<(Place<'a>, Val<'a>)>;

impl<'a> Memory<'a> {
    pub(super) fn move_runs(&self, direction: Direction, runs: Runs, locate: Locator<'_, 'a>) -> Result {
        match direction {
            Direction::Read { result, padding } => {
                let (shape, padding) = (self.values.shape_of(result)?, self.values.optional_lanes(padding)?);
                self.values.define_lanes(result, self.load_runs(shape, padding, runs, locate))
            }
            Direction::Write(value) => self.store_runs(self.values.lanes(value)?, runs, locate),
        }
    }

    /// The place of a run, and whether all of it is accessed.
    fn locate_run(&self, runs: Runs, run: u32, locate: Locator<'_, 'a>) -> Result<(Place<'a>, Val<'a>)> {
        let (place, first) = locate(runs.lane(run, 0))?;
        let mut others = 1..if runs.is_divisible { runs.length } else { 1 };
        Ok((place, others.try_fold(first, |all, nth| locate(runs.lane(run, nth)).map(|(_, one)| all & one))?))
    }

    fn store_runs(&self, value: Lanes, runs: Runs, locate: Locator<'_, 'a>) -> Result {
        let store_if = |accessed, place: &Place<'a>, lanes| {
            let mut stored = self.values.spend(1);
            self.b.when(accessed, &mut || stored = stored.and_then(|()| self.store(place, lanes)));
            stored
        };
        for run in 0..value.shape().lanes / self.values.divisor(runs.length)? {
            let (place, all) = self.locate_run(runs, run, locate)?;
            store_if(all, &place, self.values.pick(value, runs.length, &|nth| runs.lane(run, nth))?)?;
            if runs.is_divisible {
                let mut stored = Ok(());
                self.b.when(!all, &mut || {
                    stored = (0..runs.length).map(|nth| runs.lane(run, nth)).try_for_each(|lane| {
                        let (place, accessed) = locate(lane)?;
                        store_if(accessed, &place, self.values.pick(value, 1, &|_| lane)?)
                    });
                });
                stored?;
            }
        }
        Ok(())
    }

    fn load_runs(&self, shape: Shape, padding: Option<Lanes>, runs: Runs, locate: Locator<'_, 'a>) -> Result<Lanes> {
        let (per_run, mut current) = (self.values.divisor(runs.length)?, None);
        let in_order = self.values.build(shape, &mut |lane| {
            let run = match current.filter(|_| lane % per_run != 0) {
                Some(run) => run,
                None => self.load_run(Shape { lanes: runs.length, ..shape }, padding, runs, lane / per_run, locate)?,
            };
            current = Some(run);
            Ok(self.values.lane(run, lane % per_run))
        })?;
        if runs.step == 1 { Ok(in_order) } else { self.values.pick(in_order, shape.lanes, &|lane| runs.position(lane)) }
    }

    fn load_run(
        &self,
        shape: Shape,
        padding: Option<Lanes>,
        runs: Runs,
        run: u32,
        locate: Locator<'_, 'a>,
    ) -> Result<Lanes> {
        let (place, all) = self.locate_run(runs, run, locate)?;
        let Some(padding) = padding.filter(|_| all.constant() != Some(1)) else { return self.load(&place, shape) };
        let period = self.values.divisor(padding.shape().lanes)?;
        let mut stand_ins = self.values.pick(padding, shape.lanes, &|nth| runs.lane(run, nth) % period)?;
        let branch = all.constant().is_none().then(|| self.b.begin_if(all));
        let loaded =
            branch.map(|branch| self.load(&place, shape).inspect(|_| self.b.begin_else(branch))).transpose()?;
        if runs.is_divisible {
            let one = Shape { lanes: 1, ..shape };
            stand_ins = self.values.build(shape, &mut |nth| {
                let lane = self.load_run(one, Some(padding), Runs::of(1), runs.lane(run, nth), locate)?;
                Ok(self.values.chunk(lane, 0))
            })?;
        }
        let Some((branch, loaded)) = branch.zip(loaded) else { return Ok(stand_ins) };
        self.b.end_if(branch);
        Ok(Lanes::new(shape, self.values.merge(branch, loaded.ids(), stand_ins.ids())?))
    }
}
