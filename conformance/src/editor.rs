//! Small edits of MLIR text, which often leave it valid and so reach the verifier and the lowering.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::kernels;

const NUMBERS: &str =
    "0 1 2 3 5 7 17 31 32 33 64 255 4097 65536 2147483647 2147483648 4294967296 9223372036854775807 ?";
const SCALARS: &str = "i0 i1 i2 i4 i7 i8 i16 i24 i32 i33 i64 i65 i128 si8 ui16 ui64 index f16 bf16 f32 f64 f80 tf32 \
                       f8E5M2 f8E4M3FN f8E4M3FNUZ f8E8M0FNU f4E2M1FN complex<f32> complex<f16> complex<i8> \
                       vector<f32> vector<1xi1> vector<3xi8> vector<5xi64> vector<2x3xf16>";

/// What a token can be swapped for with a chance of staying valid.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Number,
    Scalar,
    Operation(&'a str),
    Word,
    Sigil(char),
    Punctuation,
    Space,
}

fn kind(token: &str) -> Kind<'_> {
    match token.chars().next().unwrap_or(' ') {
        first if first.is_whitespace() || token.starts_with("//") => Kind::Space,
        first @ ('%' | '^' | '@' | '#' | '!') => Kind::Sigil(first),
        '0'..='9' | '?' => Kind::Number,
        _ if SCALARS.split(' ').any(|scalar| scalar == token) => Kind::Scalar,
        'a'..='z' | 'A'..='Z' => token.split_once('.').map_or(Kind::Word, |(dialect, _)| Kind::Operation(dialect)),
        _ => Kind::Punctuation,
    }
}

/// Splits a text without losing any of it. A shape such as `4x?xf32` is five tokens.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |goes_on: fn(char) -> bool| text.char_indices().skip(1).find(|&(_, next)| !goes_on(next));
        let end = match first {
            '/' => run(|next| next != '\n'),
            'x' if tokens.last().is_some_and(|last| kind(last) == Kind::Number) => run(|_| false),
            '0'..='9' => run(|next| next.is_ascii_digit() || next == '.'),
            '%' | '^' | '@' | '#' | '!' | 'a'..='z' | 'A'..='Z' => {
                run(|next| next.is_alphanumeric() || "_.".contains(next))
            }
            _ => run(|_| false),
        };
        let token;
        (token, text) = text.split_at(end.map_or(text.len(), |(end, _)| end));
        tokens.push(token);
    }
    tokens
}

/// Edits MLIR text with the tokens of the file tests.
pub struct Editor(Vec<String>);

impl Default for Editor {
    fn default() -> Self {
        let kernels = kernels();
        let all = kernels.iter().flat_map(|kernel| tokens(&kernel.source));
        let distinct: BTreeSet<_> = all.filter(|token| kind(token) != Kind::Space).collect();
        Self(distinct.into_iter().map(String::from).collect())
    }
}

impl Editor {
    /// Deletes, repeats or replaces one token, in one place or wherever it occurs.
    pub fn edit(&self, source: &str, random: &mut Rng) -> String {
        let (own, vocabulary) = (tokens(source), self.0.iter().map(String::as_str));
        let weight = |token| match kind(token) {
            Kind::Space => 0,
            Kind::Punctuation | Kind::Word => 1,
            Kind::Sigil(_) => 3,
            _ => 9,
        };
        let places: Vec<_> =
            own.iter().enumerate().flat_map(|(at, token)| std::iter::repeat_n(at, weight(token))).collect();
        let Some(at) = random.choice(places) else { return String::new() };
        let old = own[at];
        let alike: Vec<&str> = match kind(old) {
            _ if random.u32(..10) == 0 => vocabulary.collect(),
            Kind::Number => NUMBERS.split(' ').collect(),
            Kind::Scalar => SCALARS.split(' ').collect(),
            like @ Kind::Sigil(_) => own.iter().copied().filter(|token| kind(token) == like).collect(),
            like => vocabulary.filter(|token| kind(token) == like).collect(),
        };
        let new = match random.u32(..20) {
            0 => String::new(),
            1 => format!("{old} {old}"),
            2 => format!("-{old}"),
            _ => random.choice(alike).unwrap_or(old).to_string(),
        };
        let everywhere = matches!(kind(old), Kind::Number | Kind::Scalar) && random.u32(..4) > 0;
        own.iter()
            .enumerate()
            .map(|(n, &token)| if n == at || everywhere && token == old { &new } else { token })
            .collect()
    }
}
