//! The `spirv` dialect's attributes that describe a target or a kernel's interface.

use super::attribute::AttributeParser;
use super::lexer::Lexer;
use super::older::spirv_name;
use super::types::storage_class;
use crate::base::{Result, Sentence, fail};
use crate::ir::{ArgumentAbi, Function, Scope};
use crate::target::{Capability, DeviceLimits, Extension, Target, Version};

fn expect_spirv(lexer: &mut Lexer, name: &str) -> Result {
    if lexer.eat_spirv(name) { Ok(()) } else { Err(lexer.expected(&Sentence("`#spirv.{}`", &[&name]))) }
}

/// Takes a `#spirv.target_env<…>` or an alias of one, and gives its index among the program's targets.
pub(super) fn add_target(parser: &mut AttributeParser) -> Result<u32> {
    let (target, index) = (parser.through_alias(target_env)?, parser.ir.targets.count());
    parser.ir.targets.push(target).map(|()| index)
}

/// Takes a `gpu.module`'s list of targets, and adds the first that is for SPIR-V.
pub(super) fn target_list(parser: &mut AttributeParser) -> Result<Option<u32>> {
    let (mut items, mut first) = (parser.lexer.list(b'[')?, None);
    while parser.lexer.next_item(&mut items)? {
        parser.through_alias(|parser| {
            let (start, is_target) = (parser.lexer.position(), parser.lexer.eat_spirv("target_env"));
            parser.lexer.restore(start);
            if is_target && first.is_none() {
                add_target(parser).map(|target| first = Some(target))
            } else {
                parser.lexer.skip_attribute()
            }
        })?;
    }
    Ok(first)
}

pub(super) fn target_env(parser: &mut AttributeParser) -> Result<Target> {
    expect_spirv(parser.lexer, "target_env")?;
    parser.lexer.expect(b'<')?;
    let mut target = parser.through_alias(|parser| version_and_features(parser.lexer))?;
    while parser.lexer.eat(b',') {
        parser.through_alias(|parser| match parser.lexer.peek() {
            b'{' => resource_limits(parser, b'{', &mut target.limits),
            b'#' => {
                expect_spirv(parser.lexer, "resource_limits")?;
                resource_limits(parser, b'<', &mut target.limits)
            }
            _ => skip_device(parser.lexer),
        })?;
    }
    parser.lexer.expect(b'>').map(|()| target)
}

/// Steps over `api=OpenCL` or `Vendor:DeviceType:id`.
fn skip_device(lexer: &mut Lexer) -> Result {
    loop {
        lexer.word_or_string("a vendor, an API or limits")?;
        if !lexer.eat(b'=') && !lexer.eat(b':') {
            return Ok(());
        }
    }
}

fn version_and_features(lexer: &mut Lexer) -> Result<Target> {
    expect_spirv(lexer, "vce")?;
    lexer.expect(b'<')?;
    let version = match lexer.peek_word() {
        [b'v', b'1', b'.', minor] => Version::new(1, minor.wrapping_sub(b'0').into()),
        _ => None,
    };
    let mut target = Target::new(version.ok_or_else(|| lexer.expected(&"a version from `v1.0` to `v1.6`"))?);
    lexer.word();
    for _ in &["capabilities", "extensions"] {
        lexer.expect(b',')?;
        let mut items = lexer.list(b'[')?;
        while lexer.next_item(&mut items)? {
            let name = lexer.word_or_string("a capability or an extension")?;
            Capability::from_name(name).into_iter().for_each(|capability| target.add_capability(capability));
            Extension::from_name(name).into_iter().for_each(|extension| target.add_extension(extension));
        }
    }
    lexer.expect(b'>').map(|()| target)
}

