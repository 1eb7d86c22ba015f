"""Finds the ops that generated programs never contain, and the passes that never change one.

For the CPU, it also counts the programs that reach each pass, lane op and kind of remark.
"""

import json
import re
from collections import Counter

from generator.marks import plain
from generator.program import generate
from harness import run
from ledger import run_seeds
from runners import HERE

# One for each pipeline of the campaign's configurations. Programs take them in turn.
PIPELINES = (
    ("--target", "cpu"),
    ("--target", "vulkan"),
    ("--target", "opengl", "-O0"),
    ("--target", "cuda"),
    ("--target", "cpu", "--debug"),
    ("--target", "opengl"),
    ("--target", "vulkan", "--disable", "float_atomics,subgroups,narrow_storage"),
)
LANE_OP = re.compile(r"lane|mask_bits|_row$|_strided$|_half$")


def kinds_of_remarks(source):
    """Without the names and numbers in them."""
    built = run(
        "tic", "build", source, "-I", HERE, "--target", "cpu", "--remarks", "-o", source.with_suffix(".tic")
    )
    remarks = re.findall(r"remark: (.*?)(?: \[.*\])?$", built.stdout + built.stderr, re.MULTILINE)
    return sorted({re.sub(r"'[^' ]*'|-?\d+", "_", remark) for remark in remarks})


def print_shares(title, reached):
    """`reached` has a list of names for each program."""
    print(f"{title}, in {len(reached)} programs built for the CPU:")
    for name, count in Counter(name for names in reached for name in set(names)).most_common():
        print(f"{count / len(reached):7.1%}  {name}")


def report_unreached(options, scratch):
    def trace(seed):
        source, report = scratch / f"seed{seed}.tk", scratch / f"seed{seed}.json"
        source.write_text(plain(generate(seed, only_groups=options.groups).marked))
        pipeline = PIPELINES[seed % len(PIPELINES)]
        run("tic-interpret", source, "-I", HERE, *pipeline, "--coverage", report)
        remarks = {"remarks": kinds_of_remarks(source)} if pipeline == PIPELINES[0] else {}
        return {"seed": seed} | json.loads(report.read_text()) | remarks

    records = run_seeds(options, scratch, trace)
    on_cpu = [record for record in records if "remarks" in record]
    print_shares("Passes that change something", [record["passes_changed"] for record in on_cpu])
    print_shares("Lane ops", [list(filter(LANE_OP.search, record["ops_present"])) for record in on_cpu])
    print_shares("Remarks", [record["remarks"] for record in on_cpu])
    everything = json.loads(run("tic-interpret", "--list").stdout)
    for group, key in (("ops", "ops_present"), ("passes", "passes_changed")):
        unreached = sorted(set(everything[group]).difference(*(record[key] for record in records)))
        print(f"{len(unreached)} of {len(everything[group])} {group} never reached: {', '.join(unreached)}")
