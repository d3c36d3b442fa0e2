//! Runs the conformance tests and a short benchmark on any Vulkan device, without a validator or any other tool.
//!
//! `scripts/test-device` starts this program, on a phone or locally, and makes the report from the [`events`] that it
//! prints. If a driver takes the process down, the script starts it again after the case that was running.

mod cases;
mod events;
mod models;
mod plans;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::Result;
use ash::vk;
use clap::Parser;
use spvlower_cli::vulkan::{self, Gpu};
use spvlower_conformance::file_tests_in;
use spvlower_core::{Capability, Extension};

use events::Event;

/// Runs the conformance tests on a Vulkan device, for scripts/test-device
#[derive(Parser)]
struct Arguments {
    /// Run only the cases whose name holds one of these
    filters: Vec<String>,
    /// The folder of file tests
    #[arg(long)]
    kernels: PathBuf,
    /// The device's number [default: the first GPU]
    #[arg(long)]
    gpu: Option<usize>,
    /// Leave out so many cases at the start
    #[arg(long, default_value_t = 0)]
    skip: usize,
    /// Give up on a case after so many seconds
    #[arg(long)]
    timeout: u64,
}

fn describe(gpu: &Gpu) {
    let ((instance, physical), driver, target) = (gpu.handles(), gpu.driver(), gpu.target());
    // SAFETY: the physical device is the instance's.
    let properties = unsafe { instance.get_physical_device_properties(physical) };
    let vk::PhysicalDeviceProperties { vendor_id, device_id, device_type, driver_version, api_version, .. } =
        properties;
    let [name, info] = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()]
        .map(|text| text.unwrap_or_default().to_string_lossy());
    let [major, minor, patch] =
        [vk::api_version_major, vk::api_version_minor, vk::api_version_patch].map(|part| part(api_version));
    let facts = [
        ("Device", format!("{} ({device_type:?}, vendor {vendor_id:#x}, device {device_id:#x})", gpu.name())),
        ("Driver", format!("{name} {info} (id {}, version {driver_version:#x})", driver.driver_id.as_raw())),
        ("Vulkan", format!("{major}.{minor}.{patch}")),
        ("Capabilities", target.features().capabilities().map(Capability::name).collect::<Vec<_>>().join(", ")),
        ("Extensions", target.features().extensions().map(Extension::name).collect::<Vec<_>>().join(", ")),
        ("Limits", format!("{:?}", target.limits)),
    ];
    facts.iter().for_each(|(key, value)| Event::Fact.print(format!("{key}\t{value}")));
}

/// Ends the process once nothing has been sent for so long. A call into a driver that hangs cannot be cancelled.
fn start_watchdog(timeout: Duration) -> Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let silence = std::iter::repeat_with(|| receiver.recv_timeout(timeout)).find_map(Result::err);
        if silence == Some(RecvTimeoutError::Timeout) {
            eprintln!("no result after {timeout:?}");
            std::process::abort();
        }
    });
    sender
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let kernels = file_tests_in(&arguments.kernels)?;
    let watchdog = start_watchdog(Duration::from_secs(arguments.timeout));
    let gpu = Gpu::open(arguments.gpu)?;
    describe(&gpu);

    let mut cases = cases::list(&kernels);
    cases.retain(|case| arguments.filters.is_empty() || arguments.filters.iter().any(|it| case.name.contains(it)));
    Event::Total.print(cases.len());
    let mut tester = cases::Tester::new(&gpu);
    for case in cases.iter().skip(arguments.skip) {
        watchdog.send(())?;
        Event::Case.print(&case.name);
        let Err(error) = tester.check(case) else {
            Event::Passed.print("");
            continue;
        };
        match error.downcast_ref() {
            Some(vulkan::Error::Lacks { need, .. }) => Event::Lacks.print(need),
            _ => Event::Failed.print(format!("{error:#}")),
        }
    }
    Ok(())
}
