//! A plan on a device.

use super::device::Device;
use super::error::{Called, Error, Result};
use super::gpu::Gpu;
use super::launch::{self, Launch};
use super::memory::{Staging, device_buffer};
use super::pipeline::Pipeline;
use super::queue::{self, Batch};
use ash::vk;
use spvlower_core::{BufferKind, Context, Dispatch, Plan, Port, Program};
use std::time::Duration;

/// What a [`Runner`] is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Writing weights, counted in bytes.
    Weights,
    /// Having the driver compile modules.
    Pipelines,
    /// Waiting for dispatches.
    Dispatches,
}

/// Is told the stage, how much of it is done, and how much there is.
pub type Progress<'a> = dyn FnMut(Stage, u64, u64) + 'a;

/// Writes a piece of a buffer of weights, as `Context::write_weights` does.
type Weights<'a> = dyn FnMut(u32, u64, &mut [u8]) -> std::result::Result<(), spvlower_core::Error> + 'a;

/// A plan with its buffers and pipelines, ready to run many times.
pub struct Runner<'a> {
    plan: &'a Plan<'a>,
    device: Device<'a>,
    buffers: Vec<vk::Buffer>,
    staging: Staging,
    launches: Vec<Launch>,
    batches: Vec<Batch>,
}

impl<'a> Runner<'a> {
    /// Makes a logical device and all that the plan needs on it, writes the weights and runs the set-up.
    pub fn new(gpu: &'a Gpu, plan: &'a Plan, weights: &mut Weights, progress: &mut Progress) -> Result<Self> {
        let device = Device::new(gpu, plan.modules())?;
        let sizes = || plan.buffers().iter().map(|buffer| buffer.bytes);
        let buffers = sizes().map(|bytes| device_buffer(&device, bytes)).collect::<Result<_>>()?;
        let staging = Staging::new(&device, sizes().max().unwrap_or(0))?;
        let mut runner = Self { plan, device, buffers, staging, launches: Vec::new(), batches: Vec::new() };
        runner.write_weights(weights, progress)?;

        let (device, count) = (&runner.device, plan.modules().count() as u64);
        let compile = |(done, module)| {
            progress(Stage::Pipelines, done, count);
            Pipeline::new(device, module)
        };
        let pipelines = (0..).zip(plan.modules()).map(compile).collect::<Result<Vec<_>>>()?;
        let prepare = |list: Vec<Dispatch>| launch::prepare(device, &list, &pipelines, &runner.buffers);
        let setup = prepare(plan.setup().collect())?;
        runner.launches = prepare(plan.dispatches().collect())?;
        runner.batches = launch::record(device, &runner.launches, None)?;

        runner.clear_assertions()?;
        runner.submit(&setup, &launch::record(&runner.device, &setup, None)?, progress)?;
        runner.check_assertions()?;
        Ok(runner)
    }

    /// Sets an input to these bytes, which are as many as its buffer has.
    pub fn write_input(&mut self, input: usize, bytes: &[u8]) -> Result {
        let (buffer, size) = self.buffer_of(self.plan.signature().inputs().nth(input))?;
        if bytes.len() as u64 != size {
            return Err(Error::Mismatch("an input does not have the size of its buffer"));
        }
        self.staging.upload(&self.device, buffer, size, &mut |offset, piece| {
            piece.copy_from_slice(&bytes[offset as usize..][..piece.len()]);
            Ok(())
        })
    }

    /// The bytes of an output.
    pub fn read_output(&mut self, output: usize) -> Result<Vec<u8>> {
        let (buffer, size) = self.buffer_of(self.plan.signature().outputs().nth(output))?;
        self.staging.download(&self.device, buffer, size)
    }

    /// Runs the dispatches and waits for them.
    pub fn run(&mut self, progress: &mut Progress) -> Result {
        self.submit(&self.launches, &self.batches, progress)?;
        self.check_assertions()
    }

