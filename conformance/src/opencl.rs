//! Runs kernels on the first OpenCL device, which has to take SPIR-V.

use std::ptr;
use std::sync::Mutex;

use anyhow::{Context as _, Result, bail};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use spvlower_core::SlotRole;

use crate::{Class, Kernel, Outcome, module, validate};

/// PoCL lists no device to a thread while another is starting it.
static TURN: Mutex<()> = Mutex::new(());

/// What reflection says about calling an OpenCL kernel.
struct Signature {
    workgroup_size: [u32; 3],
    /// The source argument and the parameter of each pointer.
    pointers: Vec<(u32, u32)>,
    /// The parameter and the size of each value, in the order that push constants would have.
    values: Vec<(u32, u32)>,
}

impl Kernel {
    fn lower_for_opencl(&self, class: &Class) -> Result<(Vec<u32>, Signature)> {
        self.compile(class, None, |module| {
            let entry = module.entry_points().next().context("no entry point")?;
            let mut slots = entry.slots().to_vec();
            slots.sort_by_key(|slot| slot.role == SlotRole::Value);
            let signature = Signature {
                workgroup_size: entry.workgroup_size(),
                pointers: entry.bindings().iter().filter_map(|it| Some((it.argument?, it.binding))).collect(),
                values: slots.iter().map(|slot| (slot.offset, slot.bytes)).collect(),
            };
            Ok((module.words().to_vec(), signature))
        })
    }

    /// Lowers the kernel for an OpenCL class, validates it, runs it and compares its buffers.
    pub fn run_on_opencl(&self, class: &Class) -> Result<()> {
        let Outcome::Computes(dispatch) = &self.outcome else { bail!("{} has nothing to run", self.name) };
        let (words, signature) = self.lower_for_opencl(class)?;
        validate(&words, class)?;
        let _turn = TURN.lock();
        let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().context("no OpenCL device")?;
        let context = Context::from_device(&Device::new(device))?;
        let queue = CommandQueue::create_default(&context, 0)?;
        let program = Program::create_and_build_from_il(&context, &module::bytes(&words), "")?;
        let kernel = opencl3::kernel::Kernel::create(&program, &module::entry_point(&words)?)?;
        let local = signature.workgroup_size.map(|size| size as usize);
        let global = [0, 1, 2].map(|axis| local[axis] * dispatch.groups[axis] as usize);

        // SAFETY: each buffer is as long as its bytes, each parameter gets a value of its size, and reads block.
        unsafe {
            let mut uploaded = Vec::new();
            for buffer in &dispatch.buffers {
                let mut bytes = buffer.bytes();
                let memory =
                    Buffer::<u8>::create(&context, CL_MEM_COPY_HOST_PTR, bytes.len(), bytes.as_mut_ptr().cast())?;
                for (_, parameter) in
                    signature.pointers.iter().filter(|(argument, _)| buffer.bindings.contains(argument))
                {
                    kernel.set_arg(*parameter, &memory.get())?;
                }
                uploaded.push((buffer, memory, bytes));
            }
            for ((parameter, size), &(_, value)) in signature.values.into_iter().zip(&dispatch.push) {
                match size {
                    1 => kernel.set_arg(parameter, &(value as u8))?,
                    2 => kernel.set_arg(parameter, &(value as u16))?,
                    4 => kernel.set_arg(parameter, &(value as u32))?,
                    _ => kernel.set_arg(parameter, &value)?,
                }
            }
            queue.enqueue_nd_range_kernel(kernel.get(), 3, ptr::null(), global.as_ptr(), local.as_ptr(), &[])?;
            for (buffer, memory, mut bytes) in uploaded {
                queue.enqueue_read_buffer(&memory, CL_BLOCKING, 0, &mut bytes, &[])?;
                buffer.compare(&bytes)?;
            }
        }
        Ok(())
    }
}
