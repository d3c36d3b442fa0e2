//! A logical device with the features that some modules need, and the objects that are made on it.

use super::error::{Called, Result};
use super::features::{Block, Features, core_members};
use super::fit::{self, SubgroupRequest};
use super::gpu::Gpu;
use ash::{khr, vk};
use spvlower_core::{EntryPoint, Module};
use std::cell::RefCell;

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// A logical device with one compute queue.
pub struct Device<'a> {
    pub(super) gpu: &'a Gpu,
    /// Its handle and functions.
    pub api: ash::Device,
    /// Its queue.
    pub queue: vk::Queue,
    /// The family of that queue.
    pub family: u32,
    /// The bits of a timestamp that count; 0 if the queue has no timestamps.
    pub(super) timestamp_bits: u32,
    destructors: RefCell<Vec<Destructor>>,
}

impl<'a> Device<'a> {
    /// Enables the features that these modules need, or fails with [`Lacks`](super::Error::Lacks).
    pub fn new<'m>(gpu: &'a Gpu, modules: impl Iterator<Item = &'m Module<'m>>) -> Result<Self> {
        let mut wanted = needed_features(gpu, modules)?;
        // These two only let a pipeline ask for its subgroups.
        wanted.extend(["subgroupSizeControl", "computeFullSubgroups"].iter().filter(|it| gpu.features.contains(*it)));

        let mut core = vk::PhysicalDeviceFeatures::default();
        core_members(&mut core).into_iter().for_each(|(name, flag)| *flag = wanted.contains(name).into());
        let mut blocks = Vec::new();
        for (ty, members) in gpu.groups().filter_map(|group| group.features) {
            let mut block = Block::new(ty);
            block.flags.iter_mut().zip(members).for_each(|(flag, name)| *flag = wanted.contains(name).into());
            blocks.push(block);
        }
        let chain = blocks.iter_mut().fold(std::ptr::null_mut(), |next, block| {
            block.next = next;
            std::ptr::from_mut(block).cast()
        });
        let mut extensions: Vec<_> =
            gpu.groups().filter(|group| gpu.version < group.since).map(|group| group.name.as_ptr()).collect();
        // No device is valid without this one, where it is offered.
        extensions.extend(gpu.offers(khr::portability_subset::NAME).then_some(khr::portability_subset::NAME.as_ptr()));

        let instance = &gpu.instance.api;
        // SAFETY: the device offers all that is enabled, and every create info outlives its call.
        unsafe {
            let families = instance.get_physical_device_queue_family_properties(gpu.physical);
            let (family, properties) = ((0..).zip(families))
                .find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .ok_or_else(|| gpu.lacks("a compute queue"))?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo { p_next: chain, ..Default::default() }
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&core);
            let api = instance.create_device(gpu.physical, &info, None).called("vkCreateDevice")?;
            let (queue, timestamp_bits) = (api.get_device_queue(family, 0), properties.timestamp_valid_bits);
            Ok(Self { gpu, api, queue, family, timestamp_bits, destructors: RefCell::default() })
        }
    }

    /// Checks a kernel of one of its modules against its limits, and says what the pipeline must ask for.
    pub fn fit(&self, module: &Module, kernel: EntryPoint) -> Result<SubgroupRequest> {
        fit::kernel(self.gpu, module, kernel)
    }

    /// Keeps an object that was just made on this device, until the device is dropped.
    pub(super) fn own<T: Copy + 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        // SAFETY: destructors run once, when the device is idle, and the last object to be made goes first.
        self.destructors.borrow_mut().push(Box::new(move |api| unsafe { destroy(api, object, None) }));
        object
    }
}

impl Drop for Device<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing else uses the queue. The wait fails only on a lost device, which runs nothing any more.
        let _ = unsafe { self.api.device_wait_idle() };
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.api));
        // SAFETY: all of its objects are gone.
        unsafe { self.api.destroy_device(None) }
    }
}

/// The modules may have been made for a target that has more than this device.
fn needed_features<'m>(gpu: &Gpu, modules: impl Iterator<Item = &'m Module<'m>>) -> Result<Features> {
    let (target, mut wanted) = (gpu.target(), Features::new());
    for module in modules {
        let needs = module.vulkan().ok_or_else(|| gpu.lacks("OpenCL's Kernel capability"))?;
        if module.version() > target.version() {
            return Err(gpu.lacks(format!("Vulkan 1.{}", needs.version().1)));
        }
        let (mut capabilities, mut extensions) = (module.features().capabilities(), module.features().extensions());
        let missing = (needs.features().find(|feature| !gpu.features.contains(feature)))
            .or_else(|| capabilities.find(|&it| !target.allows(it)).map(|it| it.name()))
            .or_else(|| extensions.find(|&it| !target.provides(it)).map(|it| it.name()));
        if let Some(missing) = missing {
            return Err(gpu.lacks(missing));
        }
        wanted.extend(needs.features());
    }
    Ok(wanted)
}
