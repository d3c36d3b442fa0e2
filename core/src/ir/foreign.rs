//! The dialects that are not read here, but that another tool turns into something that is, or into SPIR-V.

/// What a file in such a dialect is, and the whole command that moves it on.
pub(crate) struct Foreign {
    /// How the names of its operations start.
    prefixes: &'static [&'static str],
    pub what: &'static str,
    pub way_out: &'static str,
}

static ALL: [Foreign; 5] = [
    Foreign {
        prefixes: &["tosa."],
        what: "a model in `tosa`",
        way_out: "turn it into `linalg` with `mlir-opt FILE --pass-pipeline='builtin.module(func.func(\
            tosa-optional-decompositions,tosa-infer-shapes,tosa-make-broadcastable,tosa-to-scf,tosa-to-linalg-named,\
            tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor),canonicalize)' -o linalg.mlir`, \
            then give that to `spvlower run`",
    },
    Foreign {
        prefixes: &["stablehlo.", "chlo."],
        what: "a model in `stablehlo`",
        way_out: "turn it into `linalg` with `iree-opt FILE --iree-stablehlo-input-transformation-pipeline \
            -o linalg.mlir`, then give that to `spvlower run`; `pip install iree-base-compiler` installs `iree-opt`",
    },
    Foreign {
        prefixes: &["torch."],
        what: "a model in `torch`",
        way_out: "turn it into `linalg` with `iree-opt FILE --torchdynamo-export-to-torch-backend-pipeline \
            --torch-backend-to-linalg-on-tensors-backend-pipeline -o linalg.mlir`, then give that to `spvlower run`; \
            for a model from ONNX, the first flag is `--torch-onnx-to-torch-backend-pipeline`; \
            `pip install iree-base-compiler` installs `iree-opt`",
    },
    Foreign {
        prefixes: &["spirv.module", "spv.module"],
        what: "a `spirv.module`, which is already lowered",
        way_out: "make a binary of it with `mlir-translate --serialize-spirv --no-implicit-module FILE -o module.spv`, \
            after deleting any `module` around it",
    },
    Foreign {
        prefixes: &["hal.", "flow.", "stream.", "util.func"],
        what: "an IREE executable or program",
        way_out: "give `spvlower run` the model from before `iree-compile`, or have IREE write its own SPIR-V with \
            `iree-compile FILE --iree-hal-target-device=vulkan --iree-hal-dump-executable-binaries-to=FOLDER -o out.vmfb`",
    },
];

impl Foreign {
    /// The dialect of the operation with this name.
    pub fn of(name: &[u8]) -> Option<&'static Self> {
        ALL.iter().find(|foreign| foreign.prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes())))
    }
}
