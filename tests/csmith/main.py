"""Runs Csmith's programs as kernels on each device, and compares them with the host's C compiler."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from comparison import DEVICES, compare
from ledger import add_seed_options, run_seeds

CONFIGURATIONS = [(device, level) for level in ("-O1", "-O0") for device in DEVICES]


def main():
    parser = argparse.ArgumentParser(prog="scripts/csmith-campaign", description=__doc__)
    add_seed_options(parser)
    parser.add_argument(
        "--each",
        type=int,
        default=len(CONFIGURATIONS),
        metavar="N",
        help="run each program on only N configurations",
    )
    parser.add_argument("--pointers", action="store_true", help="with pointers, unions and bit-fields")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()

        def work(seed):
            # The seed's lowest bits choose the form of the kernel, which must not decide the device.
            turn = [CONFIGURATIONS[(seed // 4 + 3 * k) % len(CONFIGURATIONS)] for k in range(options.each)]
            record = compare(seed, folder / f"seed{seed}", turn, options.pointers)
            if "message" in record:
                print(f"FAILED seed{seed}: {record['message']}", flush=True)
            return record

        records = run_seeds(options, folder, work)
    outcomes = Counter(record["outcome"] for record in records)
    runs = Counter(run for record in records for run in record.get("runs", ()))
    for name, count in sorted(runs.items()) + sorted(outcomes.items()):
        print(f"{count:6} {name}")
    return 1 if outcomes["fault"] or not outcomes["compared"] else 0


if __name__ == "__main__":
    sys.exit(main())
