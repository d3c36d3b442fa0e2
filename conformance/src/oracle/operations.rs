//! The elementwise operations: how each is spelled, and what it computes on one lane.

use std::cmp::Ordering;
use std::rc::Rc;

use super::program::Type;
use crate::{Element, Float};

const BOOL: Element = Element::Int(1);

/// An elementwise operation on particular element types.
#[derive(Clone)]
pub struct Operation {
    /// The name in MLIR, followed by the predicate of a comparison.
    pub name: String,
    /// The type of each operand.
    pub operands: Vec<Element>,
    /// The type of the result. Of an operation with two results, this is the second.
    pub result: Element,
    pub(super) domain: Domain,
    form: Form,
    meaning: LaneMeaning,
}

type LaneMeaning = Rc<dyn Fn(&[u64]) -> Option<u64>>;

/// What the second operand has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    Any,
    Divisor,
    SignedDivisor,
    Shift,
}

#[derive(Clone, Copy)]
enum Form {
    Plain,
    Comparison,
    Cast,
    Select,
    HighHalf,
    Carry,
}

/// An integer operand, read both ways.
#[derive(Clone, Copy)]
struct Int {
    unsigned: i128,
    signed: i128,
    bits: u32,
}

impl Int {
    fn new(element: Element, value: u64) -> Self {
        Self { unsigned: value.into(), signed: element.signed(value).into(), bits: element.bits() }
    }
}

fn floor_divide(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

type Binary<T, R> = fn(T, T) -> R;
type Unary<T, R> = fn(T) -> R;

const INTEGER_BINARY: [(&str, Domain, Binary<Int, i128>); 20] = [
    ("addi", Domain::Any, |a, b| a.signed + b.signed),
    ("subi", Domain::Any, |a, b| a.signed - b.signed),
    ("muli", Domain::Any, |a, b| a.signed * b.signed),
    ("andi", Domain::Any, |a, b| a.signed & b.signed),
    ("ori", Domain::Any, |a, b| a.signed | b.signed),
    ("xori", Domain::Any, |a, b| a.signed ^ b.signed),
    ("maxsi", Domain::Any, |a, b| a.signed.max(b.signed)),
    ("minsi", Domain::Any, |a, b| a.signed.min(b.signed)),
    ("maxui", Domain::Any, |a, b| a.unsigned.max(b.unsigned)),
    ("minui", Domain::Any, |a, b| a.unsigned.min(b.unsigned)),
    ("divui", Domain::Divisor, |a, b| a.unsigned / b.unsigned),
    ("remui", Domain::Divisor, |a, b| a.unsigned % b.unsigned),
    ("ceildivui", Domain::Divisor, |a, b| -floor_divide(-a.unsigned, b.unsigned)),
    ("divsi", Domain::SignedDivisor, |a, b| a.signed / b.signed),
    ("remsi", Domain::SignedDivisor, |a, b| a.signed % b.signed),
    ("floordivsi", Domain::SignedDivisor, |a, b| floor_divide(a.signed, b.signed)),
    ("ceildivsi", Domain::SignedDivisor, |a, b| -floor_divide(-a.signed, b.signed)),
    ("shli", Domain::Shift, |a, b| a.unsigned << b.unsigned),
    ("shrui", Domain::Shift, |a, b| a.unsigned >> b.unsigned),
    ("shrsi", Domain::Shift, |a, b| a.signed >> b.unsigned),
];

const INTEGER_UNARY: [(&str, Unary<Int, i128>); 4] = [
    ("absi", |a| a.signed.abs()),
    ("ctlz", |a| (a.unsigned.leading_zeros() + a.bits - 128).into()),
    ("cttz", |a| a.unsigned.trailing_zeros().min(a.bits).into()),
    ("ctpop", |a| a.unsigned.count_ones().into()),
];

const ORDERS: [(&str, Unary<Ordering, bool>); 6] = [
    ("eq", Ordering::is_eq),
    ("ne", Ordering::is_ne),
    ("lt", Ordering::is_lt),
    ("le", Ordering::is_le),
    ("gt", Ordering::is_gt),
    ("ge", Ordering::is_ge),
];

/// Correctly rounded on finite values. `f64` has over twice the precision, so rounding its result again is harmless.
const FLOAT_ARITHMETIC: [(&str, Binary<f64, f64>); 3] =
    [("addf", |a, b| a + b), ("subf", |a, b| a - b), ("mulf", |a, b| a * b)];

const FLOAT_EXTREMES: [(&str, Binary<f64, f64>); 4] = [
    ("maxnumf", f64::max),
    ("minnumf", f64::min),
    ("maximumf", |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.max(b) }),
    ("minimumf", |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.min(b) }),
];

const FLOAT_UNARY: [(&str, Unary<f64, f64>); 7] = [
    ("arith.negf", |a| -a),
    ("math.absf", f64::abs),
    ("math.floor", f64::floor),
    ("math.ceil", f64::ceil),
    ("math.trunc", f64::trunc),
    ("math.round", f64::round),
    ("math.roundeven", f64::round_ties_even),
];

