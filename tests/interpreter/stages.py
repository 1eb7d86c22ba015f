"""stages.py FILE.tk: its tests must pass on the interpreter, and do the same after each target's passes."""

import re
import sys
from pathlib import Path

from harness import require, run

# These take billions of steps.
TOO_LONG = {
    "test_more_rows_and_columns_than_a_dispatch_has_groups",
    "test_more_iterations_than_one_dispatch_holds",
}

source = Path(sys.argv[1])
too_long = TOO_LONG.intersection(re.findall(r"test_\w+", source.read_text()))
for target in ("cpu", "vulkan", "cuda"):
    flags = ["--target", target, "--after", "frontend,last", "--max-steps", 2 * 10**8]
    result = run("tic-interpret", source, "--test", *flags, status=int(bool(too_long)))
    require(set(re.findall(r"FAIL  (\w+)", result.stdout)) == too_long, result.stdout)
    require("error: " not in result.stderr, result.stderr)
