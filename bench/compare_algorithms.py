"""Times sort, scan, the hash grid and the BVH on the CPU, against std::stable_sort, memcpy, Warp and Embree.

Each time is the least of several runs. Results must agree with the peers'. tic then runs again at a tenth of
the size, to show how its time grows.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import warp_queries
from programs import BENCH, add_build_option, attempt, find_or_build, positive, run
from tables import table, verdict

PAIRS, NUMBERS, POINTS, TRIANGLES, RAYS, CLOSEST = 4_000_000, 32_000_000, 1_000_000, 100_000, 500_000, 50_000
POINTS_IN_A_CELL, MOST_GROWTH = 8, 13
# Rounding decides about a point at the very radius, and about a ray along an edge.
MOST_DISAGREEING = 1e-4
Data = dict[str, Any]


def bumpy_torus(triangles: int) -> tuple[Any, Any]:
    rings = int((triangles / 8) ** 0.5)
    segments = triangles // (2 * rings)
    u, v = np.meshgrid(
        *(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (segments, rings)), indexing="ij"
    )
    tube = 0.35 + 0.05 * np.sin(11 * u) * np.sin(7 * v)
    vertices = np.stack(
        [(1 + tube * np.cos(v)) * np.cos(u), tube * np.sin(v), (1 + tube * np.cos(v)) * np.sin(u)], -1
    )
    a = np.arange(segments * rings).reshape(segments, rings)
    b, c, d = np.roll(a, -1, 0), np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1))
    return vertices.reshape(-1, 3).astype("f4"), np.stack([a, b, c, c, b, d], -1).reshape(-1, 3).astype("i4")


def make_data(divisor: int) -> Data:
    """Random keys and points, and rays in no order that start around the mesh and aim into its box."""
    random = np.random.default_rng(1)
    pairs, points, rays = PAIRS // divisor, POINTS // divisor, RAYS // divisor
    vertices, corners = bumpy_torus(TRIANGLES // divisor)
    origins = random.uniform(-2, 2, (rays, 3))
    aims = random.uniform(vertices.min(0), vertices.max(0), (rays, 3)) - origins
    return {
        "given": np.stack([random.integers(0, 2**32, pairs), np.arange(pairs)], -1).astype("u4"),
        "points": random.uniform(0, (points / POINTS_IN_A_CELL) ** (1 / 3), (points, 3)).astype("f4"),
        "vertices": vertices,
        "corners": corners,
        "origins": origins.astype("f4"),
        "directions": (aims / np.linalg.norm(aims, axis=1, keepdims=True)).astype("f4"),
    }


class Runner:
    def __init__(self, tic: Path, folder: Path, rounds: int) -> None:
        self.tic, self.folder, self.rounds = tic, folder, rounds
        for name in ("sequences", "queries"):
            run(tic, "build", BENCH / f"algorithms/{name}.tk", "--target", "cpu", "-o", folder / name)

    def run_bundle(
        self, name: str, settings: dict[str, int], inputs: Data, calls: list[str], outputs: list[str]
    ) -> warp_queries.Results:
        steps = [f"--setting={setting}={value}" for setting, value in settings.items()]
        for field, values in inputs.items():
            np.save(self.folder / field, values)
            steps += ["--set", f"{field}={self.folder / field}.npy"]
        steps += [part for call in calls * (self.rounds + 1) for part in ("--call", call)]
        steps += [part for field in outputs for part in ("--save", f"{field}={self.folder / field}.npy")]
        trace = self.folder / "trace.json"
        attempt(self.tic, "run", self.folder / name, "--target", "cpu", f"--profile={trace}", *steps)
        times: dict[str, float] = {}
        for event in json.loads(trace.read_text())["traceEvents"]:
            if "dur" in event:
                times[event["name"]] = min(times.get(event["name"], 1e300), event["dur"] / 1000)
        return times, {field: np.load(self.folder / f"{field}.npy") for field in outputs}

    def run_tic(self, data: Data, divisor: int) -> warp_queries.Results:
        settings = {"pair_count": len(data["given"]), "number_count": NUMBERS // divisor}
        calls = ["restore()", "sort_pairs()", "fill()", "scan()"]
        times, fields = self.run_bundle("sequences", settings, {"given": data["given"]}, calls, ["pairs"])
        counted = {"point": "points", "vertex": "vertices", "triangle": "corners", "ray": "origins"}
        more_times, more_fields = self.run_bundle(
            "queries",
            {f"{name}_count": len(data[field]) for name, field in counted.items()},
            {field: values for field, values in data.items() if field != "given"},
            [f"{name}()" for name in ("build_grid", "query_grid", "build_mesh", "refit_mesh", "cast_rays")]
            + [f"find_closest({CLOSEST // divisor})"],
            ["neighbours", "depths", "distances"],
        )
        return times | more_times, fields | more_fields

    def run_peer(self, name: str, libraries: list[str], inputs: Data, *arguments: str | Path) -> list[float]:
        program = self.folder / name
        source = BENCH / f"peers/algorithms/{name}.cpp"
        run("g++", "-std=c++20", "-O3", "-march=native", "-fopenmp", source, "-o", program, *libraries)
        for field, values in inputs.items():
            values.tofile(self.folder / field)
        output = run(program, *(self.folder / field for field in inputs), *arguments, str(self.rounds))
        return [float(line) for line in output.split()]


def require_agreement(what: str, ours: Any, theirs: Any) -> None:
    share = 1 - np.isclose(ours[: len(theirs)], theirs, rtol=1e-4, atol=1e-5).mean()
    print(f"{what}: {share * len(theirs):.0f} of {len(theirs)} differ")
    if share > MOST_DISAGREEING:
        sys.exit(f"error: too many {what} differ")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_algorithms", description=__doc__)
    add_build_option(parser)
    parser.add_argument("--rounds", type=positive, default=3)
    options = parser.parse_args()
    (tic,) = find_or_build(options.build, "tic")
    data = make_data(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runner = Runner(tic, folder, options.rounds)
        times, fields = runner.run_tic(data, 1)
        sorting, copying = runner.run_peer("standard", [], {"given": data["given"]}, str(NUMBERS))
        if not np.array_equal(fields["pairs"].ravel(), np.fromfile(folder / "given", "u4")):
            sys.exit("error: the sorted pairs are not those of std::stable_sort")
        scene = {field: data[field] for field in ("vertices", "corners", "origins", "directions")}
        (casting,) = runner.run_peer("embree", ["-lembree3"], scene, folder / "depths")
        require_agreement("depths, against Embree", fields["depths"], np.fromfile(folder / "depths", "f4"))
        small_times, _ = runner.run_tic(make_data(10), 10)
    warp_times, warp_fields = warp_queries.run_queries(data, CLOSEST, options.rounds)
    for field, theirs in warp_fields.items():
        require_agreement(f"{field}, against Warp", fields[field], theirs)

    contests = [("sort_pairs", "std::stable_sort", sorting, 8.0), ("scan", "memcpy", copying, 0.7)]
    contests += [
        (kernel, "Warp", time, 0 if "refit" in kernel else 3.0) for kernel, time in warp_times.items()
    ]
    contests.append(("cast_rays", "Embree", casting, 0.4))
    rows = [["Kernel", "ms", "Peer", "ms", "Its time / ours", "Goal", "Growth", f"At most {MOST_GROWTH}x"]]
    for kernel, peer, theirs, goal in contests:
        ours, growth = times[kernel], times[kernel] / small_times[kernel]
        speed = [f"{theirs / ours:.2f}x", f"{goal:g}x {verdict(theirs / ours >= goal)}" if goal else "none"]
        scaling = [f"{growth:.1f}x", verdict(growth <= MOST_GROWTH)]
        rows.append([kernel, f"{ours:.1f}", peer, f"{theirs:.1f}", *speed, *scaling])
    print(table(rows))


if __name__ == "__main__":
    main()
