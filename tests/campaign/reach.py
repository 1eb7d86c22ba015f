"""Finds the ops that generated programs never contain, and the passes that never change one."""

import json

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
    ("--target", "vulkan", "--enable", "float_atomics,subgroups"),
)


def report_unreached(options, scratch):
    def trace(seed):
        source, report = scratch / f"seed{seed}.tk", scratch / f"seed{seed}.json"
        source.write_text(plain(generate(seed).marked))
        run("tic-interpret", source, "-I", HERE, *PIPELINES[seed % len(PIPELINES)], "--coverage", report)
        return {"seed": seed} | json.loads(report.read_text())

    records = run_seeds(options, scratch, trace)
    everything = json.loads(run("tic-interpret", "--list").stdout)
    for group, key in (("ops", "ops_present"), ("passes", "passes_changed")):
        unreached = sorted(set(everything[group]).difference(*(record[key] for record in records)))
        print(f"{len(unreached)} of {len(everything[group])} {group} never reached: {', '.join(unreached)}")
