from typing import Any

import numpy as np
import warp as wp

from . import OPTIONS, Vec2Grid, Vec3Grid, noise

wp.set_module_options(OPTIONS)
N = 1024
AnyGrid: Any = wp.array2d(dtype=Any)
flow = wp.zeros((N, N), dtype=wp.vec2)
dye, next_dye = wp.zeros((N, N), dtype=wp.vec3), wp.zeros((N, N), dtype=wp.vec3)


@wp.func
def bilinear(field: AnyGrid, at: wp.vec2):  # type: ignore[no-untyped-def]
    x = wp.clamp(at.x, 0.0, float(N) - 1.001)
    y = wp.clamp(at.y, 0.0, float(N) - 1.001)
    i, j = int(x), int(y)
    near = wp.lerp(field[i, j], field[i, j + 1], y - float(j))
    far = wp.lerp(field[i + 1, j], field[i + 1, j + 1], y - float(j))
    return wp.lerp(near, far, x - float(i))


@wp.kernel
def transport(flow: Vec2Grid, before: Vec3Grid, after: Vec3Grid) -> None:
    i, j = wp.tid()
    p = wp.vec2(float(i), float(j))
    after[i, j] = bilinear(before, p - bilinear(flow, p - 0.5 * flow[i, j]))


def init() -> None:
    i, j = np.indices((N, N), dtype=np.float32)
    flow.assign(3 * np.stack([np.sin(j * 0.02), np.cos(i * 0.03)], axis=-1))
    dye.assign(noise(N, N, 3))


def step() -> None:
    wp.launch(transport, (N, N), [flow, dye, next_dye])
    wp.launch(transport, (N, N), [flow, next_dye, dye])


def checksum() -> float:
    return (dye.numpy() ** 2).sum(dtype=float)
