// The names of GLSL and HLSL that <tic/math.h> leaves to its users. Host code may include it too.
#pragma once

#include <tic/math.h>

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tic/shader/bits.h>
#include <tic/shader/functions.h>
#include <tic/shader/packing.h>

#pragma pop_macro("max")
#pragma pop_macro("min")
