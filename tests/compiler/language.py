"""Builds a file of test_* kernels, gives its code to the formats' own checkers, or runs it on one device.

language.py build FILE.tk BUNDLE TARGETS [FLAG]...
language.py validators|ptxas BUNDLE
language.py sse4.2|avx2|avx512|vulkan|opengl|cuda_double|vulkan_minimum|opengl_minimum BUNDLE
language.py sse4.2|avx2|avx512 FILE.tk [FLAG]...   compiles that variant alone

The tests run with the defaults, and again for each comment line of the file that has `--setting` flags.
With TIC_QUICK_MESA set, the software drivers do not optimise.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import QUICK_MESA, build, require, run, sets_of_settings, setting_flags, skip

# Read from the kernel and not from the runtime, so that a fault in its detection cannot skip tests.
CPU_FLAGS = {
    "sse4.2": {"sse4_2"},
    "avx2": {"avx2", "fma", "f16c", "bmi2"},
    "avx512": {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"},
}
# More than there are cores, so that some are interrupted in the middle of a chunk.
MANY_THREADS = len(os.sched_getaffinity(0)) + 3
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_SETTINGS_PATH": str(Path(__file__).resolve().with_name("vk_layer_settings.txt")),
}
MESA = QUICK_MESA if "TIC_QUICK_MESA" in os.environ else {}
LAYER_MESSAGE = re.compile(r"Validation (Error|Warning|Performance Warning)|VUID-|SYNC-HAZARD")


def manifest_of(bundle):
    return json.loads(Path(bundle, "manifest.json").read_text())


def settings_file(bundle):
    return Path(f"{bundle}.settings.json")


def run_tests(bundle, *options, env=None):
    count = sum(
        kernel["name"].split("::")[-1].startswith("test_") for kernel in manifest_of(bundle)["kernels"]
    )
    output = ""
    for pairs in json.loads(settings_file(bundle).read_text()) if settings_file(bundle).exists() else [[]]:
        result = run("tic-run", "test", bundle, *options, *setting_flags(pairs), env=env)
        output += result.stdout + result.stderr
        has_passed = f"{count} passed, 0 failed" in result.stdout.splitlines()
        require(has_passed, f"{count} tests should run\n{output}")
    return output


def cpu_options(variant):
    if missing := CPU_FLAGS[variant] - set(Path("/proc/cpuinfo").read_text().split()):
        skip("this processor lacks", *sorted(missing))
    return "--target", "cpu", "--cpu-variant", variant


def test_cpu(bundle, variant):
    for threads in (1, MANY_THREADS):
        run_tests(bundle, *cpu_options(variant), "--threads", threads)


def test_source(source, variant, flags):
    for pairs in sets_of_settings(source):
        options = (*cpu_options(variant), "--threads", MANY_THREADS, *flags, *setting_flags(pairs))
        result = run("tic", "test", source, *options)
        has_passed = re.search(r"^[1-9]\d* passed, 0 failed$", result.stdout, re.MULTILINE)
        require(has_passed and ": warning: " not in result.stderr, result.stdout + result.stderr)


def test_vulkan(bundle, options):
    output = run_tests(bundle, "--target", "vulkan", *options, env=VALIDATION | MESA)
    require(not LAYER_MESSAGE.search(output), f"the validation layer spoke\n{output}")
    require(
        re.search("Current Enables:.*SYNCHRONIZATION", output),
        f"synchronisation validation did not start; is vulkan-validationlayers installed?\n{output}",
    )


def test_opengl(bundle, options):
    # Only this file may need them: Mesa's OpenGL has none, and any other file would go untested there.
    if Path(bundle).name == "wide_atomics":
        devices = json.loads(run("tic-run", "doctor", "--json", "--target", "opengl").stdout)
        if "int64_atomics" not in json.dumps(devices):
            skip("this OpenGL driver lacks int64_atomics")
    output = run_tests(bundle, "--target", "opengl", *options, env={"MESA_DEBUG": "1"} | MESA)
    require("User error" not in output, f"Mesa complained\n{output}")


def files_of(bundle, pattern):
    files = sorted(Path(bundle).glob(pattern))
    require(files, f"the bundle has no {pattern}")
    return files


def validate(bundle):
    for file in files_of(bundle, "vulkan/*.spv"):
        subprocess.run(["spirv-val", "--target-env", "vulkan1.1", file], check=True)
    subprocess.run(["glslangValidator", "--quiet", *files_of(bundle, "opengl/*.comp")], check=True)


def assemble(bundle):
    if not shutil.which("ptxas"):
        skip("the CUDA toolkit's ptxas is not on PATH")
    for file in files_of(bundle, "cuda/*.ptx"):
        for architecture in ("sm_75", "sm_90"):
            subprocess.run(
                ["ptxas", "--warning-as-error", "-arch", architecture, file, "-o", os.devnull], check=True
            )


def limits_of(device):
    return ["--minimum-limits"] if device.endswith("_minimum") else []


match sys.argv[1:]:
    case ["build", source, bundle, targets, *flags]:
        build(source, bundle, *flags, targets=targets)
        settings_file(bundle).write_text(json.dumps(sets_of_settings(source)))
    case ["validators", bundle]:
        validate(bundle)
    case ["ptxas", bundle]:
        assemble(bundle)
    case ["vulkan" | "vulkan_minimum" as device, bundle]:
        test_vulkan(bundle, limits_of(device))
    case ["opengl" | "opengl_minimum" as device, bundle]:
        test_opengl(bundle, limits_of(device))
    case ["cuda_double", bundle]:
        require("driver double" in run_tests(bundle, "--target", "cuda"), "that was not the double")
    case [variant, source, *flags] if variant in CPU_FLAGS and source.endswith(".tk"):
        test_source(source, variant, flags)
    case [variant, bundle] if variant in CPU_FLAGS:
        test_cpu(bundle, variant)
    case _:
        sys.exit(__doc__)
