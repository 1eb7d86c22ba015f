"""Builds and runs the programs that the benchmarks need."""

import argparse
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
TOOLS = Path(os.environ.get("TIC_BENCH_TOOLS") or ROOT / "build/bench-tools").resolve()
CHECKSUMS: dict[str, float] = json.loads((BENCH / "workloads/checksums.json").read_text())
PATIENCE_SECONDS = 900


class Failure(Exception):
    """A program is missing, or did not do its job."""


def add_build_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--build",
        type=Path,
        metavar="DIR",
        help="use this build folder as it is (default: run scripts/build)",
    )


def add_workloads_argument(parser: argparse.ArgumentParser) -> None:
    def workload(name: str) -> str:
        if name not in CHECKSUMS:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(CHECKSUMS)}")
        return name

    parser.add_argument(
        "workloads", nargs="*", type=workload, default=list(CHECKSUMS), help=f"any of {', '.join(CHECKSUMS)}"
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def find_or_build(build: Path | None, *names: str) -> list[Path]:
    """Returns the paths of the project's named programs, after building them if no folder is given."""
    if build is None:
        if subprocess.run([ROOT / "scripts/build", *names], stdout=sys.stderr).returncode != 0:
            sys.exit("error: the build failed")
        build = ROOT / "build"
    paths = [build.resolve() / "bin" / name for name in names]
    for path in paths:
        if not path.is_file():
            sys.exit(f"error: {path} does not exist; build it, or leave out --build")
    return paths


def run(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    """Returns a command's standard output. Exits if the command fails."""
    result = subprocess.run(command, env=os.environ | (environment or {}), stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        shown = textwrap.shorten(" ".join(map(str, command)), width=300)
        sys.exit(f"error: exit status {result.returncode} from {shown}")
    return result.stdout


def attempt(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    """Returns a command's standard output, or raises a Failure with the end of its standard error."""
    try:
        result = subprocess.run(
            command,
            env=os.environ | (environment or {}),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if result.returncode != 0:
        last_words = " / ".join(line.strip() for line in result.stderr.strip().splitlines()[-3:])
        raise Failure(f"exit status {result.returncode}: {last_words}")
    return result.stdout


def install(tool: str) -> Path:
    """Returns the program of a tool in requirements/."""
    return Path(attempt(BENCH / "install", tool).strip())
