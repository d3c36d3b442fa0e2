//! The progress of a long run, which is drawn only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use spvlower_cli::vulkan::Stage;
use std::time::{Duration, Instant};

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Meter {
    started: Instant,
    /// It clears its line when it is dropped.
    bar: Option<ProgressBar>,
    /// Which run this is, of how many.
    pub round: (u32, u32),
}

impl Meter {
    pub fn new() -> Self {
        Self { started: Instant::now(), bar: None, round: (0, 0) }
    }

    pub fn show(&mut self, stage: Stage, done: u64, total: u64) {
        let elapsed = self.started.elapsed();
        if elapsed < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}");
            ProgressBar::new(total)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_elapsed(elapsed)
                .with_finish(ProgressFinish::AndClear)
        });
        if bar.is_hidden() {
            return;
        }
        let (message, unit) = match (stage, self.round) {
            (Stage::Weights, _) => ("writing weights (MiB)".into(), 1 << 20),
            (Stage::Pipelines, _) => ("compiling kernels".into(), 1),
            (Stage::Dispatches, (0, _)) => ("preparing weights".into(), 1),
            (Stage::Dispatches, (_, 1)) => ("running".into(), 1),
            (Stage::Dispatches, (round, rounds)) => (format!("run {round} of {rounds}"), 1),
        };
        bar.set_message(message);
        bar.update(|state| {
            state.set_len(total.div_ceil(unit));
            state.set_pos(done / unit);
        });
    }
}
