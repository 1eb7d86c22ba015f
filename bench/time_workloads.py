"""Times the workloads, compiled by tic, in turn with their peers, which it installs.

Prints and saves tables and a chart. Fails if a checksum is wrong or a program fails, but not if a goal is
missed or a peer will not install or start.
"""

import argparse
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import peer_commands
from ceilings import Ceilings
from peer_commands import TARGETS_OF_PEERS, Command
from programs import (
    BENCH,
    CHECKSUMS,
    ROOT,
    Failure,
    add_build_option,
    add_workloads_argument,
    attempt,
    find_or_build,
    install,
    positive,
)
from speed_report import Contender, Section, report
from workload_sets import STANDARD


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)

    def add_list(flag: str, choices: Iterable[str], note: str = "all") -> None:
        def names(text: str) -> list[str]:
            if unknown := set(text.split(",")) - set(choices):
                raise argparse.ArgumentTypeError(f"'{unknown.pop()}' is not one of {', '.join(choices)}")
            return text.split(",")

        parser.add_argument(
            flag, type=names, metavar="LIST", help=f"of {','.join(choices)} (default: {note})"
        )

    add_workloads_argument(parser)
    add = parser.add_argument
    add("--quick", action="store_true", help="default to tic's best CPU build against ISPC, with no chart")
    add_list("--peers", [*TARGETS_OF_PEERS, "none"])
    add_list("--targets", ["cpu", "vulkan"])
    add_list("--variants", ["avx512", "avx2", "sse4.2", "best"], "avx512,avx2")
    add_list("--math", ["fast", "strict"])
    add("--flags", type=shlex.split, default=[], metavar="TEXT", help="more flags for tic build: --flags=-O0")
    add("--device", metavar="N", help="the Vulkan device's index in tic doctor (default: the first GPU)")
    add("--rounds", type=positive, metavar="N", help="runs of each program (default: 5; 3 if quick)")
    add("--limit", type=positive, default=2000, metavar="MS", help="of a run's timed steps (default: 2000)")
    add("-o", "--output", type=Path, default=ROOT / "build/bench-results", metavar="DIR")
    add_build_option(parser)
    options = parser.parse_args()
    for name, full, quick in (
        ("peers", list(TARGETS_OF_PEERS), ["ispc"]),
        ("targets", ["cpu", "vulkan"], ["cpu"]),
        ("variants", ["avx512", "avx2"], ["best"]),
        ("math", ["fast", "strict"], ["fast"]),
        ("rounds", 5, 3),
    ):
        setattr(options, name, getattr(options, name) or (quick if options.quick else full))
    options.workloads = list(dict.fromkeys(options.workloads))
    return options


