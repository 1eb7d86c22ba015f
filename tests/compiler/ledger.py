"""Runs a range of seeds and notes each outcome in a file, from which a stopped campaign goes on."""

import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BIN, ROOT

# These do not change what becomes of a seed.
NEUTRAL_OPTIONS = {"count", "first_seed", "jobs", "folder", "no_shrink", "stop"}


def add_seed_options(parser):
    parser.add_argument("--count", type=int, default=100, help="seeds (default: 100)")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--folder", type=Path, help="for failures and a ledger, from which a stopped campaign goes on"
    )


def fingerprint(options):
    """Of the compiler, the campaign's code and its options, so that a change to any starts a new ledger."""
    chosen = {name: value for name, value in vars(options).items() if name not in NEUTRAL_OPTIONS}
    digest = hashlib.sha256(json.dumps(chosen, sort_keys=True).encode())
    folders = Path(sys.argv[0]).parent, ROOT / "compiler/include"
    sources = sorted(
        path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".h", ".c")
    )
    for path in (BIN / "tic", BIN / "tic-interpret", *sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def run_seeds(options, folder, work):
    """Gives the record of each seed. `work` makes one, with a "seed" in it, or None to leave the seed out."""
    ledger = folder / f"ledger-{fingerprint(options)}.jsonl"
    folder.mkdir(parents=True, exist_ok=True)
    ledger.touch()
    records = {record["seed"]: record for record in map(json.loads, ledger.read_text().splitlines())}

    def run(seed):
        if seed not in records and (record := work(seed)):
            records[seed] = record
            with ledger.open("a") as file:
                file.write(json.dumps(record) + "\n")

    seeds = range(options.first_seed, options.first_seed + options.count)
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(run, seeds))
    return [records[seed] for seed in seeds if seed in records]
