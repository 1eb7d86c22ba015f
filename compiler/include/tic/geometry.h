// Rotations, transforms, and tests between rays, boxes, spheres and triangles. Host code may include it too.
// Kernels also get a hash grid and a BVH.
#pragma once

#include <tic/math.h>

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tic/geometry/closest_points.h>
#include <tic/geometry/overlaps.h>
#include <tic/geometry/rays.h>
#include <tic/geometry/transform.h>

#if defined(__TIC__) || defined(TIC_NATIVE)
#include <tic/geometry/bvh.h>
#include <tic/geometry/hash_grid.h>
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")
