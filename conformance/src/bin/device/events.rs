//! What the runner tells `scripts/test-device`. Each line is `@Event text`; any other line is a driver's or a panic's.

use std::fmt::Display;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A property of the device: its name, a tab and its value.
    Fact,
    /// The number of cases, including those that are skipped after a restart.
    Total,
    /// A case starts. It ends with `Passed`, `Failed` or `Lacks`.
    Case,
    /// A line of the case's input. It comes before the run, which may crash.
    Input,
    /// A measurement: what was timed, a tab and the time.
    Time,
    Passed,
    /// A line of the reason.
    Failed,
    /// The case was not run, because the device lacks this.
    Lacks,
}

impl Event {
    pub fn print(self, text: impl Display) {
        let lines: String = text.to_string().split('\n').map(|line| format!("@{self:?} {line}\n")).collect();
        print!("{lines}");
    }
}

pub fn print_time(what: impl Display, time: Duration) {
    Event::Time.print(format!("{what}\t{:.3} ms", time.as_secs_f64() * 1e3));
}
