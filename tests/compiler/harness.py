"""What the drivers share. TIC_BIN names the folder of the built programs; the default is build/bin."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TIC_BIN", ROOT / "build/bin"))
SKIPPED = 77
TARGETS = ("cpu", "vulkan", "opengl", "cuda")
# With this in its environment, a program's CUDA device is the driver double, even beside a real GPU.
CUDA_DOUBLE = {"LD_LIBRARY_PATH": str(BIN.parent / "tests/cuda_double")}
# For shaders that run once. The software driver's optimiser and wide vectors only add to its compile time.
QUICK_MESA = {"GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "128", "MESA_SHADER_CACHE_DISABLE": "true"}
# With --exact, these 2,000 substeps must leave this hash on every device.
MPM, MPM_FRAMES = ROOT / "examples/mpm/mpm.tk", 40
MPM_STEPS = ("--call", "init", "--repeat", str(MPM_FRAMES), "--call", "advance", "--hash")
MPM_HASH = (ROOT / "testdata/exact/mpm.hash").read_text().strip()


def require(condition, fault):
    if not condition:
        sys.exit(f"FAILED: {fault}")


def skip(*reason):
    print("skipped:", *reason)
    sys.exit(SKIPPED)


def run(program, *arguments, status=0, env=None):
    """Runs one of the project's programs and checks its exit status."""
    command = [str(part) for part in (BIN / program, *arguments)]
    environment = os.environ | CUDA_DOUBLE | (env or {})
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode != status or (status == 0 and "misuse found" in result.stderr):
        raise AssertionError(
            f"{' '.join(command)}\nended with {result.returncode}, not {status}\n"
            f"{result.stdout[-4000:]}{result.stderr}"
        )
    return result


def build(source, bundle, *flags, targets="all"):
    """A warning is a failure."""
    result = run("tic", "build", source, "--target", targets, "-o", bundle, *flags)
    if ": warning: " in result.stderr:
        raise AssertionError(f"the compiler warned:\n{result.stderr}")
    return result


def platform_files():
    return sorted(
        file
        for group in ("exact", "acceptance", "language")
        for file in ROOT.glob(f"testdata/{group}/*.tk")
        if "void test_" in file.read_text()
    )


def flags_for(source):
    return ["--exact"] * (source.parent.name == "exact")


def sets_of_settings(source):
    """The defaults, and then the NAME=VALUE pairs of each comment line that has `--setting` flags."""
    comments = re.findall(r"^//.*--setting .*", Path(source).read_text(), re.MULTILINE)
    return [[], *(re.findall(r"--setting (\S+)", line) for line in comments)]


def setting_flags(pairs):
    return [part for pair in pairs for part in ("--setting", pair)]


def printed_modules(output):
    """Splits what --print-ir wrote into pairs of a heading and a module."""
    _, *parts = ("\n" + output).split("\n// ")
    return [tuple(text.strip() for text in part.split("\n", 1)) for part in parts]


def cpu_variants():
    """Those that this machine can run."""
    (cpu,) = json.loads(run("tic-run", "doctor", "--json", "--target", "cpu").stdout)["targets"]
    variants = [device["select"] for device in cpu["devices"] if "name" in device]
    require(variants, "the doctor lists no CPU variant")
    return variants