fn resource_limits(parser: &mut AttributeParser, open: u8, limits: &mut DeviceLimits) -> Result {
    let (mut entries, mut subgroup_size) = (parser.lexer.list(open)?, 0);
    while let Some(name) = parser.lexer.next_key(&mut entries)? {
        match name {
            // A limit of 0 is one that is not known.
            "max_compute_workgroup_size" => limits.workgroup_size = extents(parser)?.unwrap_or([0; 3]),
            "max_compute_shared_memory_size" => limits.workgroup_memory = parser.annotated_u32()?,
            "max_compute_workgroup_invocations" => limits.workgroup_invocations = parser.annotated_u32()?,
            "min_subgroup_size" => limits.min_subgroup_size = parser.annotated_u32()?,
            "max_subgroup_size" => limits.max_subgroup_size = parser.annotated_u32()?,
            "subgroup_size" => subgroup_size = parser.annotated_u32()?,
            _ => parser.lexer.skip_value(&entries)?,
        }
    }
    for limit in [&mut limits.min_subgroup_size, &mut limits.max_subgroup_size] {
        *limit = if *limit == 0 { subgroup_size } else { *limit };
    }
    Ok(())
}

/// Takes a size along up to three axes, unless the list is empty.
pub(super) fn extents(parser: &mut AttributeParser) -> Result<Option<[u32; 3]>> {
    let (start, list) = (parser.lexer.offset(), parser.through_alias(AttributeParser::integers)?);
    let (given, mut size) = (parser.ir.ints.list(list), [1; 3]);
    if given.len() > size.len() || given.iter().any(|extent| !(1..=u32::MAX.into()).contains(extent)) {
        return fail!(parser.lexer.report_since(start), Invalid, "expected up to three positive sizes");
    }
    size.iter_mut().zip(given).for_each(|(extent, &given)| *extent = given as u32);
    Ok(Some(size).filter(|_| !given.is_empty()))
}

pub(super) fn entry_point_abi(parser: &mut AttributeParser, function: &mut Function) -> Result {
    function.is_kernel = true;
    parser.through_alias(|parser| {
        let open = if parser.lexer.peek() == b'{' { b'{' } else { b'<' };
        if open == b'<' {
            expect_spirv(parser.lexer, "entry_point_abi")?;
        }
        let mut entries = parser.lexer.list(open)?;
        while let Some(name) = parser.lexer.next_key(&mut entries)? {
            match name {
                "workgroup_size" | "local_size" => {
                    function.workgroup_size = extents(parser)?.or(function.workgroup_size)
                }
                "subgroup_size" => function.subgroup_size = Some(parser.annotated_u32()?),
                _ => parser.lexer.skip_value(&entries)?,
            }
        }
        Ok(())
    })
}

/// Takes the dictionary of a function's argument.
pub(super) fn argument_attributes(parser: &mut AttributeParser, argument: u32) -> Result {
    let mut entries = parser.lexer.list(b'{')?;
    while let Some(name) = parser.lexer.next_key(&mut entries)? {
        if spirv_name(name) == Some("interface_var_abi") {
            let abi = parser.through_alias(|parser| interface_var_abi(parser.lexer, argument))?;
            parser.ir.argument_abis.push(abi)?;
            continue;
        } else if name == "llvm.noalias" {
            parser.ir.noalias.push(argument)?;
        }
        parser.lexer.skip_value(&entries)?;
    }
    Ok(())
}

fn interface_var_abi(lexer: &mut Lexer, argument: u32) -> Result<ArgumentAbi> {
    expect_spirv(lexer, "interface_var_abi")?;
    let set = lexer.expect_words(&["<", "("]).and_then(|()| lexer.integer_u32())?;
    let binding = lexer.expect(b',').and_then(|()| lexer.integer_u32())?;
    lexer.expect(b')')?;
    let mut class = None;
    if lexer.eat(b',') {
        class = Some(storage_class(lexer.peek_word()).ok_or_else(|| lexer.expected(&"a storage class"))?);
        lexer.word();
    }
    lexer.expect(b'>').map(|()| ArgumentAbi { argument, set, binding, class })
}

/// Takes a module's dictionary.
pub(super) fn module_attributes(parser: &mut AttributeParser, module: &mut Scope) -> Result {
    let mut entries = parser.lexer.list(b'{')?;
    while let Some(name) = parser.lexer.next_key(&mut entries)? {
        match (name, spirv_name(name)) {
            ("sym_name", _) => module.name = parser.string()?,
            ("targets", _) if module.is_gpu => module.target = parser.through_alias(target_list)?.or(module.target),
            (_, Some("target_env")) => module.target = module.target.or(Some(add_target(parser)?)),
            _ => parser.lexer.skip_value(&entries)?,
        }
    }
    Ok(())
}
