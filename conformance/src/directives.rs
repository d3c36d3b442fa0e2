//! Reads the `// keyword: ...` lines that make an MLIR file a test. `docs/testing.md` describes them.

use anyhow::{Context, Result, bail, ensure};
use ash::vk;

use crate::{Buffer, CLASSES, Class, Dispatch, Element, Expected, Image, Kernel, Outcome, Passing, Tolerance};

/// A case as far as it has been read.
#[derive(Clone)]
struct Case {
    name: String,
    flags: Vec<String>,
    classes: Vec<&'static Class>,
    dispatch: Dispatch,
    tolerance: Tolerance,
    /// The buffer and position at which an `expect` without a position continues.
    cursor: Option<(usize, usize)>,
    outcome: Option<Outcome>,
}

impl Kernel {
    /// The cases that the directives in `source` describe. What precedes the first `case` applies to them all.
    pub fn parse(name: &str, source: &str) -> Result<Vec<Self>> {
        let mut shared = Case::new(name);
        let mut cases: Vec<Case> = Vec::new();
        for (number, line) in source.lines().enumerate() {
            let Some((head, text)) = directive(line) else { continue };
            if head == "case" {
                cases.push(Case { name: format!("{name}/{text}"), ..shared.clone() });
            } else {
                let case = cases.last_mut().unwrap_or(&mut shared);
                case.read(head, text).with_context(|| format!("{name}.mlir:{}", number + 1))?;
            }
        }
        if cases.is_empty() {
            cases.push(shared);
        }
        cases.into_iter().map(|case| case.finish(source)).collect()
    }
}

/// Splits a comment whose first word is a keyword at its colon.
fn directive(line: &str) -> Option<(&str, &str)> {
    const KEYWORDS: &str =
        "case flags classes groups push buffer uniform address sampled image tolerance expect error valid";
    let (head, text) = line.trim_start().strip_prefix("// ")?.split_once(':')?;
    KEYWORDS.split(' ').any(|keyword| head.split(' ').next() == Some(keyword)).then(|| (head, text.trim()))
}

/// Reads values, `first..end` ranges, `value*count` repeats and `_` for any value.
fn values(element: Element, text: &str) -> Result<Vec<Option<u64>>> {
    let mut values = Vec::new();
    for word in text.split_whitespace() {
        let (word, count) = word.split_once('*').unwrap_or((word, "1"));
        let once = match word.split_once("..") {
            Some((first, end)) => (first.parse::<i64>()?..end.parse()?)
                .map(|value| element.parse(&value.to_string()).map(Some))
                .collect::<Result<_>>()?,
            None if word == "_" => vec![None],
            None => vec![Some(element.parse(word)?)],
        };
        values.extend(once.repeat(count.parse()?));
    }
    Ok(values)
}

fn inputs(element: Element, text: &str) -> Result<Vec<u64>> {
    values(element, text)?.into_iter().map(|value| value.context("`_` is not an input")).collect()
}

