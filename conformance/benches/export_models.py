#!/usr/bin/env python3
"""Exports models for `scripts/bench models`: NAME.mlir, and NAME.npz with inputs and PyTorch's outputs.

    pip install torch timm iree-base-compiler
    conformance/benches/export_models.py FOLDER [NAME...]

The weights are random, since time does not depend on them. With `pnnx` installed, image models are written for ncnn too.
"""
from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy
import timm
import torch
from iree.compiler.extras.fx_importer import FxImporter
from torch import Tensor, nn

TOLERANCE = 2e-3
Example = tuple[nn.Module, list[tuple[int, ...]]]


class Block(nn.Module):
    """A transformer's layer. Given the keys and values of earlier tokens, it is one step of a decoder."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.feed = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))

    def forward(self, x: Tensor, *earlier: Tensor) -> Tensor:
        normal = self.norms[0](x)
        query, key, value = (
            layer(normal).reshape(len(x), self.heads, -1).transpose(0, 1) for layer in (self.query, self.key, self.value)
        )
        if earlier:
            key, value = torch.cat([earlier[0], key], 1), torch.cat([earlier[1], value], 1)
        shares = torch.softmax(query @ key.transpose(1, 2) / query.shape[2] ** 0.5, 2)
        x = x + self.mix((shares @ value).transpose(0, 1).reshape(x.shape))
        return x + self.feed(self.norms[1](x))


class Transformer(nn.Module):
    def __init__(self, layers: int, width: int, heads: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, heads) for _ in range(layers))

    def forward(self, x: Tensor, *earlier: Tensor) -> Tensor:
        for block in self.blocks:
            x = block(x, *earlier)
        return x


IMAGE = [(1, 3, 224, 224)]
MODELS: dict[str, Callable[[], Example]] = {
    "resnet18": lambda: (timm.create_model("resnet18"), IMAGE),
    "mobilenet-v3": lambda: (timm.create_model("mobilenetv3_small_100"), IMAGE),
    "convnext-atto": lambda: (timm.create_model("convnext_atto", ls_init_value=0.5), IMAGE),
    "encoder": lambda: (Transformer(4, 192, 3), [(197, 192)]),
    "decoder": lambda: (Transformer(4, 576, 9), [(1, 576), (9, 100, 64), (9, 100, 64)]),
}


def tool(name: str) -> str | None:
    return shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)


def export(stem: Path, model: nn.Module, inputs: tuple[Tensor, ...], scratch: Path) -> None:
    aten, importer = torch.ops.aten, FxImporter()
    batch_norms = [aten._native_batch_norm_legit_no_training, aten._native_batch_norm_legit]
    decompositions = torch._decomp.get_decompositions(batch_norms)
    importer.import_frozen_program(torch.export.export(model, inputs).run_decompositions(decompositions), func_name="main")
    with open(scratch / "torch.mlirbc", "wb") as file:
        importer.module_op.write_bytecode(file)
    pipelines = ["--torchdynamo-export-to-torch-backend-pipeline", "--torch-backend-to-linalg-on-tensors-backend-pipeline"]
    subprocess.run([tool("iree-opt") or "iree-opt", scratch / "torch.mlirbc", *pipelines, "-o", f"{stem}.mlir"], check=True)
    arrays = {f"input{number}": tensor.numpy() for number, tensor in enumerate(inputs)}
    numpy.savez(f"{stem}.npz", output0=model(*inputs).numpy(), tolerance=[TOLERANCE] * 2, **arrays)
    if (pnnx := tool("pnnx")) and inputs[0].dim() == 4:
        torch.jit.trace(model, inputs).save(scratch / "traced.pt")
        shape = ",".join(map(str, inputs[0].shape))
        command = [pnnx, "traced.pt", f"inputshape=[{shape}]", "fp16=0", f"ncnnparam={stem}.param", f"ncnnbin={stem}.bin"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="name", help=f"default: {' '.join(MODELS)}")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MODELS):
        parser.error(f"no such model: {', '.join(unknown)}")
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or MODELS:
        torch.manual_seed(0)
        model, shapes = MODELS[name]()
        with torch.no_grad(), tempfile.TemporaryDirectory() as scratch:
            export(options.folder.resolve() / name, model.eval(), tuple(map(torch.randn, shapes)), Path(scratch))


if __name__ == "__main__":
    main()
