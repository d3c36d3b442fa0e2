//! Reads the few facts that the tests need from a binary, without trusting its reflection.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use ash::vk::DescriptorType;
use spirv::{Capability, Decoration, Op, StorageClass};

use crate::Class;

const HEADER_WORDS: usize = 5;

/// The operands of each instruction with this opcode.
fn operands(words: &[u32], opcode: Op) -> impl Iterator<Item = &[u32]> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let instruction;
        (instruction, rest) = rest.split_at_checked((*rest.first()? >> 16) as usize)?;
        instruction.split_first()
    })
    .filter_map(move |(first, operands)| (first & 0xffff == opcode as u32).then_some(operands))
}

/// The words as a file holds them.
pub(crate) fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn string(words: &[u32]) -> String {
    String::from_utf8_lossy(&bytes(words)).split('\0').next().unwrap_or_default().into()
}

/// The name of the first entry point.
pub(crate) fn entry_point(words: &[u32]) -> Result<String> {
    operands(words, Op::EntryPoint).next().and_then(|entry| entry.get(2..)).map(string).context("no entry point")
}

/// Fails if the module declares a version, capability or extension that the class lacks.
pub(crate) fn check_declarations(words: &[u32], class: &Class) -> Result<()> {
    let minor = words.get(1).context("no header")? >> 8 & 0xff;
    ensure!(minor <= class.minor_version, "the module is SPIR-V 1.{minor}, which {} lacks", class.name);
    for declared in operands(words, Op::Capability).flatten() {
        let declared = Capability::from_u32(*declared).context("an unknown capability")?;
        ensure!(class.capabilities().any(|has| has == declared), "declares {declared:?}, which {} lacks", class.name);
    }
    for declared in operands(words, Op::Extension).map(string) {
        ensure!(class.extensions.contains(&&*declared), "declares {declared}, which {} lacks", class.name);
    }
    Ok(())
}

/// The set, the binding and the type of each descriptor that the module declares, once each.
pub(crate) fn descriptors(words: &[u32]) -> BTreeSet<(u32, u32, DescriptorType)> {
    let definition = |opcode, id| operands(words, opcode).find(|operands| operands[0] == id);
    let decoration = |id, kind: Decoration| operands(words, Op::Decorate).find(|it| it[..2] == [id, kind as u32]);
    let describe = |variable: &[u32]| {
        let (pointee, class) = (definition(Op::TypePointer, variable[0])?[2], StorageClass::from_u32(variable[2])?);
        let ty = match class {
            StorageClass::Uniform if decoration(pointee, Decoration::Block).is_some() => DescriptorType::UNIFORM_BUFFER,
            StorageClass::UniformConstant if definition(Op::TypeImage, pointee).is_some() => {
                DescriptorType::STORAGE_IMAGE
            }
            StorageClass::UniformConstant => DescriptorType::COMBINED_IMAGE_SAMPLER,
            _ => DescriptorType::STORAGE_BUFFER,
        };
        Some((
            decoration(variable[1], Decoration::DescriptorSet)?[2],
            decoration(variable[1], Decoration::Binding)?[2],
            ty,
        ))
    };
    operands(words, Op::Variable).filter_map(describe).collect()
}
