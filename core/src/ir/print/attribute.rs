//! Attributes as MLIR spells them.

use crate::base::{OrInternal, Pool, Reporter, Result, Sentence, Show, Sink, pools, write};
use crate::ir::ops::Mapping;
use crate::ir::ops::attributes::{AttrKind, EnumDef, EnumStorage, Unroll};
use crate::ir::{AffineMap, AffineStep, AttrData, Elements, Ir, Name, Scalar, Sign, Symbol, Type};

/// What is written around one step of an affine map.
#[derive(Clone, Copy, Default)]
struct Punctuation {
    /// The operator whose right side starts here, or the comma before a result.
    before: &'static str,
    opens: u32,
    closes: u32,
}

pools! {
    pub(super) struct Scratch {
        punctuation: Pool<Punctuation>,
        /// The first step of each subexpression that waits for its operator.
        starts: Pool<u32>,
    }
}

pub(super) struct AttributePrinter<'p> {
    pub ir: &'p Ir,
    pub source: &'p [u8],
    pub out: &'p mut dyn Sink,
    pub scratch: &'p mut Scratch,
    pub reporter: &'p Reporter,
}

impl AttributePrinter<'_> {
    /// Writes a value as it stands in a dictionary. `ty` is that of a constant, or of the elements of a list.
    pub fn value(&mut self, kind: AttrKind, data: AttrData, ty: Option<Type>) -> Result {
        let (ir, out, ty) = (self.ir, &mut *self.out, || ty.or_internal(self.reporter));
        match (kind, data) {
            (AttrKind::Unit | AttrKind::UnitProperty, _) => out.put(b"unit"),
            (AttrKind::Bool, AttrData::Number(bit)) => Number(bit, Type::I1).show(out),
            (AttrKind::Integer(ty), AttrData::Number(bits)) => write(out, "{} : {}", &[&(bits as i64), &ir.spell(ty)]),
            (AttrKind::Enum(def), AttrData::Number(number)) => Enumerant(def, number).show(out),
            (AttrKind::Flags(def), AttrData::Number(bits)) => match def.storage {
                EnumStorage::Dialect(prefix) => write(out, "{}{}>", &[&prefix, &Flags(def, bits)]),
                EnumStorage::Integer(ty) => write(out, "{} : {}", &[&bits, &ir.spell(ty)]),
            },
            (AttrKind::Unroll, AttrData::Number(count)) => match Unroll(count as u32) {
                Unroll::FULL => out.put(b"#llvm.loop_annotation<unroll = <full = true>>"),
                _ => write(out, "#llvm.loop_annotation<unroll = <count = {} : i32>>", &[&count]),
            },
            (AttrKind::IntElements, AttrData::Ints(list)) => {
                write(
                    out,
                    "dense<[{}]> : vector<{}x{}>",
                    &[&Items(kind, ir.ints.list(list), ty()?), &list.len, &ir.spell(ty()?)],
                );
            }
            (_, AttrData::Ints(list)) => integers(kind, ir.ints.list(list), out),
            (AttrKind::IntegerSet, AttrData::Map(set)) => self.map("affine_set", ":", set)?,
            (_, AttrData::Map(map)) => self.map("affine_map", "->", map)?,
            (_, AttrData::Array(maps)) => {
                for (n, &map) in ir.attr_lists.list(maps).iter().enumerate() {
                    self.out.put(if n == 0 { b"[" } else { b", " });
                    self.map("affine_map", "->", ir.attr(map).map().or_internal(self.reporter)?)?;
                }
                self.out.put(b"]");
            }
            (_, AttrData::Symbol(symbol)) => SymbolRef(ir, symbol).show(out),
            (_, AttrData::String(text)) => Quoted(ir.name(text)).show(out),
            (AttrKind::ComplexParts, AttrData::Dense(bytes)) => {
                let part = ir.element(ty()?);
                let parts = ir.name(bytes).split_at_checked(bytes.len as usize / 2).or_internal(self.reporter)?;
                let number = |bytes| Number(AttrData::read_scalar(bytes, part) as u64, part);
                let (real, imaginary) = (number(parts.0), number(parts.1));
                write(out, "[{} : {}, {} : {}]", &[&real, &ir.spell(part), &imaginary, &ir.spell(part)]);
            }
            (_, AttrData::Number(bits)) if ty()? == Type::I1 => Number(bits, Type::I1).show(out),
            (_, AttrData::Number(bits)) => write(out, "{} : {}", &[&Number(bits, ty()?), &ir.spell(ty()?)]),
            (_, AttrData::Dense(_) | AttrData::Blob(_) | AttrData::Resource(_)) => {
                elements(ir, self.source, data, ty()?, self.reporter, out)?;
                write(out, " : {}", &[&ir.spell(ty()?)]);
            }
            (_, AttrData::Unit) => return Err(self.reporter.internal("an attribute has data of another kind")),
        }
        Ok(())
    }

    /// Writes a value as it stands in a custom form, where its kind is known and needs no wrapping.
    pub fn bare_value(&mut self, kind: AttrKind, data: AttrData, ty: Option<Type>) -> Result {
        let out = &mut *self.out;
        match (kind, data) {
            (AttrKind::Integer(_) | AttrKind::TypedIndex, AttrData::Number(bits)) => (bits as i64).show(out),
            (AttrKind::Enum(def), AttrData::Number(number)) => {
                let has_brackets = matches!(def.storage, EnumStorage::Dialect(prefix) if prefix.ends_with('<'));
                write(out, if has_brackets { "<{}>" } else { "{}" }, &[&def.name(number).or_internal(self.reporter)?]);
            }
            (AttrKind::Flags(def), AttrData::Number(bits)) => write(out, "<{}>", &[&Flags(def, bits)]),
            (AttrKind::DenseI64Array | AttrKind::DenseI32Array, AttrData::Ints(list)) => {
                integers(AttrKind::I64Array, self.ir.ints.list(list), out);
            }
            _ => return self.value(kind, data, ty),
        }
        Ok(())
    }

    fn map(&mut self, keyword: &str, separator: &str, map: AffineMap) -> Result {
        let steps = self.ir.affine_steps.list(map.steps);
        self.punctuate(steps)?;
        let out = &mut *self.out;
        write(out, "{}<(", &[&keyword]);
        (0..map.dimensions).for_each(|n| write(out, if n == 0 { "d{}" } else { ", d{}" }, &[&n]));
        (0..map.symbols).for_each(|n| write(out, if n == 0 { ")[s{}" } else { ", s{}" }, &[&n]));
        write(out, if map.symbols == 0 { ") {} (" } else { "] {} (" }, &[&separator]);
        for (&step, punctuation) in steps.iter().zip(self.scratch.punctuation.iter()) {
            punctuation.before.show(out);
            (0..punctuation.opens).for_each(|_| out.put(b"("));
            match step {
                AffineStep::Input(n) if n < map.dimensions => write(out, "d{}", &[&n]),
                AffineStep::Input(n) => write(out, "s{}", &[&(n - map.dimensions)]),
                AffineStep::Constant(constant) => constant.show(out),
                AffineStep::NotNegative => out.put(b" >= 0"),
                AffineStep::Zero => out.put(b" == 0"),
                AffineStep::Add | AffineStep::Mul | AffineStep::Mod | AffineStep::FloorDiv | AffineStep::CeilDiv => {}
            }
            (0..punctuation.closes).for_each(|_| out.put(b")"));
        }
        out.put(b")>");
        Ok(())
    }

    /// Works out where the operators and parentheses of postfix steps go in infix text, without recursion.
    fn punctuate(&mut self, steps: &[AffineStep]) -> Result {
        let Scratch { punctuation, starts } = self.scratch;
        punctuation.clear();
        punctuation.resize(steps.len(), Punctuation::default())?;
        starts.clear();

        for (at, step) in (0..u32::MAX).zip(steps) {
            let operator = match step {
                AffineStep::Input(_) | AffineStep::Constant(_) => {
                    starts.push(at)?;
                    continue;
                }
                AffineStep::NotNegative | AffineStep::Zero => continue,
                AffineStep::Add => " + ",
                AffineStep::Mul => " * ",
                AffineStep::Mod => " mod ",
                AffineStep::FloorDiv => " floordiv ",
                AffineStep::CeilDiv => " ceildiv ",
            };
            let (right, left) = starts.pop().zip(starts.last().copied()).or_internal(self.reporter)?;
            punctuation.edit(right, |own| own.before = operator);
            for &(first, last) in &[(left, right - 1), (right, at - 1)] {
                if first != last && *step != AffineStep::Add {
                    punctuation.edit(first, |own| own.opens += 1);
                    punctuation.edit(last, |own| own.closes += 1);
                }
            }
        }
        starts.iter().skip(1).for_each(|&result| punctuation.edit(result, |own| own.before = ", "));
        Ok(())
    }
}