const FLOAT_CLASSES: [(&str, Unary<f64, bool>); 3] =
    [("isnan", f64::is_nan), ("isinf", f64::is_infinite), ("isfinite", f64::is_finite)];

/// Passes on a value unless a device may flush it to zero. The 8-bit formats are never native.
fn unflushed(format: Float, value: f64) -> Option<f64> {
    (format.bits() == 8 || value == 0.0 || value.is_nan() || value.abs() >= format.min_normal()).then_some(value)
}

fn read(format: Float, bits: u64) -> Option<f64> {
    unflushed(format, format.decode(bits))
}

fn write(format: Float, value: f64) -> Option<u64> {
    unflushed(format, value).map(|value| format.encode(value))
}

/// Vulkan lets arithmetic ignore NaN and infinity.
fn finite(format: Float, bits: u64) -> Option<f64> {
    read(format, bits).filter(|value| value.is_finite())
}

fn write_finite(format: Float, value: f64) -> Option<u64> {
    write(format, value).filter(|&bits| format.decode(bits).is_finite())
}

/// The sign of a zero or a NaN, and a NaN's payload, may differ between devices.
fn with_known_bits(format: Float, bits: u64) -> Option<f64> {
    read(format, bits).filter(|&value| value != 0.0 && !value.is_nan())
}

/// Rounds to odd, so that a narrower float rounds from it as from the integer.
fn to_f64(value: i128) -> f64 {
    let magnitude = value.unsigned_abs();
    let excess = (128 - magnitude.leading_zeros()).saturating_sub(53);
    let sticky = u128::from(magnitude.trailing_zeros() < excess);
    (((magnitude >> excess | sticky) << excess) as f64).copysign(value as f64)
}

impl Operation {
    fn new(
        name: String,
        form: Form,
        operands: &[Element],
        result: Element,
        meaning: impl Fn(&[u64]) -> Option<u64> + 'static,
    ) -> Self {
        Self { name, operands: operands.into(), result, domain: Domain::Any, form, meaning: Rc::new(meaning) }
    }

    /// Every operation on values of `element`, other than casts.
    pub fn all(element: Element) -> Vec<Self> {
        let choose = |x: &[u64]| Some(if x[0] == 1 { x[1] } else { x[2] });
        let mut all = match element {
            Element::Float(format) => Self::on_floats(format),
            _ => Self::on_integers(element),
        };
        all.push(Self::new("arith.select".into(), Form::Select, &[BOOL, element, element], element, choose));
        all
    }

    /// The operation of `arith` with this name, such as `addi` or `cmpi eq`.
    pub(super) fn named(name: &str, element: Element) -> Self {
        let mut all = Self::all(element).into_iter();
        all.find(|operation| operation.name.strip_prefix("arith.") == Some(name)).expect("a known operation")
    }

    fn on_integers(element: Element) -> Vec<Self> {
        let int = move |value| Int::new(element, value);
        let binary = |name: &str, form, result, meaning: Binary<Int, i128>| {
            let meaning = move |x: &[u64]| Some(meaning(int(x[0]), int(x[1])) as u64);
            Self::new(format!("arith.{name}"), form, &[element; 2], result, meaning)
        };
        let mut all = vec![
            binary("mulsi_extended", Form::HighHalf, element, |a, b| (a.signed * b.signed) >> a.bits),
            binary("mului_extended", Form::HighHalf, element, |a, b| a.unsigned.wrapping_mul(b.unsigned) >> a.bits),
            binary("addui_extended", Form::Carry, BOOL, |a, b| (a.unsigned + b.unsigned) >> a.bits),
        ];
        for (name, domain, meaning) in INTEGER_BINARY {
            all.push(Self { domain, ..binary(name, Form::Plain, element, meaning) });
        }
        for (name, meaning) in INTEGER_UNARY {
            let meaning = move |x: &[u64]| Some(meaning(int(x[0])) as u64);
            all.push(Self::new(format!("math.{name}"), Form::Plain, &[element], element, meaning));
        }
        for (order, holds) in ORDERS {
            for &sign in if matches!(order, "eq" | "ne") { &[""][..] } else { &["s", "u"] } {
                let key = move |value| if sign == "s" { int(value).signed } else { int(value).unsigned };
                let meaning = move |x: &[u64]| Some(holds(key(x[0]).cmp(&key(x[1]))).into());
                all.push(Self::new(
                    format!("arith.cmpi {sign}{order}"),
                    Form::Comparison,
                    &[element; 2],
                    BOOL,
                    meaning,
                ));
            }
        }
        all
    }

