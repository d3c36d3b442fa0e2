//! Decides how a kernel reaches its storages. Each has a binding of its own if the target has enough, and else those in
//! one buffer share a binding, and push constants say where each starts.

use super::graph::Graph;
use super::nest::Nest;
use super::place::{ALIGNMENT, Place};
use super::product::BufferRange;
use super::sizes::Sizes;
use super::storage::{Assignment, Home, StorageId, Task};
use super::term::{Depends, Operator, Parameter};
use crate::base::{OrInternal, Pool, Result, fail, pools};

/// Which storages share bindings. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    Nothing,
    WeightsThatAreRead,
    AllThatIsRead,
    Everything,
}

#[derive(Clone, Copy, Default)]
struct Member {
    storage: StorageId,
    place: Place,
    bytes: u64,
    home: Home,
    parameter: Parameter,
}

impl Member {
    /// The buffer whose binding it shares, if it shares one.
    fn group(&self, sharing: Sharing) -> Option<u32> {
        let least = match (self.home, self.parameter.is_written) {
            (Home::Argument(_) | Home::Result(_), _) => return None,
            (_, true) => Sharing::Everything,
            (Home::Weights, false) => Sharing::WeightsThatAreRead,
            (Home::Scratch, false) => Sharing::AllThatIsRead,
        };
        (sharing >= least).then_some(self.place.buffer)
    }
}

pools! {
    /// The bindings of one task.
    pub(super) struct Bindings {
        members: Pool<Member>,
        pub ranges: Pool<BufferRange>,
        /// The size of each shared or dynamic binding, then where each of their members starts, in units of the alignment.
        pub push_constants: Pool<u32>,
    }
}

impl Bindings {
    /// Binds a task's storages, and puts parameters in place of its nest's tensors. Equal kernels have equal nests.
    pub fn bind(
        &mut self,
        graph: &mut Graph,
        assignment: &Assignment,
        places: &Pool<Option<Place>>,
        sizes: &Sizes,
        task: &Task,
        nest: &mut Nest,
    ) -> Result {
        let setting = graph.setting;
        self.clear();
        for (id, is_written) in assignment.accesses(task) {
            if let Some(member) = self.members.iter_mut().find(|member| member.storage == id) {
                member.parameter.is_written |= is_written;
                continue;
            }
            let storage = assignment.storages.at(id);
            let elements = setting.element(storage.element)?.count_in(storage.bytes).max(1) as u32;
            let (place, parameter) = (
                places.at(id.0).or_internal(setting.reporter)?,
                Parameter { elements, is_written, ..Parameter::default() },
            );
            self.members.push(Member { storage: id, place, bytes: storage.bytes, home: storage.home, parameter })?;
        }
        let room = setting.most_bindings().saturating_sub(nest.has_assertions(&graph.terms).into());
        for &sharing in &[Sharing::Nothing, Sharing::WeightsThatAreRead, Sharing::AllThatIsRead, Sharing::Everything] {
            self.group(sharing)?;
            if self.ranges.count() <= room {
                break;
            }
        }
        if self.ranges.count() > room {
            let cause = "this needs {} storage buffers at once, and {} has {} for it";
            return fail!(setting.reporter, Limit, cause, self.ranges.count(), setting.target, room);
        }
        // Each tensor may need a size or an offset, and half of the push constants are kept for the loops' sizes.
        let has_room = self.members.count() * (setting.index_bits / 32) <= setting.most_push_constants() / 2;
        for Member { parameter, home, .. } in self.members.iter_mut() {
            parameter.is_dynamic = has_room && *home != Home::Weights && sizes.is_dynamic;
        }
        self.share(setting.index_bits)?;

        nest.rewrite(&mut graph.terms, &mut graph.walk, Depends::MEMORY, &mut |terms, old, copy| {
            let Some(tensor) = terms.tensor(old) else { return Ok(copy) };
            let member = self.members.iter().find(|member| Some(member.storage) == assignment.of(tensor));
            terms.term(Operator::Parameter(member.or_internal(terms.reporter)?.parameter), terms.ty(old), &[])
        })
    }

    /// How many push constants say where a storage starts.
    pub fn offset_count(&self) -> u32 {
        self.members.iter().filter(|member| member.parameter.offset.is_some()).count() as u32
    }

    fn group(&mut self, sharing: Sharing) -> Result {
        self.ranges.clear();
        for position in 0..self.members.count() {
            let Member { place: Place { buffer, offset }, bytes, parameter, .. } = self.members.at(position);
            let group = self.members.at(position).group(sharing);
            let earlier = self
                .members
                .iter()
                .take(position as usize)
                .find(|other| group.is_some() && other.group(sharing) == group);
            let binding = earlier.map_or(self.ranges.count(), |earlier| earlier.parameter.binding);
            if earlier.is_none() {
                self.ranges.push(BufferRange { binding, buffer, offset, bytes, written: false })?;
            }
            self.members.edit(position, |member| member.parameter.binding = binding);
            self.ranges.edit(binding, |range| {
                let (start, end) = (range.offset.min(offset), (range.offset + range.bytes).max(offset + bytes));
                *range = BufferRange {
                    offset: start,
                    bytes: end - start,
                    written: range.written || parameter.is_written,
                    ..*range
                };
            });
        }
        Ok(())
    }

    /// Makes the push constants of the bindings that have several members, or a dynamic one.
    fn share(&mut self, index_bits: u32) -> Result {
        let is_shared = |members: &[Member], binding| {
            members.iter().filter(|member| member.parameter.binding == binding).count() > 1
        };
        for range in self.ranges.iter() {
            let size = match self.members.iter().find(|member| member.parameter.binding == range.binding) {
                _ if is_shared(&self.members, range.binding) => range.bytes as u32,
                Some(only) if only.parameter.is_dynamic => only.parameter.elements,
                _ => continue,
            };
            self.push_constants.push(size)?;
            if index_bits > 32 {
                self.push_constants.push(0)?;
            }
        }
        let sizes = self.push_constants.count();
        for position in 0..self.members.count() {
            let Member { place, parameter, .. } = self.members.at(position);
            if is_shared(&self.members, parameter.binding) {
                self.members
                    .edit(position, |member| member.parameter.offset = Some(self.push_constants.count() - sizes));
                self.push_constants
                    .push(((place.offset - self.ranges.at(parameter.binding).offset) / ALIGNMENT) as u32)?;
            }
        }
        Ok(())
    }
}