impl Case {
    fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            flags: Vec::new(),
            classes: CLASSES.iter().collect(),
            dispatch: Dispatch { groups: [1; 3], push: Vec::new(), buffers: Vec::new() },
            tolerance: Tolerance::default(),
            cursor: None,
            outcome: None,
        }
    }

    fn read(&mut self, head: &str, text: &str) -> Result<()> {
        let words = text.split_whitespace();
        match *head.split(' ').collect::<Vec<_>>() {
            ["flags"] => self.flags.extend(words.map(String::from)),
            ["classes"] => {
                if !text.starts_with('+') {
                    self.classes.clear();
                }
                for name in words.filter(|&word| word != "+") {
                    self.classes.push(Class::named(name).with_context(|| format!("no class `{name}`"))?);
                }
            }
            ["groups"] => {
                for (count, word) in self.dispatch.groups.iter_mut().zip(words) {
                    *count = word.parse()?;
                }
            }
            ["push"] => {
                for field in text.split(',') {
                    let (name, text) = field.trim().split_once(' ').context("expected a type and values")?;
                    let element = Element::named(name).context("unknown type")?;
                    self.dispatch.push.extend(inputs(element, text)?.into_iter().map(|value| (element, value)));
                }
            }
            ["buffer", name, element, ref at @ ..] => self.buffer(name, element, at, text, Passing::Storage)?,
            ["uniform", name, element, ref at @ ..] => self.buffer(name, element, at, text, Passing::Uniform)?,
            ["address", name, element] => {
                self.buffer(name, element, &[], text, Passing::Address(self.dispatch.push.len()))?;
                self.dispatch.push.push((Element::Int(64), 0));
            }
            [kind @ ("sampled" | "image"), name, element, format, sizes, ref at @ ..] => {
                let mut formats = (0..=vk::Format::R64G64B64A64_SFLOAT.as_raw()).map(vk::Format::from_raw);
                let format = formats.find(|known| format!("{known:?}") == format).context("unknown format")?;
                let sizes = sizes.split('x').map(str::parse).collect::<Result<_, _>>()?;
                self.buffer(
                    name,
                    element,
                    at,
                    text,
                    Passing::Image(Image { is_storage: kind == "image", format, sizes }),
                )?;
            }
            ["buffer", "+"] => {
                let buffer = self.dispatch.buffers.last_mut().context("no buffer to continue")?;
                let more = inputs(buffer.element, text)?;
                buffer.after.extend(more.iter().map(|&value| Some(Expected::exactly(value))));
                buffer.before.extend(more);
            }
            ["tolerance"] => {
                let (relative, absolute) = text.split_once(' ').unwrap_or((text, "0"));
                self.tolerance = Tolerance { relative: relative.parse()?, absolute: absolute.parse()? };
            }
            ["expect", place] => self.expect(place, text)?,
            ["error"] => self.outcome = Some(Outcome::Refused(text.into())),
            ["valid"] => self.outcome = Some(Outcome::Valid),
            _ => bail!("malformed directive `{head}`"),
        }
        Ok(())
    }

    fn buffer(&mut self, name: &str, element: &str, at: &[&str], text: &str, passing: Passing) -> Result<()> {
        let element = Element::named(element).context("unknown type")?;
        let bindings = match at {
            [] => vec![self.dispatch.buffers.last().and_then(|last| last.bindings.last()).map_or(0, |n| n + 1)],
            ["at", numbers] => numbers.split(',').map(str::parse).collect::<Result<_, _>>()?,
            _ => bail!("expected `at BINDING`"),
        };
        let buffer = Buffer::new(name, bindings[0], element, inputs(element, text)?);
        self.dispatch.buffers.push(Buffer { bindings, passing, ..buffer });
        Ok(())
    }

    /// `place` is `name`, `name[position]`, or `+` to go on where the last one ended.
    fn expect(&mut self, place: &str, text: &str) -> Result<()> {
        let (index, start) = if place == "+" {
            self.cursor.context("no `expect` to continue")?
        } else {
            let (name, start) = place.trim_end_matches(']').split_once('[').unwrap_or((place, "0"));
            let index = self.dispatch.buffers.iter().position(|buffer| buffer.name == name);
            (index.with_context(|| format!("no buffer `{name}`"))?, start.parse()?)
        };
        let buffer = &mut self.dispatch.buffers[index];
        let values = values(buffer.element, text)?;
        let end = start + values.len();
        for (slot, value) in buffer.after.get_mut(start..end).context("past the buffer's end")?.iter_mut().zip(values) {
            *slot = value.map(|value| Expected { value, tolerance: self.tolerance });
        }
        self.cursor = Some((index, end));
        Ok(())
    }

    fn finish(self, source: &str) -> Result<Kernel> {
        ensure!(self.outcome.is_some() != self.cursor.is_some(), "{}: needs one of expect, error and valid", self.name);
        let outcome = self.outcome.unwrap_or(Outcome::Computes(self.dispatch));
        Ok(Kernel { name: self.name, source: source.into(), flags: self.flags, classes: self.classes, outcome })
    }
}
