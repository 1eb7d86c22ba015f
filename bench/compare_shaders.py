"""Counts the instructions that AMD's and NVIDIA's compilers make of tic's code and of hand-written code.

It needs no GPU, and times nothing. Fails if a goal is missed.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import machine_code
from programs import BENCH, Failure, add_build_option, attempt, find_or_build, install
from tables import exit_with_verdicts, table

AMD_MEAN_GOAL, AMD_WORST_GOAL, NVIDIA_MEAN_GOAL = 1.2, 1.6, 1.1


@dataclass(frozen=True)
class Loop:
    """A parallel loop, and the hand-written code that does its work."""

    name: str
    source: str
    line: int
    shader: str
    cuda_kernel: str = ""
    trip_marker: str = (
        ""  # an instruction that the hot loop has once a trip; with none, the whole task counts
    )
    format: str = ""
    is_batched: bool = False  # an invocation may have several iterations, with one store each

    def iterations_in(self, instructions: list[str], store: str) -> int:
        return sum(store in each for each in instructions) if self.is_batched else 1

    def definitions(self) -> list[str]:
        return [f"-DFORMAT={self.format}"] if self.format else []


LOOPS = (
    Loop("advect", "workloads/advect.tk", 19, "advect", "transport"),
    Loop("jacobi", "workloads/jacobi.tk", 9, "jacobi", "relax", is_batched=True),
    Loop("julia", "workloads/julia.tk", 12, "julia", "escape", "FSETP"),
    Loop("mpm, to grid", "workloads/mpm.tk", 39, "mpm_p2g", "to_grid"),
    Loop("mpm, to particles", "workloads/mpm.tk", 55, "mpm_g2p", "to_particles"),
    Loop("nbody", "workloads/nbody.tk", 17, "nbody", "attract", "MUFU.RSQ"),
    Loop("raymarch", "workloads/raymarch.tk", 35, "raymarch", "render", "MUFU.SIN"),
    Loop("stream", "workloads/stream.tk", 18, "stream"),
    Loop("half", "shaders/half.tk", 7, "half"),
    Loop("blur, rgba8", "shaders/blur.tk", 5, "blur", format="rgba8"),
    Loop("blur, rgba16f", "shaders/blur.tk", 5, "blur", format="rgba16f"),
)


def task_of(loop: Loop, tasks: list[dict[str, Any]]) -> dict[str, Any]:
    """Of a loop over textures, the form that has images. Of one that was split, the task with its trips."""
    forms = [task for task in tasks if task["parallel"] and task["line"] == loop.line]
    if not forms:
        raise Failure(f"{loop.source} has no parallel loop at line {loop.line}")
    return max(forms, key=lambda task: any(each["kind"] == "image" for each in task["bindings"]))


def descriptor_of(binding: dict[str, Any]) -> str:
    """As tic-driver-code names it."""
    if binding["kind"] != "image":
        return "buffer"
    return "image" if binding["use"] == "storage" else "sampler"


def amd_counts(loop: Loop, bundle: Path, driver: Path) -> list[tuple[float, float]]:
    """Vector and memory instructions, each as tic's and the peer's."""
    peer = bundle.with_suffix(".spv")
    source = BENCH / f"peers/glsl/{loop.shader}.comp"
    attempt("glslangValidator", "--target-env", "vulkan1.2", *loop.definitions(), source, "-o", peer)
    task = task_of(loop, machine_code.tasks_on_amd(bundle))
    sides = (
        machine_code.amd_instructions(driver, bundle / task["code"], *map(descriptor_of, task["bindings"])),
        machine_code.amd_instructions(driver, peer, *(["sampler", "image"] if loop.format else [])),
    )

    def count(names: list[str], kind: tuple[str, ...]) -> float:
        return sum(name.startswith(kind) for name in names) / loop.iterations_in(names, "buffer_store")

    return [(count(sides[0], kind), count(sides[1], kind)) for kind in (("v_",), machine_code.AMD_MEMORY)]


def nvidia_counts(loop: Loop, bundle: Path, nvdisasm: Path) -> list[tuple[float, float]]:
    task = task_of(loop, machine_code.tasks_of(bundle, "cuda"))
    ours, theirs = bundle.with_suffix(".cubin"), bundle.with_suffix(".peer.cubin")
    architecture = f"-arch={machine_code.NVIDIA_ARCHITECTURE}"
    attempt("ptxas", architecture, bundle / task["code"], "-o", ours)
    source = BENCH / f"peers/cuda/{Path(loop.source).stem}.cu"
    attempt("nvcc", "-cubin", "-O3", "--use_fast_math", architecture, source, "-o", theirs)

    def count(cubin: Path, function: str) -> float:
        code = machine_code.nvidia_instructions(nvdisasm, cubin, function)
        if loop.trip_marker:
            return machine_code.length_of_trip(code, loop.trip_marker)
        return len(code) / loop.iterations_in([each.text for each in code], "STG")

    return [(count(ours, task["entry"]), count(theirs, loop.cuda_kernel))]


def report(title: str, kinds: list[str], counts: dict[str, list[tuple[float, float]]]) -> list[list[float]]:
    """Prints a table, and returns the ratios of each kind of count."""
    ratios = [[ours / theirs for ours, theirs in column] for column in zip(*counts.values(), strict=True)]
    rows = [[title, *(cell for kind in kinds for cell in (f"{kind}: tic", "by hand", "ratio"))]]
    for name, pairs in counts.items():
        rows.append([name, *(cell for a, b in pairs for cell in (f"{a:.4g}", f"{b:.4g}", f"{a / b:.2f}x"))])
    means = (f"{statistics.geometric_mean(column):.2f}x" for column in ratios)
    rows.append(["geometric mean", *(cell for mean in means for cell in ("", "", mean))])
    print(table(rows), end="\n\n")
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_shaders", description=__doc__)
    parser.add_argument("--vendor", choices=("amd", "nvidia"), help="default: both; nvidia needs nvcc")
    add_build_option(parser)
    options = parser.parse_args()
    tic, driver = find_or_build(options.build, "tic", "tic-driver-code")
    goals = {}
    with tempfile.TemporaryDirectory() as folder:
        bundles = {loop: Path(folder) / f"{k}.tic" for k, loop in enumerate(LOOPS)}
        for loop, bundle in bundles.items():
            flags = ["--target", "vulkan,cuda", "--fast-math", "--unchecked", *loop.definitions()]
            attempt(tic, "build", BENCH / loop.source, *flags, "-o", bundle)
        if options.vendor != "nvidia":
            kinds = ["Vector", "Memory"]
            counts = {loop.name: amd_counts(loop, bundle, driver) for loop, bundle in bundles.items()}
            for kind, ratios in zip(kinds, report("AMD's instructions", kinds, counts), strict=True):
                mean = statistics.geometric_mean(ratios)
                goals[f"{kind} instructions, in the mean, at most {AMD_MEAN_GOAL}x"] = mean <= AMD_MEAN_GOAL
                goals[f"{kind} instructions, for each, at most {AMD_WORST_GOAL}x"] = (
                    max(ratios) <= AMD_WORST_GOAL
                )
        if options.vendor != "amd":
            nvdisasm = install("nvdisasm")
            counts = {
                loop.name: nvidia_counts(loop, bundle, nvdisasm)
                for loop, bundle in bundles.items()
                if loop.cuda_kernel
            }
            mean = statistics.geometric_mean(report("NVIDIA's instructions", ["Hot loop"], counts)[0])
            goals[f"SASS, in the mean, at most {NVIDIA_MEAN_GOAL}x"] = mean <= NVIDIA_MEAN_GOAL
    exit_with_verdicts(goals)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
