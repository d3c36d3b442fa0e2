//! Text output without `core::fmt`, which is large and can panic.

/// Somewhere that text goes. A sink that fills up drops the rest, and remembers that if it matters.
pub(crate) trait Sink {
    fn put(&mut self, bytes: &[u8]);
}

impl<F: FnMut(&[u8])> Sink for F {
    fn put(&mut self, bytes: &[u8]) {
        self(bytes);
    }
}

/// Something that can be written as text.
pub(crate) trait Show {
    fn show(&self, out: &mut dyn Sink);
}

/// Writes `template` with each `{}` replaced by the next argument.
pub(crate) fn write(out: &mut dyn Sink, template: &str, arguments: &[&dyn Show]) {
    let mut rest = template.as_bytes();
    for argument in arguments {
        let hole = rest.iter().zip(rest.iter().skip(1)).position(|pair| pair == (&b'{', &b'}'));
        let Some((before, [_, _, after @ ..])) = hole.and_then(|hole| rest.split_at_checked(hole)) else { break };
        out.put(before);
        argument.show(out);
        rest = after;
    }
    out.put(rest);
}

/// A template with its arguments, to be the argument of another.
pub(crate) struct Sentence<'a>(pub &'a str, pub &'a [&'a dyn Show]);

impl Show for Sentence<'_> {
    fn show(&self, out: &mut dyn Sink) {
        write(out, self.0, self.1);
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self, out: &mut dyn Sink) {
        (**self).show(out);
    }
}

impl Show for str {
    fn show(&self, out: &mut dyn Sink) {
        out.put(self.as_bytes());
    }
}

/// Bytes come from the input, so whatever is not printable is escaped as in MLIR's strings.
impl Show for [u8] {
    fn show(&self, out: &mut dyn Sink) {
        let hex = |digit: u8| digit + if digit < 10 { b'0' } else { b'A' - 10 };
        for &byte in self {
            match byte {
                b' '..=b'~' => out.put(&[byte]),
                _ => out.put(&[b'\\', hex(byte >> 4), hex(byte & 15)]),
            }
        }
    }
}

impl Show for u64 {
    fn show(&self, out: &mut dyn Sink) {
        let (mut digits, mut rest, mut unused) = ([0; 20], *self, 20);
        for digit in digits.iter_mut().rev() {
            (*digit, rest, unused) = (b'0' + (rest % 10) as u8, rest / 10, unused - 1);
            if rest == 0 {
                break;
            }
        }
        out.put(digits.get(unused..).unwrap_or_default());
    }
}

impl Show for i64 {
    fn show(&self, out: &mut dyn Sink) {
        if *self < 0 {
            out.put(b"-");
        }
        self.unsigned_abs().show(out);
    }
}

impl Show for u32 {
    fn show(&self, out: &mut dyn Sink) {
        u64::from(*self).show(out);
    }
}

impl Show for usize {
    fn show(&self, out: &mut dyn Sink) {
        (*self as u64).show(out);
    }
}

/// Bytes as text, or none if they are not UTF-8.
pub(crate) fn utf8(bytes: &[u8]) -> &str {
    core::str::from_utf8(bytes).unwrap_or_default()
}

/// A name without the NUL that it is stored with, which lets C borrow it.
pub(crate) const fn without_nul(name: &'static str) -> &'static str {
    match name.split_at_checked(name.len().wrapping_sub(1)) {
        Some((name, _nul)) => name,
        None => name,
    }
}
