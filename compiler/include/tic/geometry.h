// Rotations, transforms, and tests between rays, boxes, spheres and triangles. Host code may include it too.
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

#pragma pop_macro("max")
#pragma pop_macro("min")
