//! Gives each storage a buffer and an offset. Scratch storages whose lifetimes do not meet may share memory.

use super::graph::Setting;
use super::product::{BufferKind, PlanBuffer, Rows, Weight};
use super::signature::Ports;
use super::storage::{Assignment, Home, StorageId};
use super::term::product;
use crate::base::{Pool, Result};

/// The greatest alignment of a binding's offset that Vulkan lets a device ask for.
pub(super) const ALIGNMENT: u64 = 256;
/// How many scratch storages are ordered by size at a time. A bound keeps the work linear.
const WINDOW: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub buffer: u32,
    pub offset: u64,
}

/// A scratch storage that has its place.
#[derive(Clone, Copy, Default)]
struct Tenant {
    place: Place,
    bytes: u64,
    lifetime: (u32, u32),
}

struct Placer<'p> {
    assignment: &'p Assignment,
    rows: &'p mut Rows,
    places: Pool<Option<Place>>,
    most_bytes: u64,
}

/// Lists the plan's buffers, and gives the place of each storage that is used.
pub(super) fn place(
    setting: &Setting,
    assignment: &Assignment,
    ports: &mut Ports,
    rows: &mut Rows,
) -> Result<Pool<Option<Place>>> {
    let first_result = ports.inputs.count();
    for &is_input in &[true, false] {
        let own = if is_input { &mut ports.inputs } else { &mut ports.outputs };
        for port in own.iter_mut() {
            port.buffer = port.argument.or(Some(rows.buffers.count()));
            let bytes = port.element.bytes_for(product(ports.sizes.list(port.shape)) as u64);
            match port.argument.filter(|_| !is_input) {
                Some(argument) => rows.buffers.edit(argument, |buffer| buffer.kind = BufferKind::InOut),
                None => rows
                    .buffers
                    .push(PlanBuffer { kind: if is_input { BufferKind::Input } else { BufferKind::Output }, bytes })?,
            }
        }
    }
    let mut placer = Placer { assignment, rows, places: Pool::new(setting.heap), most_bytes: setting.most_bytes() };
    for storage in assignment.storages.iter() {
        let buffer = match storage.home {
            Home::Argument(n) => Some(n),
            Home::Result(n) => Some(first_result + n),
            Home::Scratch | Home::Weights => None,
        };
        placer.places.push(buffer.map(|buffer| Place { buffer, offset: 0 }))?;
    }
    placer.weights(setting)?;
    placer.scratch(setting)?;
    Ok(placer.places)
}

