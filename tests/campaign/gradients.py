"""Checks generated programs' derivatives against finite differences, and shrinks any that fail."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from generator.marks import plain
from harness import SKIPPED
from ledger import add_seed_options, run_seeds
from shrink import kind_of, shrink
from smooth.comparison import CONFIGURATIONS, Fault, Skip, compare
from smooth.program import generate


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/campaign --gradients", description=__doc__)
    add_seed_options(parser)
    parser.add_argument("--on", choices=CONFIGURATIONS, default="cpu", help="(default: cpu)")
    parser.add_argument("--no-shrink", action="store_true")
    return parser.parse_args()


def judge(program, configuration, source):
    """Gives passed, skipped or failed, and the reason."""
    source.write_text(plain(program.marked))
    try:
        compare(source, program, configuration)
    except Skip as reason:
        return "skipped", str(reason)
    except Fault as reason:
        return "failed", str(reason)
    return "passed", ""


def run_seed(seed, options, scratch):
    program, configuration, source = generate(seed), CONFIGURATIONS[options.on], scratch / f"seed{seed}.tk"
    verdict, reason = judge(program, configuration, source)
    if reason:
        print(f"{verdict} {source.stem}: {reason}", flush=True)
    if verdict == "failed":
        if not options.no_shrink:
            program = shrink(
                program, lambda each: kind_of(judge(each, configuration, source)[1]) == kind_of(reason)
            )
        flags = " ".join((*configuration.flags, *program.flags, f"-DREAL={configuration.real}"))
        text = f"// {reason}\n// {flags} -I tests/campaign\n{plain(program.marked)}"
        if options.folder:
            (options.folder / source.name).write_text(text)
        print(f"kept {options.folder / source.name}" if options.folder else text, flush=True)
    return {"seed": seed, "verdict": verdict, "reason": reason}


def main():
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        records = run_seeds(options, options.folder or scratch, lambda seed: run_seed(seed, options, scratch))
    counts = Counter(record["verdict"] for record in records)
    print(f"{options.on}: " + ", ".join(f"{counts[key]} {key}" for key in ("passed", "failed", "skipped")))
    return 1 if counts["failed"] else 0 if counts["passed"] else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
