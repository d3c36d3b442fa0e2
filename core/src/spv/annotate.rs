//! Gives instructions their names and lines.

use super::debug::{DebugInfo, MemberName, Position};
use super::{Emitter, Flags, Id, Ty};
use crate::base::{List, Show};
use spirv::Op;

impl Emitter {
    /// Names a function, a variable or a computed value, unless it has a name. Constants are shared, and get none.
    pub fn name(&self, id: Id, name: &dyn Show) {
        self.edit(|module| {
            let (inst, debug) = (module.insts.at(id), &mut module.debug);
            let is_named = debug.names.get(id.0 as usize).is_some_and(|name| name.len > 0);
            if !is_named && (!inst.flags.contains(Flags::HOISTED) || inst.is(Op::Variable)) {
                let name = debug.intern(name)?;
                debug.names.resize(debug.names.len().max(id.0 as usize + 1), List::default())?;
                debug.names.set(id.0, name);
            }
            Ok(())
        });
    }

    pub fn name_member(&self, ty: Ty, member: u32, name: &dyn Show) {
        self.edit(|module| {
            let name = module.debug.intern(name)?;
            let DebugInfo { members, member_index, .. } = &mut module.debug;
            let hash = member_index.hash(&(ty, member));
            let found =
                member_index.candidates(hash).find(|&n| members.at(n).ty == ty && members.at(n).member == member);
            match found {
                Some(n) if members.at(n).name != name => members.edit(n, |old| old.name = List::default()),
                Some(_) => {}
                None => {
                    members.push(MemberName { ty, member, name })?;
                    member_index.insert(hash, members.count() - 1)?;
                }
            }
            Ok(())
        });
    }

    /// Says where the instructions that follow come from: a file, a line and a column.
    pub fn set_position(&self, place: Option<(&dyn Show, u32, u32)>) {
        self.edit(|module| {
            let debug = &mut module.debug;
            let position =
                place.map(|(file, line, column)| debug.file(file).map(|file| Position { file, line, column }));
            debug.lines.push((module.insts.next(), position.transpose()?))
        });
    }

    /// Has the module carry the lines of a file.
    pub fn embed_file(&self, name: &dyn Show, lines: &mut dyn Iterator<Item = &[u8]>) {
        self.edit(|module| {
            let debug = &mut module.debug;
            let (file, start) = (debug.file(name)?, debug.contents.count());
            for line in lines {
                debug.contents.extend(line)?;
                debug.contents.push(b'\n')?;
            }
            let content = debug.contents.since(start);
            debug.files.edit(file, |file| file.content = content);
            Ok(())
        });
    }
}
