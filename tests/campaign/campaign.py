"""Runs generated programs on the references and on tic's targets, and shrinks any that disagree."""

import argparse
import re
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from generator.marks import plain
from generator.program import KERNELS, Call, generate
from ledger import add_seed_options, run_seeds
from reach import report_unreached
from runners import COMPILED, EXACT, EXACT_INTERPRETER, INTERPRETER, Native, run_flags
from shrink import kind_of, shrink


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/campaign", description=__doc__)
    add_seed_options(parser)
    parser.add_argument(
        "--each", type=int, metavar="N", help="run each program on only N configurations, in turn"
    )
    parser.add_argument(
        "--only",
        action="append",
        choices=COMPILED | EXACT,
        metavar="NAME",
        help=f"of: {', '.join(COMPILED | EXACT)}",
    )
    parser.add_argument(
        "--groups", action="store_true", help="write programs of groups, sorts and scans, and little else"
    )
    parser.add_argument(
        "--exact",
        action="store_true",
        help="build so, write any float code, and compare the state's hash too",
    )
    parser.add_argument(
        "--kernels",
        type=int,
        default=KERNELS,
        metavar="N",
        help="in each program, roughly (default: %(default)s)",
    )
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--stop", action="store_true", help="stop at the first failure")
    parser.add_argument(
        "--coverage",
        action="store_true",
        help="instead, list the ops and passes that the programs never reach",
    )
    return parser.parse_args()


def difference(expected, outcome, calls):
    """Empty if there is none."""
    if outcome.fault or outcome.lines == expected.lines:
        return outcome.fault
    results = 0
    for wanted, got in zip(expected.lines, outcome.lines, strict=False):
        if wanted != got:
            return f"wrong result: call {results}, {calls[results].kernel}, printed {got}, not {wanted}"
        results += " " not in wanted
    return "wrong result: other lines were printed"


class Campaign:
    def __init__(self, options, scratch):
        self.options, self.scratch = options, scratch
        self.folder = options.folder or scratch
        self.compiled = EXACT if options.exact else COMPILED
        self.interpreter = EXACT_INTERPRETER if options.exact else INTERPRETER
        # Native mode has the host's floats.
        self.references = {} if options.exact else {"native": Native(scratch)}
        self.runners = self.references | self.compiled
        self.names = options.only or self.usable_configurations()
        self.has_failed = False

    def usable_configurations(self):
        source = self.scratch / "probe.tk"
        source.write_text('#include "prelude.h"\n[[tic::kernel]] u32 probe() { return 1; }\n')
        absent = [name for name, tool in self.compiled.items() if tool(source, [Call("probe")]).is_skipped]
        if absent:
            print(f"skipped, because this machine cannot run them: {', '.join(absent)}")
        return [name for name in self.compiled if name not in absent]

    def turn_of(self, seed):
        each = min(self.options.each or len(self.names), len(self.names))
        return [self.names[(seed * each + k) % len(self.names)] for k in range(each)]

    def run(self, seed):
        if self.has_failed and self.options.stop:
            return None
        record = {"seed": seed, "passed": [], "skipped": [], "failed": {}}
        # --fast-math gives no meaning to infinities and NaN, so it gets a program without them.
        for is_finite in (False, True):
            names = [name for name in self.turn_of(seed) if ("--fast-math" in name) == is_finite]
            if names and not record["failed"]:
                program = generate(
                    seed, self.options.kernels, is_finite, self.options.groups, self.options.exact
                )
                self.compare(program, names, record)
        return record

    def compare(self, program, names, record):
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            source = Path(folder) / f"seed{record['seed']}.tk"
            source.write_text(plain(program.marked))
            expected = self.interpreter(source, program.calls)
            if expected.fault:
                record["failed"]["interpreter"] = expected.fault
            for name in [] if expected.fault else [*self.references, *names]:
                outcome = self.runners[name](source, program.calls)
                if outcome.is_skipped:
                    record["skipped"].append(name)
                elif fault := difference(expected, outcome, program.calls):
                    record["failed"][name] = fault
                else:
                    record["passed"].append(name)
            if record["failed"]:
                self.report(program, source, record["failed"])

    def report(self, program, source, faults):
        self.has_failed = True
        for name, fault in faults.items():
            print(f"FAILED {source.stem}, {name}: {fault}", flush=True)
        name, fault = next(iter(faults.items()))
        if not self.options.no_shrink:
            program = shrink(program, lambda candidate: self.fails_alike(candidate, source, name, fault))
        kept = self.folder / source.name
        text = plain(program.marked)
        steps = shlex.join(map(str, run_flags(text, program.calls)))
        kept.write_text(f"// {name}: {fault}\n// {steps}\n{text}")
        print(f"kept {kept}" if self.options.folder else kept.read_text(), flush=True)
        if name in self.compiled and fault.startswith("wrong result"):
            print(f"  {self.blame(kept, program.calls, name)}", flush=True)

    def fails_alike(self, program, source, name, fault):
        source.write_text(plain(program.marked))
        expected = self.interpreter(source, program.calls)
        if expected.fault and name != "interpreter":
            return False
        outcome = expected if name == "interpreter" else self.runners[name](source, program.calls)
        return kind_of(difference(expected, outcome, program.calls)) == kind_of(fault)

    def blame(self, source, calls, name):
        words = " ".join(self.compiled[name].command[1:])
        flags = re.sub(r"^run|--minimum-limits|--(after|threads|disable) \S+", "", words).split()
        return (
            INTERPRETER(source, calls, *flags, "--every-pass").fault
            or "every pass keeps the results, so an emitter or the device is wrong"
        )

    def summarise(self, records):
        counts = {
            key: Counter(name for record in records for name in record[key])
            for key in ("passed", "failed", "skipped")
        }
        for name in ["interpreter", *self.runners]:
            if any(name in count for count in counts.values()):
                print(f"{name:>24}: " + ", ".join(f"{count[name]} {key}" for key, count in counts.items()))
        failed = sum(bool(record["failed"]) for record in records)
        print(f"{len(records)} programs, {failed} with a mismatch or a crash")
        return failed


def main():
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        if options.coverage:
            return report_unreached(options, Path(scratch))
        campaign = Campaign(options, Path(scratch))
        return 1 if campaign.summarise(run_seeds(options, campaign.folder, campaign.run)) else 0


if __name__ == "__main__":
    sys.exit(main())