impl Placer<'_> {
    /// Weights lie in the order of their first use. Those of one task stay in one buffer, so they can share a binding.
    fn weights(&mut self, setting: &Setting) -> Result {
        let (assignment, mut buffer) = (self.assignment, None);
        for task in assignment.tasks.iter() {
            let is_new = |places: &Pool<Option<Place>>, id: StorageId| {
                assignment.storages.at(id).home == Home::Weights && places.at(id.0).is_none()
            };
            let new = assignment.accesses(task).filter(|&(id, _)| is_new(&self.places, id));
            let mut ahead: u64 = new.map(|(id, _)| assignment.storages.at(id).bytes.next_multiple_of(ALIGNMENT)).sum();
            for (id, _) in assignment.accesses(task) {
                if !is_new(&self.places, id) {
                    continue;
                }
                let (storage, needed) = (assignment.storages.at(id), core::mem::take(&mut ahead));
                let end = buffer.map(|buffer| Place {
                    buffer,
                    offset: self.rows.buffers.at(buffer).bytes.next_multiple_of(ALIGNMENT),
                });
                let place = match end.filter(|end| end.offset + needed.max(storage.bytes) <= self.most_bytes) {
                    Some(end) => end,
                    None => self.new_buffer(BufferKind::Weights)?,
                };
                buffer = Some(place.buffer);
                self.settle(id, place);
                if let Some(literal) = storage.literal {
                    let (element, Place { buffer, offset }) = (setting.element(storage.element)?, place);
                    self.rows.weights.push(Weight {
                        buffer,
                        offset,
                        bytes: storage.bytes,
                        literal,
                        element,
                        span: storage.span,
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Greedily by size, as TensorFlow Lite's planner does: each takes the lowest gap that is free for its lifetime.
    fn scratch(&mut self, setting: &Setting) -> Result {
        let assignment = self.assignment;
        let mut waiting = Pool::new(setting.heap);
        for (position, task) in (0..u32::MAX).zip(assignment.tasks.iter()) {
            for (id, storage) in assignment.accesses(task).map(|(id, _)| (id, assignment.storages.at(id))) {
                if let Some(lifetime) =
                    storage.lifetime.filter(|lifetime| storage.home == Home::Scratch && lifetime.0 == position)
                {
                    waiting.push((id, Tenant { bytes: storage.bytes, lifetime, ..Tenant::default() }))?;
                }
            }
        }
        let (first_buffer, mut tenants) = (self.rows.buffers.count(), Pool::<Tenant>::new(setting.heap));
        for window in waiting.chunks(WINDOW) {
            let now = window.first().map_or(0, |(_, first)| first.lifetime.0);
            let kept = (0..tenants.count()).fold(0, |kept, old| {
                tenants.set(kept, tenants.at(old));
                kept + u32::from(tenants.at(old).lifetime.1 >= now)
            });
            tenants.truncate(kept);
            while let Some((id, new)) = self.largest_unplaced(window) {
                let place = self.lowest_gap(&tenants, new, first_buffer);
                if place.buffer == self.rows.buffers.count() {
                    self.new_buffer(BufferKind::Scratch)?;
                }
                self.settle(id, place);
                let (position, new) =
                    (tenants.partition_point(|tenant| tenant.place <= place), Tenant { place, ..new });
                tenants.push(new)?;
                tenants.iter_mut().skip(position).fold(new, |moved, slot| core::mem::replace(slot, moved));
            }
        }
        Ok(())
    }

    /// The first of them, if several are as large.
    fn largest_unplaced(&self, window: &[(StorageId, Tenant)]) -> Option<(StorageId, Tenant)> {
        let unplaced = window.iter().filter(|(id, _)| self.places.at(id.0).is_none());
        unplaced
            .fold(None, |largest: Option<&(_, Tenant)>, it| {
                largest.filter(|largest| largest.1.bytes >= it.1.bytes).or(Some(it))
            })
            .copied()
    }

    /// `tenants` are in the order of their places.
    fn lowest_gap(&self, tenants: &[Tenant], new: Tenant, first_buffer: u32) -> Place {
        let mut place = Place { buffer: first_buffer, offset: 0 };
        for tenant in
            tenants.iter().filter(|tenant| tenant.lifetime.0 <= new.lifetime.1 && new.lifetime.0 <= tenant.lifetime.1)
        {
            if (Place { offset: place.offset + new.bytes, ..place }) <= tenant.place {
                break;
            }
            place = place.max(Place {
                offset: (tenant.place.offset + tenant.bytes).next_multiple_of(ALIGNMENT),
                ..tenant.place
            });
            if place.offset + new.bytes > self.most_bytes {
                place = Place { buffer: place.buffer + 1, offset: 0 };
            }
        }
        place
    }

    fn new_buffer(&mut self, kind: BufferKind) -> Result<Place> {
        let buffer = self.rows.buffers.count();
        self.rows.buffers.push(PlanBuffer { kind, bytes: 0 }).map(|()| Place { buffer, offset: 0 })
    }

    fn settle(&mut self, id: StorageId, place: Place) {
        let end = place.offset + self.assignment.storages.at(id).bytes;
        self.places.set(id.0, Some(place));
        self.rows.buffers.edit(place.buffer, |buffer| buffer.bytes = buffer.bytes.max(end));
    }
}