class Benchmark:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.tic, self.timer = find_or_build(options.build, "tic", "tic-time-bundle")
        self.entries: list[tuple[Contender, Callable[[str], Command]]] = []
        self.math = [mode == "fast" for mode in ("fast", "strict") if mode in options.math]
        self.sections = [self.cpu_section()] if "cpu" in options.targets else []
        self.sections += [self.vulkan_section()] if "vulkan" in options.targets else []

    def devices(self, target: str) -> dict[str, dict[str, Any]]:
        # The doctor's exit status says whether all is well; its report says what works.
        output = subprocess.run([self.tic, "doctor", "--json", "--target", target], stdout=subprocess.PIPE)
        (entry,) = json.loads(output.stdout)["targets"]
        return {device["select"]: device for device in entry["devices"] if "name" in device}

    def cpu_section(self) -> Section:
        present = list(reversed(self.devices("cpu")))
        asked = {present[0] if name == "best" else name for name in self.options.variants}
        contenders = []
        for variant in [name for name in present if name in asked] + sorted(asked - set(present)):
            absence = "" if variant in present else "this processor lacks the variant"
            for fast in self.math:
                contenders.append(self.add_tic(Contender("tic", "cpu", variant, fast, absence), variant))
        model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        title = f"CPU: {model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"
        return Section(title, "cpu", True, contenders + self.add_peers("cpu", "", ""))

    def vulkan_section(self) -> Section:
        devices = self.devices("vulkan")
        index = self.options.device or min(devices, key=lambda key: devices[key]["software"], default="")
        if self.options.device and index not in devices:
            sys.exit(f"error: no Vulkan device has the index {index}; tic doctor lists them")
        device = devices.get(index, {"name": "no device", "software": False})
        absence = "" if devices else "there is no Vulkan device"
        contenders = [
            self.add_tic(Contender("tic", "vulkan", "", fast, absence), index) for fast in self.math
        ]
        kind = "Vulkan on a software driver, not a GPU result" if device["software"] else "Vulkan"
        contenders += self.add_peers("vulkan", index, absence)
        return Section(f"{kind}: {device['name']}", "vulkan", device["software"], contenders)

    def add_tic(self, contender: Contender, device: str) -> Contender:
        def command(workload: str) -> Command:
            flags = ["--fast-math"] if contender.fast_math else []
            bundle = self.folder / f"{workload}-{contender.target}{''.join(flags)}.tic"
            if not bundle.exists():
                source = BENCH / f"workloads/{workload}.tk"
                flags += self.options.flags
                attempt(self.tic, "build", source, "--target", contender.target, "-o", bundle, *flags)
            return [self.timer, bundle, contender.target, device]

        if not contender.not_run:
            self.entries.append((contender, functools.cache(command)))
        return contender

    def add_peers(self, target: str, device: str, absence: str) -> list[Contender]:
        contenders = [
            Contender(peer, target, not_run=absence)
            for peer, targets in TARGETS_OF_PEERS.items()
            if peer in self.options.peers and target in targets
        ]
        for contender in [] if absence else contenders:
            print(f"preparing {contender.peer} for {target}", file=sys.stderr)
            try:
                command = peer_commands.start(contender.peer, target, device)
                self.entries.append((contender, functools.cache(command)))
            except Failure as failure:
                contender.not_run = str(failure)
        return contenders

    def run_round(self, is_reversed: bool) -> None:
        """Taking turns spreads any change in the machine's speed over all contenders."""
        for workload in self.options.workloads:
            for contender, command in reversed(self.entries) if is_reversed else self.entries:
                if workload in contender.failures:
                    continue
                try:
                    output = attempt(*command(workload), str(self.options.limit))
                    time = STANDARD[workload].checked_time(output)
                    contender.times.setdefault(workload, []).append(time)
                except Failure as failure:
                    contender.failures[workload] = str(failure)
                    contender.times.pop(workload, None)


def measure(benchmark: Benchmark, rounds: int) -> tuple[Ceilings | None, str]:
    """Returns the ceilings, if they could be measured, and a sentence about them."""
    rates, absence = [], ""
    for done in range(rounds):
        print(f"round {done + 1} of {rounds}", file=sys.stderr)
        try:
            rates.append([float(rate) for rate in attempt(*peer_commands.ceilings_command()).split()])
        except Failure as failure:
            absence = f"The ceilings were not measured: {failure}"
        benchmark.run_round(is_reversed=done % 2 == 1)
    if not rates:
        return None, absence
    ceilings = Ceilings(*map(max, zip(*rates, strict=True)))
    return (
        ceilings,
        f"The CPU's ceilings are {ceilings.gigabytes:.1f} GB/s and {ceilings.gigaflops:.0f} GFLOP/s.",
    )


def save(text: str, sections: list[Section], options: argparse.Namespace) -> None:
    tables, results, chart = (options.output / name for name in ("tables.md", "results.json", "chart.svg"))
    tables.write_text(text + "\n")
    listed = [
        {"title": section.title, "times": {each.label: each.times for each in section.contenders}}
        for section in sections
    ]
    results.write_text(json.dumps({"workloads": options.workloads, "sections": listed}, indent=1) + "\n")
    chart.unlink(missing_ok=True)
    try:
        if not options.quick:
            attempt(install("matplotlib"), BENCH / "chart.py", results, chart)
    except Failure as failure:
        print(f"the chart was not drawn: {failure}", file=sys.stderr)
    print(f"saved in {options.output}", file=sys.stderr)


def main() -> None:
    options = parse_options()
    try:
        options.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"error: {error}")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, Path(folder))
        ceilings, about_ceilings = measure(benchmark, options.rounds)
    about = f"Rounds: {options.rounds}. A time is their median, ± half their range. {about_ceilings}"
    if options.flags:
        about += f" tic's builds have the flags `{shlex.join(options.flags)}`."
    text = f"{about}\n\n{report(benchmark.sections, options.workloads, len(CHECKSUMS), ceilings)}"
    print(text, flush=True)
    save(text, benchmark.sections, options)
    if any(contender.failures for contender, _ in benchmark.entries):
        sys.exit("error: a program failed or gave a wrong checksum")


if __name__ == "__main__":
    main()
