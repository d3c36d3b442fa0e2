//! Opens the Vulkan drivers. Each is opened on first use, and kept until the process ends.

use std::ffi::CStr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ash::{ext, khr, vk};
use libloading::Library;
use spvlower_cli::vulkan::{self, Gpu};

use crate::Driver;

const LAVAPIPE_26: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/tools/vulkan/lib/libvulkan_lvp.so");

static SYSTEM_DEVICE: LazyLock<Result<Mutex<Device>>> = LazyLock::new(|| Device::open_system().map(Mutex::new));
static LAVAPIPE_26_DEVICE: LazyLock<Result<Mutex<Device>>> =
    LazyLock::new(|| Device::open_lavapipe_26().map(Mutex::new));

// SAFETY: a Vulkan driver's initialisers ask nothing of the process.
static LAVAPIPE_26_LIBRARY: LazyLock<Result<Library>> = LazyLock::new(|| Ok(unsafe { Library::new(LAVAPIPE_26) }?));

pub(crate) struct Device {
    pub api: ash::Device,
    pub queue: vk::Queue,
    pub family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Device {
    /// The handles of a logical device, which must outlive the result.
    pub fn on(gpu: &Gpu, logical: &vulkan::Device) -> Self {
        let (instance, physical) = gpu.handles();
        // SAFETY: the physical device is the instance's.
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        Self { api: logical.api.clone(), queue: logical.queue, family: logical.family, memory }
    }

    /// The first of these memory types that the host can map and need not flush.
    pub fn host_memory(&self, types: u32) -> Result<u32> {
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let mut offered = (0..).zip(self.memory.memory_types_as_slice());
        let found = offered.find(|(number, it)| types >> number & 1 == 1 && it.property_flags.contains(wanted));
        Ok(found.context("no host-visible memory")?.0)
    }

    /// The driver's device, for one dispatch at a time.
    pub fn lock(driver: Driver) -> Result<MutexGuard<'static, Self>> {
        let device = match driver {
            Driver::Vulkan => &SYSTEM_DEVICE,
            Driver::Lavapipe26 => &LAVAPIPE_26_DEVICE,
            _ => bail!("{driver:?} runs no Vulkan shaders"),
        };
        let device =
            device.as_ref().map_err(|error| anyhow!("no Vulkan device (scripts/setup installs it): {error}"))?;
        Ok(device.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn open_system() -> Result<Self> {
        // The drivers share libraries such as libstdc++. Only the newer copies serve both, so those are loaded first.
        LazyLock::force(&LAVAPIPE_26_LIBRARY);
        // SAFETY: the loader's initialisers ask nothing of the process.
        Self::open(unsafe { ash::Entry::load() }?, &[])
    }

    /// The loader is left out, since it can only be told of a driver through the whole process's environment.
    fn open_lavapipe_26() -> Result<Self> {
        let library = LAVAPIPE_26_LIBRARY.as_ref().map_err(|error| anyhow!("{error}"))?;
        // SAFETY: every driver exports this function with this type, and the library is never unloaded.
        let entry = unsafe {
            let get_instance_proc_addr = *library.get(b"vk_icdGetInstanceProcAddr")?;
            ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr })
        };
        Self::open(
            entry,
            &[khr::cooperative_matrix::NAME, khr::shader_subgroup_rotate::NAME, ext::shader_atomic_float::NAME],
        )
    }

    /// Opens a software device if there is one, with all its core features on, and those of the extensions if given.
    fn open(entry: ash::Entry, extensions: &[&CStr]) -> Result<Self> {
        // SAFETY: every create info outlives its call, and the libraries are never unloaded.
        unsafe {
            // Lavapipe's code for f16 calls `sinf` and the like, which it looks for among the global symbols.
            #[cfg(unix)]
            {
                use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
                std::mem::forget(Library::open(Some("libm.so.6"), RTLD_NOW | RTLD_GLOBAL)?);
            }
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = (instance.enumerate_physical_devices()?.into_iter())
                .min_by_key(|&it| {
                    instance.get_physical_device_properties(it).device_type != vk::PhysicalDeviceType::CPU
                })
                .context("the loader lists none")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            ensure!(families[0].queue_flags.contains(vk::QueueFlags::COMPUTE), "its first queue cannot compute");

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
            let mut rotation = vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR::default();
            let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            if !extensions.is_empty() {
                features = features.push_next(&mut matrices).push_next(&mut rotation).push_next(&mut atomics);
            }
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
            let api = instance.create_device(physical, &info.push_next(&mut features), None)?;

            let memory = instance.get_physical_device_memory_properties(physical);
            std::mem::forget(entry);
            Ok(Self { queue: api.get_device_queue(0, 0), family: 0, api, memory })
        }
    }
}
