//! Loads Vulkan, chooses a physical device and finds out what it has.

use super::error::{Called, Error, Result};
use super::features::{Block, DRIVER_PROPERTIES, Features, GROUPS, Group, core_members};
use ash::{khr, vk};
use std::ffi::{CStr, CString};

/// The loaded library and its instance.
pub(super) struct Instance {
    pub entry: ash::Entry,
    pub api: ash::Instance,
    /// The minor version of Vulkan that it was made for.
    version: u32,
}

impl Instance {
    fn new(entry: ash::Entry) -> Result<Self> {
        // SAFETY: every create info outlives its call.
        unsafe {
            let version = entry.try_enumerate_instance_version().called("vkEnumerateInstanceVersion")?;
            let version = version.map_or(0, vk::api_version_minor).min(3);
            let application = vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, version, 0));
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);

            // The loader hides MoltenVK from an instance that does not ask for it.
            let offered = entry.enumerate_instance_extension_properties(None).unwrap_or_default();
            let portability = [khr::portability_enumeration::NAME.as_ptr()];
            if offered.iter().any(|it| it.extension_name_as_c_str() == Ok(khr::portability_enumeration::NAME)) {
                info = info.enabled_extension_names(&portability);
                info.flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            match entry.create_instance(&info, None) {
                Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(no_driver()),
                made => Ok(Self { api: made.called("vkCreateInstance")?, entry, version }),
            }
        }
    }

    fn devices(&self) -> Result<Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>> {
        // SAFETY: the instance is alive, and the devices are its own.
        unsafe {
            let found = match self.api.enumerate_physical_devices() {
                // The loader says this when no driver found any hardware.
                Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
                found => found.called("vkEnumeratePhysicalDevices")?,
            };
            Ok(found.into_iter().map(|device| (device, self.api.get_physical_device_properties(device))).collect())
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device borrows the instance, so none is left.
        unsafe { self.api.destroy_instance(None) }
    }
}

fn no_driver() -> Error {
    Error::NoDriver("the loader found no driver that works here".into())
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_gpu(properties: &vk::PhysicalDeviceProperties) -> bool {
    !matches!(properties.device_type, vk::PhysicalDeviceType::CPU | vk::PhysicalDeviceType::OTHER)
}

/// A physical device. Threads may share one, and each [`Runner`](super::Runner) makes a logical device on it.
pub struct Gpu {
    pub(super) instance: Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) properties: vk::PhysicalDeviceProperties,
    /// The minor version of Vulkan that both it and the instance have.
    pub(super) version: u32,
    pub(super) features: Features,
    extensions: Vec<CString>,
}

impl Gpu {
    /// Loads the system's Vulkan library. It opens the device with this number, else the first GPU, else the first.
    pub fn open(number: Option<usize>) -> Result<Self> {
        // SAFETY: the loader's initialisers ask nothing of the process.
        let entry = unsafe { ash::Entry::load() };
        Self::open_with(entry.map_err(|error| Error::NoDriver(error.to_string()))?, number)
    }

    /// [`Gpu::open`] with a library that is already loaded.
    pub fn open_with(entry: ash::Entry, number: Option<usize>) -> Result<Self> {
        // Lavapipe's code for f16 calls `sinf` and the like, which it looks for among the process's global symbols.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
            // SAFETY: the C math library's initialisers ask nothing of the process, and it is never unloaded.
            std::mem::forget(unsafe { Library::open(Some("libm.so.6"), RTLD_NOW | RTLD_GLOBAL) });
        }
        let instance = Instance::new(entry)?;
        let devices = instance.devices()?;
        if devices.is_empty() {
            return Err(no_driver());
        }
        let number = number.or_else(|| devices.iter().position(|(_, it)| is_gpu(it))).unwrap_or(0);
        let Some(&(physical, properties)) = devices.get(number) else {
            return Err(Error::NoSuchDevice(devices.iter().map(|(_, it)| name_of(it)).collect()));
        };
        // SAFETY: the device is the instance's.
        let offered = unsafe { instance.api.enumerate_device_extension_properties(physical) };
        let offered = offered.called("vkEnumerateDeviceExtensionProperties")?;
        let extensions = offered.iter().filter_map(|it| it.extension_name_as_c_str().ok()).map(CString::from).collect();
        let version = vk::api_version_minor(properties.api_version).min(instance.version);
        let mut gpu = Self { instance, physical, properties, version, features: Features::new(), extensions };
        gpu.features = gpu.read_features();
        Ok(gpu)
    }

    /// The device's name.
    pub fn name(&self) -> String {
        name_of(&self.properties)
    }

    /// Its instance and its handle, for queries of your own.
    pub fn handles(&self) -> (&ash::Instance, vk::PhysicalDevice) {
        (&self.instance.api, self.physical)
    }

    /// What the driver says of itself. It is all zeros before `VK_KHR_driver_properties`.
    pub fn driver(&self) -> vk::PhysicalDeviceDriverProperties<'static> {
        self.properties_of(Some(DRIVER_PROPERTIES))
    }

    pub(super) fn lacks(&self, need: impl Into<String>) -> Error {
        Error::Lacks { device: self.name(), need: need.into() }
    }

    pub(super) fn offers(&self, extension: &CStr) -> bool {
        self.extensions.iter().any(|offered| **offered == *extension)
    }

    /// Vulkan 1.0 cannot be asked about any extension but the first, which has no features or properties.
    pub(super) fn groups(&self) -> impl Iterator<Item = &'static Group> {
        let known = if self.version == 0 { &GROUPS[..1] } else { GROUPS };
        known.iter().filter(|group| self.version >= group.since || self.offers(group.name))
    }

    /// A struct of properties, which is all zeros unless the device has the extension that it belongs to.
    pub(super) fn properties_of<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(&self, owner: Option<&CStr>) -> T {
        let mut found = T::default();
        if self.version >= 1 && owner.is_none_or(|owner| self.groups().any(|group| group.name == owner)) {
            let mut head = vk::PhysicalDeviceProperties2::default().push_next(&mut found);
            // SAFETY: the device knows this struct.
            unsafe { self.instance.api.get_physical_device_properties2(self.physical, &mut head) };
        }
        found
    }

    fn read_features(&self) -> Features {
        // SAFETY: the device is the instance's.
        let mut core = unsafe { self.instance.api.get_physical_device_features(self.physical) };
        let mut flags = core_members(&mut core).map(|(name, flag)| (name, *flag)).to_vec();
        for (ty, members) in self.groups().filter_map(|group| group.features) {
            let mut block = Block::new(ty);
            let mut head = vk::PhysicalDeviceFeatures2 { p_next: (&raw mut block).cast(), ..Default::default() };
            // SAFETY: the device knows this struct, and the block is at least as long.
            unsafe { self.instance.api.get_physical_device_features2(self.physical, &mut head) };
            flags.extend(members.iter().copied().zip(block.flags));
        }
        flags.into_iter().filter(|&(_, flag)| flag != vk::FALSE).map(|(name, _)| name).collect()
    }
}
