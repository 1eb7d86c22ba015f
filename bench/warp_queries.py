"""The queries of algorithms/queries.tk on Warp's CPU device."""

import time
from collections.abc import Callable
from typing import Any

import warp as wp

Results = tuple[dict[str, float], dict[str, Any]]
wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False})


@wp.kernel
def query_grid(grid: wp.uint64, points: wp.array[wp.vec3], neighbours: wp.array[int]) -> None:
    i = wp.hash_grid_point_id(grid, wp.tid())
    center = points[i]
    count = int(0)  # noqa: UP018, RUF046 - Warp takes a plain literal for a constant
    for j in wp.hash_grid_query(grid, center, 1.0):
        if wp.length_sq(points[j] - center) <= 1.0:
            count += 1
    neighbours[i] = count


@wp.kernel
def cast_rays(
    mesh: wp.uint64, origins: wp.array[wp.vec3], directions: wp.array[wp.vec3], depths: wp.array[float]
) -> None:
    i = wp.tid()
    hit = wp.mesh_query_ray(mesh, origins[i], directions[i], 1.0e30)
    depths[i] = wp.where(hit.result, hit.t, -1.0)


@wp.kernel
def find_closest(mesh: wp.uint64, origins: wp.array[wp.vec3], distances: wp.array[float]) -> None:
    i = wp.tid()
    found = wp.mesh_query_point_no_sign(mesh, origins[i], 1.0e18)
    distances[i] = wp.length(wp.mesh_eval_position(mesh, found.face, found.u, found.v) - origins[i])


def run_queries(data: dict[str, Any], closest_count: int, rounds: int) -> Results:
    """Gives each kernel's least time in milliseconds, and the fields that they fill."""
    wp.set_device("cpu")
    wp.load_module(__name__)
    times: dict[str, float] = {}

    def measure(name: str, work: Callable[[], Any]) -> Any:
        for _ in range(rounds):
            began = time.perf_counter()
            result = work()
            times[name] = min(times.get(name, 1e300), 1000 * (time.perf_counter() - began))
        return result

    points, vertices, origins, directions = (
        wp.array(data[name], dtype=wp.vec3) for name in ("points", "vertices", "origins", "directions")
    )
    corners = wp.array(data["corners"].ravel(), dtype=int)
    neighbours, depths = wp.zeros(len(points), dtype=int), wp.zeros(len(origins), dtype=float)
    distances = wp.zeros(closest_count, dtype=float)
    side = int(data["points"].max()) + 3
    grid = wp.HashGrid(side, side, side)
    measure("build_grid", lambda: grid.build(points, 1.0))
    measure("query_grid", lambda: wp.launch(query_grid, len(points), [grid.id, points, neighbours]))
    mesh = measure("build_mesh", lambda: wp.Mesh(vertices, corners))
    measure("refit_mesh", mesh.refit)
    measure("cast_rays", lambda: wp.launch(cast_rays, len(origins), [mesh.id, origins, directions, depths]))
    measure("find_closest", lambda: wp.launch(find_closest, closest_count, [mesh.id, origins, distances]))
    return times, {"neighbours": neighbours.numpy(), "depths": depths.numpy(), "distances": distances.numpy()}