fn integers(kind: AttrKind, items: &[i64], out: &mut dyn Sink) {
    let plain = Items(kind, items, if matches!(kind, AttrKind::BoolArray) { Type::I1 } else { Type::I64 });
    let colon = if items.is_empty() { "" } else { ": " };
    match kind {
        AttrKind::DenseI64Array => write(out, "array<i64{}{}>", &[&colon, &plain]),
        AttrKind::DenseI32Array => write(out, "array<i32{}{}>", &[&colon, &plain]),
        AttrKind::I32Elements | AttrKind::I64Elements => {
            let bits = if matches!(kind, AttrKind::I32Elements) { 32u32 } else { 64 };
            write(out, if items.is_empty() { "dense<{}>" } else { "dense<[{}]>" }, &[&plain]);
            write(out, " : tensor<{}xi{}>", &[&items.len(), &bits]);
        }
        AttrKind::Reassociation => {
            let mut next = 0;
            out.put(b"[");
            for &len in items {
                out.put(if next == 0 { b"[" } else { b", [" });
                (0..len).for_each(|n| write(out, if n == 0 { "{}" } else { ", {}" }, &[&(next + n)]));
                out.put(b"]");
                next += len;
            }
            out.put(b"]");
        }
        _ => write(out, "[{}]", &[&plain]),
    }
}

