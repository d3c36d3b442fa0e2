#!/usr/bin/env python3
"""Prints the table of whole models in docs/benchmarks.md. `scripts/bench models FOLDER` runs it.

A model is NAME.mlir beside NAME.npz, as export_models.py writes them. A row is printed only with results that agree with
the framework's. IREE and ncnn get rows if this Python has them:

    pip install numpy iree-base-compiler iree-base-runtime ncnn
"""
from __future__ import annotations

import argparse
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy

RUNS = 4
PATIENCE_SECONDS = 600
COLUMNS = {"plan_seconds": "Planning, s", "run_cpu_seconds": "Run, s", "dispatches": "Dispatches", "scratch_bytes": "Scratch, KB"}
Figures = dict[str, float]
Measured = tuple[Figures, numpy.ndarray]


def quickest(run: Callable[[], numpy.ndarray]) -> tuple[float, numpy.ndarray]:
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        result = run()
        times.append(time.process_time() - start)
    return min(times), result


def save(arrays: list[numpy.ndarray], scratch: Path) -> list[Path]:
    paths = [scratch / f"{number}.npy" for number in range(len(arrays))]
    for path, array in zip(paths, arrays):
        numpy.save(path, array)
    return paths


def with_spvlower(program: str, model: Path, inputs: list[numpy.ndarray], scratch: Path) -> Measured:
    command = [program, "run", str(model), "--target=android-2022", f"--repeat={RUNS}"]
    command += [f"--input={path}" for path in save(inputs, scratch)]
    subprocess.run([*command, f"--output={scratch}/result.npy", f"--stats={scratch}/stats.json"], check=True)
    return json.loads((scratch / "stats.json").read_text()), numpy.load(scratch / "result.npy")


def with_iree(model: Path, inputs: list[numpy.ndarray], scratch: Path) -> Measured:
    """Its default Vulkan target is Android's baseline of 2022, which has no 64-bit types."""
    from iree import compiler, runtime

    flags = ["--iree-hal-target-device=vulkan", "--iree-input-demote-i64-to-i32", "--mlir-disable-threading"]
    flags += ["--iree-scheduling-dump-statistics-format=json", f"--iree-scheduling-dump-statistics-file={scratch}/stats.json"]
    module = compiler.compile_file(str(model), extra_args=flags)
    figures = {"plan_seconds": os.times().children_user + os.times().children_system}
    for key, theirs in (("dispatches", "dispatch-count"), ("scratch_bytes", "transient-memory-size")):
        figures[key] = int(re.findall(rf'"{theirs}": (\d+)', (scratch / "stats.json").read_text())[0])
    function = runtime.load_vm_flatbuffer(module, driver="vulkan").main
    inputs = [array.astype(numpy.int32) if array.dtype == numpy.int64 else array for array in inputs]
    figures["run_cpu_seconds"], _ = quickest(lambda: function(*inputs))
    # The Python runtime cannot read a result back from lavapipe, and the command can.
    (scratch / "module.vmfb").write_bytes(module)
    command = [str(Path(sys.executable).with_name("iree-run-module")), "--device=vulkan", f"--module={scratch}/module.vmfb"]
    command += [f"--input=@{path}" for path in save(inputs, scratch)]
    subprocess.run([*command, "--function=main", f"--output=@{scratch}/result.npy"], check=True, capture_output=True)
    return figures, numpy.load(scratch / "result.npy")


def with_ncnn(model: Path, inputs: list[numpy.ndarray]) -> Measured:
    """It gets all that the device has, but for f16."""
    import ncnn

    if ncnn.get_gpu_count() == 0:
        sys.exit("ncnn finds no Vulkan device")
    net = ncnn.Net()
    net.opt.use_vulkan_compute = True
    for use in ("packed", "storage", "arithmetic"):
        setattr(net.opt, f"use_fp16_{use}", False)
    net.load_param(str(model.with_suffix(".param")))
    net.load_model(str(model.with_suffix(".bin")))

    def run() -> numpy.ndarray:
        with net.create_extractor() as extractor:
            extractor.input("in0", ncnn.Mat(inputs[0][0]).clone())
            return numpy.array(extractor.extract("out0")[1])

    seconds, result = quickest(run)
    return {"run_cpu_seconds": seconds}, result


def measure(engine: str, program: str, model: Path) -> None:
    """Prints one engine's figures, as JSON."""
    data = numpy.load(model.with_suffix(".npz"))
    inputs = [data[f"input{number}"] for number in range(len(data)) if f"input{number}" in data]
    with tempfile.TemporaryDirectory() as folder:
        engines = {
            "spvlower": lambda: with_spvlower(program, model, inputs, Path(folder)),
            "IREE": lambda: with_iree(model, inputs, Path(folder)),
            "ncnn": lambda: with_ncnn(model, inputs),
        }
        figures, result = engines[engine]()
    if not numpy.allclose(result.ravel(), data["output0"].ravel(), *data["tolerance"]):
        sys.exit("the results are wrong")
    print(json.dumps(figures), flush=True)


def cells(engine: str, program: str, model: Path) -> list[str] | None:
    """Each engine has a process of its own, so that none is charged for another's threads."""
    command = [sys.executable, __file__, program, str(model), f"--engine={engine}"]
    done = subprocess.run(["timeout", str(PATIENCE_SECONDS), *command], capture_output=True, text=True)
    lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
    if not lines:
        print(f"{engine} on {model}: {done.stderr.strip()[-300:] or 'no answer in time'}", file=sys.stderr)
        return None
    figures = json.loads(lines[0])
    figures["scratch_bytes"] = round(figures.get("scratch_bytes", 0) / 1000)
    return [f"{figures[key]:.3g}" if "seconds" in key and key in figures else str(figures.get(key) or "") for key in COLUMNS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the spvlower executable")
    parser.add_argument("path", type=Path, help="a folder of models, or one model")
    parser.add_argument("--engine", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.engine:
        return measure(options.engine, options.program, options.path)
    models = [options.path] if options.path.is_file() else sorted(options.path.glob("*.mlir"))
    if not models:
        parser.error(f"{options.path} holds no models: conformance/benches/export_models.py writes some")
    has_iree = importlib.util.find_spec("iree") and importlib.util.find_spec("iree.runtime")
    print(f"| Model | Engine | {' | '.join(COLUMNS.values())} |\n|{' --- |' * (len(COLUMNS) + 2)}")
    for model in models:
        has_ncnn = importlib.util.find_spec("ncnn") and model.with_suffix(".param").exists()
        for engine in ["spvlower"] + ["IREE"] * bool(has_iree) + ["ncnn"] * bool(has_ncnn):
            row = cells(engine, options.program, model)
            if row is None and engine == "spvlower":
                sys.exit(1)
            print(f"| {model.stem} | {engine} | {' | '.join(row or ['No result', '', '', ''])} |", flush=True)


if __name__ == "__main__":
    main()
