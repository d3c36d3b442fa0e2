//! Plans a program and runs it, with numbers in place of bytes.

use spvlower_cli::vulkan::{self, Gpu};
use spvlower_core::{BufferKind, Context, Element, Input, PlanOptions, ScalarKind};
use std::sync::LazyLock;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap_or_else(|error| panic!("{error}")));

/// The least that a phone has, and all that the driver has.
pub const TARGETS: [Option<&str>; 2] = [Some("android-2021"), None];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array {
    pub shape: Vec<i64>,
    pub values: Vec<f64>,
}

pub struct Outcome {
    pub outputs: Vec<Array>,
    pub dispatches: usize,
    /// Those of weights and of scratch memory.
    pub inner_bytes: u64,
}

fn encode(element: Element, values: &[f64]) -> Vec<u8> {
    let width = element.stored_bits as usize;
    let mut bytes = vec![0; (values.len() * width).div_ceil(32) * 4];
    for (position, &value) in values.iter().enumerate() {
        let bits =
            if element.kind == ScalarKind::Float { (value as f32).to_bits().into() } else { value as i64 as u64 };
        for bit in 0..element.bits as usize {
            let at = position * width + bit;
            bytes[at / 8] |= ((bits >> bit & 1) as u8) << (at % 8);
        }
    }
    bytes
}

fn decode(element: Element, bytes: &[u8], count: usize) -> Vec<f64> {
    let scalar = |position: usize| {
        let places = (0..element.bits as usize).rev().map(|bit| position * element.stored_bits as usize + bit);
        let bits = places.fold(0u64, |high, at| high << 1 | u64::from(bytes[at / 8] >> (at % 8) & 1));
        match element.kind {
            ScalarKind::Float => f32::from_bits(bits as u32).into(),
            ScalarKind::Bool | ScalarKind::Unsigned => bits as f64,
            _ => ((bits << (64 - element.bits)) as i64 >> (64 - element.bits)) as f64,
        }
    };
    (0..count).map(scalar).collect()
}

/// The outputs of a run, or the text of the refusal or of the assertion that failed. Floats at the ports are `f32`.
pub fn run(source: &str, inputs: &[Array], groups: Option<[u32; 3]>, target: Option<&str>) -> Result<Outcome, String> {
    let mut options = PlanOptions::default();
    options.groups = groups;
    run_with(source, inputs, options, target)
}

pub fn run_with(source: &str, inputs: &[Array], options: PlanOptions, target: Option<&str>) -> Result<Outcome, String> {
    let mut context = Context::default();
    let target = target.map_or_else(|| GPU.target(), |name| context.target(name).unwrap());
    let mut options = options;
    options.compile.target = Some(&target);
    let refusal = |context: &Context| {
        let mut text = Vec::new();
        context.diagnostic().render("input", &mut |bytes| text.extend(bytes));
        String::from_utf8(text).unwrap()
    };
    let program = context.parse(source.as_bytes()).map_err(|_| refusal(&context))?;
    let signature = context.signature(&program, &options).map_err(|_| refusal(&context))?;
    let bytes: Vec<_> =
        signature.inputs().zip(inputs).map(|(port, input)| encode(*port.element, &input.values)).collect();
    let offered: Vec<_> =
        inputs.iter().zip(&bytes).map(|(input, bytes)| Input::new(&input.shape, Some(bytes))).collect();
    options.inputs = &offered;
    let plan = context.plan(&program, &options).map_err(|_| refusal(&context))?;
    let buffers = vulkan::run(&GPU, &mut context, &program, &plan, &bytes).map_err(|error| match error {
        vulkan::Error::Assertion(number) => {
            let assertion = plan.assertions().nth(number as usize - 1).unwrap();
            format!("input:{}: failed on the device: {}", assertion.source.line, assertion.message)
        }
        other => panic!("{other}"),
    })?;
    let outputs = plan.signature().outputs().zip(buffers).map(|(port, bytes)| {
        let count = port.shape.iter().product::<i64>() as usize * port.element.lanes as usize;
        Array { shape: port.shape.to_vec(), values: decode(*port.element, &bytes, count) }
    });
    let inner = plan.buffers().iter().filter(|it| matches!(it.kind, BufferKind::Weights | BufferKind::Scratch));
    let inner_bytes = inner.map(|buffer| buffer.bytes).sum();
    Ok(Outcome { outputs: outputs.collect(), dispatches: plan.dispatches().len(), inner_bytes })
}
