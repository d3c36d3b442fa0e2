//! The layout query.

use super::Context;
use crate::base::{Error, Result};
use crate::convert::{Converter, Layout};
use crate::read::text;
use crate::{Options, Target, TypeRules};

impl Context<'_> {
    /// The SPIR-V type and memory layout of an MLIR type, such as `memref<?x8xi4>`.
    ///
    /// Of the options, only the target (by default `vulkan1.0`) and those about types count.
    /// The spelling is followed by a NUL in memory.
    ///
    /// ```
    /// use spvlower_core::{Context, Options};
    ///
    /// let mut context = Context::default();
    /// let layout = context.layout("memref<?x8xi4>", &Options::default())?;
    /// assert_eq!(layout.elements_per_word, 8);
    /// assert_eq!(layout.bytes_for(&[100, 8]), Some(400));
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    pub fn layout(&mut self, ty: &str, options: &Options) -> Result<Layout<'_>, Error> {
        let Self { limits, ir, parser, reporter, types, text, .. } = self;
        ir.clear();
        types.clear();
        text.clear();
        let done = text::parse_type(ty, ir, &mut parser.text, limits, reporter).and_then(|parsed| {
            let target = options.target.copied().unwrap_or_else(Target::fallback);
            let is_unchecked = options.type_rules == TypeRules::Mlir;
            let converter = Converter { is_unchecked, ..Converter::new(ir, &target, options, reporter) };
            reporter.at.set(crate::base::Span::NONE);
            let layout = converter.layout(types, parsed, text)?;
            text.finish().map(|()| layout)
        });
        let layout = self.conclude(done, ty.as_bytes())?;
        Ok(Layout { spirv_type: self.text.as_str(), ..layout })
    }
}