    /// Runs the dispatches one at a time, and gives the device's time for each.
    pub fn profile(&mut self, progress: &mut Progress) -> Result<Vec<Duration>> {
        let (device, mut stamps) = (&self.device, vec![0u64; 2 * self.launches.len()]);
        if stamps.is_empty() {
            return Ok(Vec::new());
        }
        if device.timestamp_bits == 0 {
            return Err(device.gpu.lacks("timestamps, which a profile needs"));
        }
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(stamps.len() as u32);
        // SAFETY: the create info outlives the call.
        let pool = unsafe { device.api.create_query_pool(&info, None) }.called("vkCreateQueryPool")?;
        device.own(pool, ash::Device::destroy_query_pool);
        self.submit(&self.launches, &launch::record(device, &self.launches, Some(pool))?, progress)?;
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: every query has been written.
        unsafe { device.api.get_query_pool_results(pool, 0, &mut stamps, flags) }.called("vkGetQueryPoolResults")?;

        let (valid, nanoseconds) =
            (u64::MAX >> (64 - device.timestamp_bits), device.gpu.properties.limits.timestamp_period);
        let elapsed = |pair: &[u64]| (pair[1].wrapping_sub(pair[0]) & valid) as f64 * f64::from(nanoseconds);
        self.check_assertions()?;
        Ok(stamps.chunks(2).map(|pair| Duration::from_nanos(elapsed(pair) as u64)).collect())
    }

    fn submit(&self, launches: &[Launch], batches: &[Batch], progress: &mut Progress) -> Result {
        let (per_batch, count) = (launch::per_batch(launches) as u64, launches.len() as u64);
        queue::run(&self.device, batches, &mut |done| progress(Stage::Dispatches, done as u64 * per_batch, count))
    }

    fn buffer_of(&self, port: Option<Port>) -> Result<(vk::Buffer, u64)> {
        let index = port.and_then(|port| port.buffer).ok_or(Error::Mismatch("there is no such input or output"))?;
        Ok((self.buffers[index as usize], self.plan.buffers()[index as usize].bytes))
    }

    fn write_weights(&mut self, weights: &mut Weights, progress: &mut Progress) -> Result {
        let list = || (0..).zip(self.plan.buffers()).filter(|(_, buffer)| buffer.kind == BufferKind::Weights);
        let (mut done, total) = (0, list().map(|(_, buffer)| buffer.bytes).sum());
        list().try_for_each(|(index, buffer)| {
            self.staging.upload(&self.device, self.buffers[index as usize], buffer.bytes, &mut |offset, piece| {
                progress(Stage::Weights, done, total);
                done += piece.len() as u64;
                weights(index, offset, piece).map_err(Error::Weights)
            })
        })
    }

    fn assertion_word(&self) -> Option<vk::Buffer> {
        let index = self.plan.buffers().iter().position(|buffer| buffer.kind == BufferKind::Assertions)?;
        Some(self.buffers[index])
    }

    fn clear_assertions(&mut self) -> Result {
        let Some(word) = self.assertion_word() else { return Ok(()) };
        self.staging.upload(&self.device, word, 4, &mut |_, piece| {
            piece.fill(0);
            Ok(())
        })
    }

    /// Leaves the word at 0 for the next run.
    fn check_assertions(&mut self) -> Result {
        let Some(word) = self.assertion_word() else { return Ok(()) };
        match bytemuck::pod_read_unaligned(&self.staging.download(&self.device, word, 4)?) {
            0 => Ok(()),
            number => self.clear_assertions().and(Err(Error::Assertion(number))),
        }
    }
}

/// Runs a plan once. It takes the bytes of each input's buffer, and gives those of each output's.
pub fn run(
    gpu: &Gpu,
    context: &mut Context,
    program: &Program,
    plan: &Plan,
    inputs: &[impl AsRef<[u8]>],
) -> Result<Vec<Vec<u8>>> {
    if inputs.len() != plan.signature().inputs().len() {
        return Err(Error::Mismatch("the plan has another number of inputs"));
    }
    let mut weights = |buffer, offset, piece: &mut [u8]| context.write_weights(plan, program, buffer, offset, piece);
    let mut runner = Runner::new(gpu, plan, &mut weights, &mut |_, _, _| {})?;
    inputs.iter().enumerate().try_for_each(|(input, bytes)| runner.write_input(input, bytes.as_ref()))?;
    runner.run(&mut |_, _, _| {})?;
    (0..plan.signature().outputs().len()).map(|output| runner.read_output(output)).collect()
}
