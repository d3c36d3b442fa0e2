//! Types as MLIR's `spirv` dialect spells them.

use super::{Block, ImageType, Kind, Ty, TyData, Types};
use crate::base::{Show, Sink, write};
use spirv::CooperativeMatrixUse;

#[derive(Clone, Copy)]
pub(crate) struct Spelling<'t> {
    pub types: &'t Types,
    pub ty: Ty,
    /// MLIR leaves `Block` out, and its serialiser adds it.
    pub says_block: bool,
}

impl Types {
    pub fn spell(&self, ty: Ty) -> Spelling<'_> {
        Spelling { types: self, ty, says_block: false }
    }
}

/// Recursion here is as deep as types nest: a pointer to a struct of arrays of vectors.
impl Show for Spelling<'_> {
    fn show(&self, out: &mut dyn Sink) {
        let Self { types, ty, says_block } = *self;
        let inner = |ty| Self { ty, ..*self };
        match types.data(ty) {
            TyData::Simple if ty.lanes() > 1 => write(out, "vector<{}x{}>", &[&ty.lanes(), &inner(ty.lane())]),
            TyData::Simple => {
                let prefix = match ty.kind() {
                    Kind::Other => return out.put(b"()"),
                    Kind::Bool | Kind::Int => "i",
                    Kind::Signed => "si",
                    Kind::Unsigned => "ui",
                    Kind::Float => "f",
                    Kind::BFloat => "bf",
                };
                write(out, "{}{}", &[&prefix, &ty.bits()]);
            }
            TyData::OddVector { element, sizes, .. } => {
                out.put(b"vector<");
                types.members(sizes).iter().for_each(|size| write(out, "{}x", &[&size.offset]));
                write(out, "{}>", &[&inner(element)]);
            }
            TyData::Array { element, length, stride } => {
                match length {
                    Some(length) => write(out, "!spirv.array<{} x ", &[&length]),
                    None => out.put(b"!spirv.rtarray<"),
                }
                write(out, if stride == 0 { "{}>" } else { "{}, stride={}>" }, &[&inner(element), &stride]);
            }
            TyData::Struct { members, block } => {
                out.put(b"!spirv.struct<(");
                for (n, member) in types.members(members).iter().enumerate() {
                    let template = match block {
                        Block::Plain => "{}{}",
                        Block::Coherent => "{}{} [{}, Coherent]",
                        Block::Interface | Block::Buffer => "{}{} [{}]",
                    };
                    write(out, template, &[&if n == 0 { "" } else { ", " }, &inner(member.ty), &member.offset]);
                }
                out.put(match block {
                    Block::Buffer => b"), BufferBlock>",
                    Block::Interface | Block::Coherent if says_block => b"), Block>",
                    _ => b")>",
                });
            }
            TyData::Pointer { pointee, class } => write(out, "!spirv.ptr<{}, {}>", &[&inner(pointee), &class]),
            TyData::Function { result, .. } => write(out, "(...) -> {}", &[&inner(result)]),
            TyData::Image(ImageType { sampled_type, format, dimensions }) => {
                let (usage, format) = format.map_or(("NeedSampler", "Unknown"), |format| ("NoSampler", format.name()));
                let template = "!spirv.image<{}, Dim{}D, NoDepth, NonArrayed, SingleSampled, {}, {}>";
                write(out, template, &[&inner(sampled_type), &dimensions, &usage, &format]);
            }
            TyData::SampledImage(image) => write(out, "!spirv.sampled_image<{}>", &[&inner(image)]),
            TyData::Matrix { element, rows, columns, role } => {
                let role = match role {
                    CooperativeMatrixUse::MatrixAKHR => "A",
                    CooperativeMatrixUse::MatrixBKHR => "B",
                    CooperativeMatrixUse::MatrixAccumulatorKHR => "Acc",
                };
                let arguments: [&dyn Show; 4] = [&rows, &columns, &inner(element), &role];
                write(out, "!spirv.coopmatrix<{}x{}x{}, Subgroup, Matrix{}>", &arguments);
            }
        }
    }
}
