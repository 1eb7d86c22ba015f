// Scalars, vectors, matrices and their functions, for kernels and for C++17 host code alike.
// It includes no standard header, which keeps a kernel's parse short.
#pragma once

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

// A host's -ffast-math would undo the exact arithmetic. For GCC, TIC_ORDERED sees to that.
#if defined(__clang__) && defined(__FAST_MATH__)
#define TIC_RESTORE_HOST_MATH
#pragma float_control(precise, on, push)
#endif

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

#ifdef TIC_RESTORE_HOST_MATH
#pragma float_control(pop)
#undef TIC_RESTORE_HOST_MATH
#endif
#pragma pop_macro("max")
#pragma pop_macro("min")
