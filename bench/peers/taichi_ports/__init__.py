"""The workloads in Taichi, with its default layouts. A step is one kernel, so Python launches only once.

Kernels have no return annotation, because Taichi 1.7 fails on `-> None`.
"""

from typing import Any

import taichi as ti

Field: Any = ti.template()


@ti.func
def noise(index: ti.i32) -> ti.f32:
    key = ti.u32(index)
    key = (key ^ (key >> 16)) * ti.u32(0x7FEB352D)
    key = (key ^ (key >> 15)) * ti.u32(0x846CA68B)
    return ti.f32((key ^ (key >> 16)) >> 8) / 16777216
