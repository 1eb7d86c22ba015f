"""The least work in a step of each workload, and so the least time that a machine could take for it."""

from typing import NamedTuple

from programs import CHECKSUMS


class Work(NamedTuple):
    # As if the cache held all fields during a step and none between steps: a field is read once if the
    # step needs its old values, and written once if it gets new ones.
    bytes: float
    # The float operations in the source. A sine or cosine counts as the 15 of a polynomial, others as one.
    operations: float


GRID, PIXELS, PARTICLES, BODIES = 1024 * 1024, 2048 * 1024, 65536, 8192
# A pixel of julia holds 1 - iterations / 200, and the checksum is their sum.
JULIA_ITERATIONS = 200 * (PIXELS - CHECKSUMS["julia"])
RAYMARCH_SCENE_CALLS = 7.44e6  # counted in a run

WORK = {
    "advect": Work(GRID * (8 + 3 * 12), GRID * 2 * 63),
    "jacobi": Work(GRID * 4 * 4, GRID * 20 * 5),
    "julia": Work(PIXELS * 4, JULIA_ITERATIONS * 8),
    "mpm": Work(PARTICLES * 2 * 36 + 256 * 256 * 12, PARTICLES * 400),
    "nbody": Work(BODIES * 2 * 24, BODIES * BODIES * 18),
    "raymarch": Work(640 * 360 * 12, RAYMARCH_SCENE_CALLS * 60),
    "stream": Work(2**24 * 3 * 4, 2**24 * 4),
}


class Ceilings(NamedTuple):
    gigabytes: float
    gigaflops: float

    def least_time(self, workload: str) -> tuple[float, str]:
        """In milliseconds, with the ceiling that sets it."""
        work = WORK[workload]
        return max(
            (work.bytes / self.gigabytes / 1e6, "bandwidth"),
            (work.operations / self.gigaflops / 1e6, "arithmetic"),
        )
