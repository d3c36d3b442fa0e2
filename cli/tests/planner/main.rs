//! The planner: its plans are run and compared with answers from elsewhere, and their structure is checked.

mod device;
mod files;
mod memory;
mod schedules;
mod structure;
