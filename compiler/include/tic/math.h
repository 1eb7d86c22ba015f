// Scalars, vectors, matrices and their functions, for kernels and for C++17 host code alike.
// It includes no standard header, which keeps a kernel's parse short.
#pragma once

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tic/math/decompositions.h>
#include <tic/math/exponentials.h>
#include <tic/math/geometry.h>
#include <tic/math/hyperbolic.h>
#include <tic/math/integers.h>
#include <tic/math/linear_systems.h>
#include <tic/math/logarithms.h>
#include <tic/math/mat.h>
#include <tic/math/powers.h>
#include <tic/math/remainder.h>
#include <tic/math/scalars.h>
#include <tic/math/shader_functions.h>
#include <tic/math/trigonometry.h>
#include <tic/math/vec.h>

#undef TIC_BINARY_WITH_SLOPES
#undef TIC_UNARY_WITH_SLOPE
#undef TIC_DERIVATIVE
#undef TIC_BINARY_FUNCTION
#undef TIC_UNARY_FUNCTION
#undef TIC_ORDERED
#pragma pop_macro("max")
#pragma pop_macro("min")
