//! `spvlower targets`.

use crate::failure::Result;
use crate::files;
use spvlower_core::{Capability, Extension, Target};

pub fn run() -> Result {
    let presets = Target::preset_names().filter_map(|name| Some(describe(name, &Target::preset(name)?)));
    files::print(presets.collect::<Vec<_>>().join("\n").as_bytes())
}

fn describe(name: &str, target: &Target) -> String {
    let (version, features, limits) = (target.version(), target.features(), target.limits);
    let stated = |limit: u32, unit: &str| if limit == 0 { String::new() } else { format!("{limit}{unit}") };
    let [x, y, z] = limits.workgroup_size;
    let rows = [
        ("SPIR-V", format!("{}.{}", version.major(), version.minor())),
        ("capabilities", features.capabilities().map(Capability::name).collect::<Vec<_>>().join(", ")),
        ("extensions", features.extensions().map(Extension::name).collect::<Vec<_>>().join(", ")),
        ("invocations", stated(limits.workgroup_invocations, " per workgroup")),
        ("workgroup size", stated(x, &format!(", {y}, {z}"))),
        ("workgroup memory", stated(limits.workgroup_memory, " bytes")),
        ("push constants", stated(limits.push_constant_bytes, " bytes")),
        ("storage buffers", stated(limits.storage_buffers, "")),
        ("buffer range", stated(limits.buffer_range, " bytes")),
        ("uniform buffers", stated(limits.uniform_buffers, "")),
        ("uniform range", stated(limits.uniform_buffer_range, " bytes")),
        ("sampled images", stated(limits.sampled_images, "")),
        ("storage images", stated(limits.storage_images, "")),
        ("descriptor sets", stated(limits.descriptor_sets, "")),
        ("64-bit atomics", if limits.no_workgroup_int64_atomics { "on buffers only" } else { "" }.into()),
    ];
    let rows = rows.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("  {key:18}{value}\n"));
    format!("{name}\n{}", rows.collect::<String>())
}
