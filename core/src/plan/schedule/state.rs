//! What the parts of the schedule share.

use crate::plan::graph::Setting;
use crate::plan::sizes::Sizes;
use crate::plan::term::{Terms, Walk};

pub(in crate::plan) struct Scheduler<'s, 'a> {
    pub setting: &'s Setting<'a>,
    pub terms: &'s mut Terms<'a>,
    pub walk: &'s mut Walk,
    pub sizes: &'s mut Sizes,
}
