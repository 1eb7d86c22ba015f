import taichi as ti

from . import noise

N, ROW = 1 << 24, 4096
# The default would need more workgroups than Vulkan guarantees.
BLOCK = 512 if ti.lang.impl.current_cfg().arch == ti.vulkan else None
x, y, energy = ti.field(float, N), ti.field(float, N), ti.field(float, ())
row_sums = ti.field(float, N // ROW)


@ti.kernel
def init():  # type: ignore[no-untyped-def]
    ti.loop_config(block_dim=BLOCK)
    for i in x:
        x[i] = noise(2 * i) - 0.5
        y[i] = noise(2 * i + 1) - 0.5


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    energy[None] = 0
    ti.loop_config(block_dim=BLOCK)
    for i in y:
        y[i] = 0.5 * y[i] + x[i]
    ti.loop_config(block_dim=BLOCK)
    for i in y:
        energy[None] += x[i] * y[i]


@ti.kernel
def sum_rows():  # type: ignore[no-untyped-def]
    for row in row_sums:
        for i in range(row * ROW, (row + 1) * ROW):
            row_sums[row] += x[i] * y[i]


def checksum() -> float:
    # to_numpy() of a whole field would also need too many workgroups.
    sum_rows()
    return row_sums.to_numpy().sum(dtype=float)
