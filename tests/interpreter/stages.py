"""A file's tests must pass on the interpreter, and do the same after each target's passes.

stages.py FILE.tk [FLAG]...

Vulkan's code runs with all the liberties that a driver may take with floats.
"""

import re
import sys
from pathlib import Path

from harness import require, run, sets_of_settings, setting_flags

# These take billions of steps.
TOO_LONG = {
    "test_more_rows_and_columns_than_a_dispatch_has_groups",
    "test_more_iterations_than_one_dispatch_holds",
    "test_scatter_adds_to_what_was_there",
    "test_sweeps_that_reach_one_row",
    "test_sweeps_that_reach_three_rows",
    "test_the_count_of_trips_is_seen_in_each",
}
# On CUDA a count from device data launches many idle groups, and these have thousands of such launches.
TOO_LONG_FOR_CUDA = {"sparse", "springs", "stencils"}

source = Path(sys.argv[1])
too_long = TOO_LONG.intersection(re.findall(r"test_\w+", source.read_text()))
text = source.read_text()
first = "differentiate" if "ad::" in text else "resolve_sizes" if "Setting<" in text else "frontend"
if "quant::" in text:
    first = "encode_quantized"
targets = ["vulkan", "cpu", "cuda"]
# What the math library's tests have to fear is a driver's liberties.
targets = targets[: 1 if source.stem.startswith("math_") else 2 if source.stem in TOO_LONG_FOR_CUDA else 3]
for target in targets:
    stages = f"{first},last" if target == targets[0] or too_long else "last"
    flags = ["--target", target, "--after", stages, "--max-steps", 2 * 10**8, *sys.argv[2:]]
    flags += ["--liberties"] * (target == "vulkan")
    for given in map(setting_flags, sets_of_settings(source)):
        result = run("tic-interpret", source, "--test", *flags, *given, status=int(bool(too_long)))
        require(set(re.findall(r"FAIL  (\w+)", result.stdout)) == too_long, result.stdout)
        require("error: " not in result.stderr, result.stderr)
