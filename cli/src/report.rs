//! What `run --stats` and `run --profile` say.

use spvlower_core::{BufferKind, Plan};
use std::time::Duration;

pub struct Times {
    /// Processor time from opening the source until the modules and weights are ready for Vulkan.
    pub planning: Duration,
    run: Duration,
    run_processor: Duration,
}

impl Times {
    pub fn after_planning(planning: Duration) -> Self {
        Self { planning, run: Duration::MAX, run_processor: Duration::MAX }
    }

    pub fn record_run(&mut self, wall: Duration, processor: Duration) {
        self.run = self.run.min(wall);
        self.run_processor = self.run_processor.min(processor);
    }
}

pub fn stats(plan: &Plan, times: &Times) -> String {
    let seconds = |time: Duration| format!("{:.9}", time.as_secs_f64());
    let scratch = plan.buffers().iter().filter(|buffer| buffer.kind == BufferKind::Scratch);
    let members = [
        ("plan_seconds", seconds(times.planning)),
        ("run_cpu_seconds", seconds(times.run_processor)),
        ("run_seconds", seconds(times.run)),
        ("dispatches", plan.dispatches().len().to_string()),
        ("kernels", plan.modules().count().to_string()),
        ("scratch_bytes", scratch.map(|buffer| buffer.bytes).sum::<u64>().to_string()),
    ];
    format!("{{\n{}\n}}\n", members.map(|(key, value)| format!("  \"{key}\": {value}")).join(",\n"))
}

pub fn profile(plan: &Plan, times: &[Duration]) -> String {
    let total: Duration = times.iter().sum();
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let mut table =
        format!("{:>8} {:>10} {:>6} {:>6}  {:<14} operations\n", "dispatch", "ms", "share", "kernel", "groups");
    for (number, (dispatch, &time)) in plan.dispatches().zip(times).enumerate() {
        let mut label = Vec::new();
        dispatch.write_label(&mut |piece| label.extend_from_slice(piece));
        let (share, label) =
            (100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1))), String::from_utf8_lossy(&label));
        let (time, kernel, groups) =
            (milliseconds(time), dispatch.module, dispatch.groups.map(|it| it.to_string()).join(","));
        table += &format!("{number:>8} {time:>10.3} {share:>5.1}% {kernel:>6}  {groups:<14} {label}\n");
    }
    table + &format!("{:>8} {:>10.3}\n", "total", milliseconds(total))
}
