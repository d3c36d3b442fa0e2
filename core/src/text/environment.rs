//! The `spirv` dialect's attributes that describe a target or a kernel's interface.

use super::Parser;
use crate::base::{Result, fail, utf8};
use crate::ir::{ArgumentAbi, Function};
use crate::target::{Capability, DeviceLimits, Extension, Target, Version};

/// The name of an attribute of the `spirv` dialect, without its current or older prefix.
pub(super) fn spirv_name(name: &str) -> Option<&str> {
    name.strip_prefix("spirv.").or_else(|| name.strip_prefix("spv."))
}

impl Parser<'_> {
    /// Takes `#spirv.name`, if that comes next.
    pub fn eat_spirv(&mut self, name: &str) -> bool {
        let token = utf8(self.text(self.token()));
        let is_next = token.strip_prefix("#").and_then(spirv_name) == Some(name);
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    fn expect_spirv(&mut self, name: &str) -> Result {
        if self.eat_spirv(name) { Ok(()) } else { Err(self.expected(&crate::base::Sentence("`#spirv.{}`", &[&name]))) }
    }

    /// Takes a `#spirv.target_env<…>` or an alias of one, and adds it to the program's targets.
    pub fn add_target(&mut self) -> Result<Option<u32>> {
        self.attribute(&mut |p| p.target_env().and_then(|target| p.ir.targets.push(target)))?;
        Ok(self.ir.targets.count().checked_sub(1))
    }

    /// Takes a `gpu.module`'s list of targets, and gives the first that is for SPIR-V.
    pub fn target_list(&mut self) -> Result<Option<u32>> {
        let mut first = None;
        self.list(b'[', &mut |p| {
            p.attribute(&mut |p| {
                let (start, is_target) = (p.at, p.eat_spirv("target_env"));
                p.seek(start);
                if is_target && first.is_none() {
                    p.add_target().map(|target| first = target)
                } else {
                    p.skip_attribute()
                }
            })
        })?;
        Ok(first)
    }

    pub fn target_env(&mut self) -> Result<Target> {
        let mut target = Target::default();
        self.expect_spirv("target_env")?;
        self.expect(b'<')?;
        self.attribute(&mut |p| p.version_and_features().map(|read| target = read))?;
        while self.eat(b',') {
            self.attribute(&mut |p| match p.peek() {
                b'{' => p.resource_limits(b'{', &mut target.limits),
                b'#' => p.expect_spirv("resource_limits").and_then(|()| p.resource_limits(b'<', &mut target.limits)),
                // `api=OpenCL` or `Vendor:DeviceType:id`.
                _ => {
                    while p.word_or_string("a vendor, an API or limits").map(|_| p.eat(b'=') || p.eat(b':'))? {}
                    Ok(())
                }
            })?;
        }
        self.expect(b'>').map(|()| target)
    }

    fn version_and_features(&mut self) -> Result<Target> {
        self.expect_spirv("vce")?;
        self.expect(b'<')?;
        let version = match self.peek_word() {
            [b'v', b'1', b'.', minor] => Version::new(1, minor.wrapping_sub(b'0').into()),
            _ => None,
        };
        let mut target = Target::new(version.ok_or_else(|| self.expected(&"a version from `v1.0` to `v1.6`"))?);
        self.word();
        for _ in ["capabilities", "extensions"] {
            self.expect(b',')?;
            self.list(b'[', &mut |p| {
                let name = p.word_or_string("a capability or an extension")?;
                Capability::from_name(name).into_iter().for_each(|capability| target.add_capability(capability));
                Extension::from_name(name).into_iter().for_each(|extension| target.add_extension(extension));
                Ok(())
            })?;
        }
        self.expect(b'>').map(|()| target)
    }

    fn resource_limits(&mut self, open: u8, limits: &mut DeviceLimits) -> Result {
        let mut subgroup_size = 0;
        self.entries(open, &mut |p, name| {
            let limit = match name {
                "max_compute_workgroup_size" => {
                    return p.extents().map(|size| limits.workgroup_size = size.unwrap_or_default()).map(|()| true);
                }
                "max_compute_shared_memory_size" => &mut limits.workgroup_memory,
                "max_compute_workgroup_invocations" => &mut limits.workgroup_invocations,
                "min_subgroup_size" => &mut limits.min_subgroup_size,
                "max_subgroup_size" => &mut limits.max_subgroup_size,
                "subgroup_size" => &mut subgroup_size,
                _ => return Ok(false),
            };
            *limit = p.small()?;
            p.skip_annotation().map(|()| true)
        })?;
        for limit in [&mut limits.min_subgroup_size, &mut limits.max_subgroup_size] {
            *limit = if *limit == 0 { subgroup_size } else { *limit };
        }
        Ok(())
    }

    /// Takes a size along up to three axes, unless the list is empty.
    pub fn extents(&mut self) -> Result<Option<[u32; 3]>> {
        let (start, mut list) = (self.at, Default::default());
        self.attribute(&mut |p| p.ints(false).map(|read| list = read))?;
        let (given, mut size) = (self.ir.ints.list(list), [1; 3]);
        if given.len() > size.len() || given.iter().any(|extent| !(1..=u32::MAX.into()).contains(extent)) {
            return fail!(self.reporter.on(self.since(start)), Invalid, "expected up to three positive sizes");
        }
        size.iter_mut().zip(given).for_each(|(extent, &given)| *extent = given as u32);
        Ok(Some(size).filter(|_| !given.is_empty()))
    }

    pub fn entry_point_abi(&mut self, function: &mut Function) -> Result {
        function.is_kernel = true;
        self.attribute(&mut |p| {
            let open = if p.peek() == b'{' { b'{' } else { p.expect_spirv("entry_point_abi").map(|()| b'<')? };
            p.entries(open, &mut |p, name| {
                match name {
                    "workgroup_size" | "local_size" => {
                        function.workgroup_size = p.extents()?.or(function.workgroup_size)
                    }
                    "subgroup_size" => {
                        function.subgroup_size = Some(p.small().and_then(|size| p.skip_annotation().map(|()| size))?)
                    }
                    _ => return Ok(false),
                }
                Ok(true)
            })
        })
    }

    /// Takes the dictionary of a function's argument.
    pub fn argument_attributes(&mut self, argument: u32) -> Result {
        self.entries(b'{', &mut |p, name| {
            if name == "llvm.noalias" {
                p.ir.noalias.push(argument)?;
            }
            if spirv_name(name) != Some("interface_var_abi") {
                return Ok(false);
            }
            p.attribute(&mut |p| {
                p.expect_spirv("interface_var_abi")?;
                let set = p.expect_word("<").and_then(|()| p.expect(b'(')).and_then(|()| p.small())?;
                let binding = p.expect(b',').and_then(|()| p.small())?;
                p.expect(b')')?;
                let (has_class, start) = (p.eat(b','), p.at);
                let class = if has_class { p.storage_class() } else { None };
                if has_class && class.is_none() {
                    p.seek(start);
                    return Err(p.expected(&"a storage class"));
                }
                p.expect(b'>')?;
                p.ir.argument_abis.push(ArgumentAbi { argument, set, binding, class })
            })?;
            Ok(true)
        })
    }
}
