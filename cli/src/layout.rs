//! `spvlower type`.

use crate::failure::{Failure, Result};
use crate::files;
use crate::limits::LimitFlags;
use crate::options::TypeFlags;
use spvlower_core::{Capability, Context, Extension, Layout};

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR type, such as 'memref<?x8xi4>'
    #[arg(value_name = "TYPE")]
    ty: String,

    #[command(flatten)]
    types: TypeFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: &Arguments) -> Result {
    let mut context = Context::default();
    let target = arguments.types.target(&mut context).map_err(|_| Failure::flag("--target", context.diagnostic()))?;
    arguments.limits.apply(&mut context.limits);
    match context.layout(&arguments.ty, &arguments.types.options(target.as_ref())) {
        Ok(layout) => files::print(describe(&layout).as_bytes()),
        Err(_) => Err(Failure::refused("<type>", context.diagnostic())),
    }
}

fn describe(layout: &Layout) -> String {
    let number = |number: Option<u64>| number.map_or("dynamic".into(), |number| number.to_string());
    let list = |names: Vec<&str>| if names.is_empty() { "none".into() } else { names.join(", ") };
    let mut rows = vec![("type", layout.spirv_type.to_owned()), ("element bits", layout.element_bits.to_string())];
    if layout.word_bytes > 0 {
        rows.push(("word bytes", layout.word_bytes.to_string()));
        rows.push(("elements per word", layout.elements_per_word.to_string()));
        rows.push(("words", number(layout.length.map(u64::from))));
    }
    rows.push(("bytes", number(layout.bytes)));
    rows.push(("capabilities", list(layout.features.capabilities().map(Capability::name).collect())));
    rows.push(("extensions", list(layout.features.extensions().map(Extension::name).collect())));
    rows.iter().map(|(name, value)| format!("{:19}{value}\n", format!("{name}:"))).collect()
}