    fn on_floats(format: Float) -> Vec<Self> {
        let element = Element::Float(format);
        let pair = [element; 2];
        let copysign = move |x: &[u64]| write(format, finite(format, x[0])?.copysign(with_known_bits(format, x[1])?));
        let mut all = vec![Self::new("math.copysign".into(), Form::Plain, &pair, element, copysign)];
        for (name, meaning) in FLOAT_ARITHMETIC {
            let meaning = move |x: &[u64]| write_finite(format, meaning(finite(format, x[0])?, finite(format, x[1])?));
            all.push(Self::new(format!("arith.{name}"), Form::Plain, &pair, element, meaning));
        }
        for (name, meaning) in FLOAT_EXTREMES {
            let meaning = move |x: &[u64]| write(format, meaning(read(format, x[0])?, read(format, x[1])?));
            all.push(Self::new(format!("arith.{name}"), Form::Plain, &pair, element, meaning));
        }
        for (name, meaning) in FLOAT_UNARY {
            let meaning = move |x: &[u64]| write(format, meaning(finite(format, x[0])?));
            all.push(Self::new(name.into(), Form::Plain, &[element], element, meaning));
        }
        for (name, holds) in FLOAT_CLASSES {
            let meaning = move |x: &[u64]| Some(holds(format.decode(x[0])).into());
            all.push(Self::new(format!("math.{name}"), Form::Plain, &[element], BOOL, meaning));
        }
        for (order, holds) in ORDERS {
            for (kind, with_nan) in [("o", false), ("u", true)] {
                let meaning = move |x: &[u64]| {
                    Some(read(format, x[0])?.partial_cmp(&read(format, x[1])?).map_or(with_nan, holds).into())
                };
                all.push(Self::new(format!("arith.cmpf {kind}{order}"), Form::Comparison, &pair, BOOL, meaning));
            }
        }
        all
    }

    /// Every cast from one type to another, which may be none.
    pub fn casts(from: Element, to: Element) -> Vec<Self> {
        let cast = |name: &str, meaning: Box<dyn Fn(u64) -> Option<u64>>| {
            Self::new(format!("arith.{name}"), Form::Cast, &[from], to, move |x| meaning(x[0]))
        };
        let sign_extend = Box::new(move |x| Some(from.signed(x) as u64));
        let mut casts = match (from, to) {
            (Element::Float(a), Element::Float(b)) if a.bits() != b.bits() => {
                let name = if a.bits() < b.bits() { "extf" } else { "truncf" };
                vec![cast(name, Box::new(move |x| write(b, read(a, x)?)))]
            }
            (Element::Float(format), Element::Int(bits)) => {
                let within = move |least: i128| {
                    Box::new(move |x| {
                        let whole = finite(format, x)? as i128;
                        (least..least + (1 << bits)).contains(&whole).then_some(whole as u64)
                    })
                };
                vec![cast("fptosi", within(-1 << (bits - 1))), cast("fptoui", within(0))]
            }
            (Element::Int(_), Element::Float(format)) => vec![
                cast("sitofp", Box::new(move |x| write_finite(format, to_f64(from.signed(x).into())))),
                cast("uitofp", Box::new(move |x| write_finite(format, to_f64(x.into())))),
            ],
            (Element::Int(a), Element::Int(b)) if a < b => {
                vec![cast("extsi", sign_extend), cast("extui", Box::new(Some))]
            }
            (Element::Int(a), Element::Int(b)) if a > b => vec![cast("trunci", Box::new(Some))],
            (Element::Int(_), Element::Index) | (Element::Index, Element::Int(_)) => {
                vec![cast("index_cast", sign_extend), cast("index_castui", Box::new(Some))]
            }
            _ => Vec::new(),
        };
        if from != to && from.bits() == to.bits() && from != Element::Index && to != Element::Index {
            let keeps = |element, x| match element {
                Element::Float(format) => with_known_bits(format, x).is_some(),
                _ => true,
            };
            casts.push(cast("bitcast", Box::new(move |x| (keeps(from, x) && keeps(to, x)).then_some(x))));
        }
        casts
    }

    /// Whether the behaviour is defined on these operands.
    pub fn allows(&self, operands: &[u64]) -> bool {
        let element = self.operands[0];
        match self.domain {
            Domain::Any => true,
            Domain::Divisor => operands[1] != 0,
            Domain::SignedDivisor => operands[1] != 0 && operands != [1 << (element.bits() - 1), element.mask()],
            Domain::Shift => operands[1] < element.bits().into(),
        }
    }

    /// The result on operands that it [allows](Self::allows), or `None` where devices may differ.
    pub fn evaluate(&self, operands: &[u64]) -> Option<u64> {
        Some((self.meaning)(operands)? & self.result.mask())
    }

    /// The operation in MLIR on vectors of this shape, or on scalars if it is empty.
    /// `$r` stands for the result, and `$0`, `$1` and `$2` for the operands.
    pub fn template(&self, shape: &[usize]) -> String {
        let name = &self.name;
        let (from, to) = (Type::new(self.operands[0], shape), Type::new(self.result, shape));
        let operands = ["$0", "$1", "$2"][..self.operands.len()].join(", ");
        match self.form {
            Form::Plain => format!("$r = {name} {operands} : {from}"),
            Form::Comparison => format!("$r = {name}, {operands} : {from}"),
            Form::Cast => format!("$r = {name} {operands} : {from} to {to}"),
            Form::Select => format!("$r = {name} {operands} : {from}, {to}"),
            Form::HighHalf => format!("$r_low, $r = {name} {operands} : {from}"),
            Form::Carry => format!("$r_sum, $r = {name} {operands} : {from}, {to}"),
        }
    }
}
