"""The workloads in Warp. Its CPU device runs a launch on one thread."""

from typing import Any

import numpy as np
import warp as wp

OPTIONS = {"fast_math": True, "optimization_level": 3}

Floats: Any = wp.array(dtype=float)
FloatGrid: Any = wp.array2d(dtype=float)
Vec2s: Any = wp.array(dtype=wp.vec2)
Vec2Grid: Any = wp.array2d(dtype=wp.vec2)
Vec3s: Any = wp.array(dtype=wp.vec3)
Vec3Grid: Any = wp.array2d(dtype=wp.vec3)
Mat2s: Any = wp.array(dtype=wp.mat22)


def noise(*shape: int) -> np.ndarray:
    """The workloads' noise of 0, 1, 2 and so on, in row-major order."""
    keys = np.arange(np.prod(shape), dtype=np.uint32).reshape(shape)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        keys ^= keys >> shift
        keys *= factor
    return (keys >> 8).astype(np.float32) / 2**24