fn mapping(kind: AttrKind, entry: i64, out: &mut dyn Sink) {
    const LOOP_DIM_MAP: &str = "#gpu.loop_dim_map<processor = {}, map = (d0) -> (d0), bound = (d0) -> (d0)>";
    let Mapping::To(level, axis) = Mapping::decode(entry) else { return write(out, LOOP_DIM_MAP, &[&"sequential"]) };
    let names: [&dyn Show; 2] = [&level.name(), &axis.name()];
    match kind {
        AttrKind::LoopMappings => write(out, LOOP_DIM_MAP, &[&Sentence("{}_{}", &names)]),
        _ => write(out, "#gpu.{}<{}>", &names),
    }
}

/// The items of a list of some kind, with commas between them. Those that are numbers have this type.
struct Items<'i>(AttrKind, &'i [i64], Type);

impl Show for Items<'_> {
    fn show(&self, out: &mut dyn Sink) {
        let Self(kind, items, ty) = *self;
        for (n, &item) in items.iter().enumerate() {
            out.put(if n == 0 { b"" } else { b", " });
            match kind {
                AttrKind::DeviceMappings | AttrKind::LoopMappings => mapping(kind, item, out),
                AttrKind::EnumArray(def) => Enumerant(def, item as u64).show(out),
                _ => Number(item as u64, ty).show(out),
            }
        }
    }
}

struct Enumerant(&'static EnumDef, u64);

impl Show for Enumerant {
    fn show(&self, out: &mut dyn Sink) {
        match (self.0.storage, self.0.name(self.1)) {
            (EnumStorage::Dialect(prefix), Some(name)) => write(out, "{}{}>", &[&prefix, &name]),
            (EnumStorage::Integer(Type::I32), _) => write(out, "{} : i32", &[&self.1]),
            _ => self.1.show(out),
        }
    }
}

struct Flags(&'static EnumDef, u64);

impl Show for Flags {
    fn show(&self, out: &mut dyn Sink) {
        if let Some(name) = self.0.name(self.1) {
            return name.show(out);
        }
        let set = self.0.cases.iter().filter(|(_, bit)| bit.is_power_of_two() && self.1 & u64::from(*bit) != 0);
        set.enumerate().for_each(|(n, (name, _))| write(out, if n == 0 { "{}" } else { ",{}" }, &[name]));
    }
}

/// A scalar's bits and its type. A float is written as its bits, which loses nothing.
struct Number(u64, Type);

impl Show for Number {
    fn show(&self, out: &mut dyn Sink) {
        let width = self.1.storage_bits();
        let unsigned = self.0 & u64::MAX.wrapping_shr(64u32.wrapping_sub(width));
        match self.1.scalar() {
            Some(Scalar::Int(1, Sign::Signless)) => out.put(if unsigned == 0 { b"false" } else { b"true" }),
            Some(Scalar::Int(1, Sign::Signed)) => (-(unsigned as i64)).show(out),
            Some(Scalar::Int(_, Sign::Unsigned)) => unsigned.show(out),
            Some(Scalar::Float(_)) => {
                out.put(b"0x");
                let unused = 8usize.saturating_sub(AttrData::dense_bytes(width) as usize);
                hex(unsigned.to_be_bytes().get(unused..).unwrap_or_default(), out);
            }
            _ => (self.0 as i64).show(out),
        }
    }
}

pub(super) fn hex(bytes: &[u8], out: &mut dyn Sink) {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'A' - 10 };
    bytes.iter().for_each(|byte| out.put(&[digit(byte >> 4), digit(byte & 15)]));
}

/// Reads `length` bytes, and passes them on in pieces. All but the last are multiples of eight long.
pub(super) fn in_pieces(length: u64, read: &dyn Fn(u64, &mut [u8]) -> Result, take: &mut dyn FnMut(&[u8])) -> Result {
    let (mut buffer, mut offset) = ([0; 256], 0);
    while let Some(piece @ [_, ..]) = buffer.get_mut(..(length - offset).min(256) as usize) {
        read(offset, piece)?;
        take(piece);
        offset += piece.len() as u64;
    }
    Ok(())
}

/// Writes the value of a constant or a global of type `ty`.
pub(super) fn elements(
    ir: &Ir,
    source: &[u8],
    data: AttrData,
    ty: Type,
    reporter: &Reporter,
    out: &mut dyn Sink,
) -> Result {
    match data {
        AttrData::Resource(name) => write(out, "dense_resource<{}>", &[&Identifier(ir.name(name))]),
        _ if data.is_elements() => return dense(ir, Elements::new(ir, source, data, ty, reporter)?, ty, reporter, out),
        _ => out.put(b"uninitialized"),
    }
    Ok(())
}

fn dense(ir: &Ir, elements: Elements, ty: Type, reporter: &Reporter, out: &mut dyn Sink) -> Result {
    let (element, all) = (ir.element(ty), elements.byte_count());
    let one = u64::from(ir.dense_element_bytes(element));
    let length = if elements.is_splat() { one } else { all };
    out.put(b"dense<");
    if element.scalar().is_some() && length == one {
        let bits = AttrData::read_scalar(&elements.scalar(0, reporter)?.to_le_bytes(), element);
        Number(bits as u64, element).show(out);
    } else if length > 0 {
        out.put(b"\"0x");
        in_pieces(length, &|offset, piece| elements.read(offset, piece, reporter), &mut |piece| {
            if element.storage_bits() == 1 {
                piece.chunks(8).for_each(|bits| hex(&[bits.iter().rfold(0, |high, bit| high << 1 | bit)], out));
            } else {
                hex(piece, out);
            }
        })?;
        out.put(b"\"");
    }
    out.put(b">");
    Ok(())
}

struct Quoted<'t>(&'t [u8]);

impl Show for Quoted<'_> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(b"\"");
        for byte in self.0.chunks(1) {
            out.put(if matches!(byte, b"\"" | b"\\") { b"\\" } else { b"" });
            byte.show(out);
        }
        out.put(b"\"");
    }
}

/// A name, in quotes if it needs them.
pub(super) struct Identifier<'t>(pub &'t [u8]);

impl Show for Identifier<'_> {
    fn show(&self, out: &mut dyn Sink) {
        let is_bare = self.0.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
            && self.0.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'));
        if is_bare { self.0.show(out) } else { Quoted(self.0).show(out) }
    }
}

pub(super) struct SymbolRef<'ir>(&'ir Ir, Symbol);

impl<'ir> SymbolRef<'ir> {
    pub fn flat(ir: &'ir Ir, name: Name) -> Self {
        Self(ir, Symbol { scope: None, name })
    }
}

impl Show for SymbolRef<'_> {
    fn show(&self, out: &mut dyn Sink) {
        self.1.scope.iter().for_each(|&scope| write(out, "@{}::", &[&Identifier(self.0.name(scope))]));
        write(out, "@{}", &[&Identifier(self.0.name(self.1.name))]);
    }
}
