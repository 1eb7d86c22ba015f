// The tic kernel language: include this from a .tk file. Host code includes <tic/math.h> alone.
#pragma once

#ifdef TIC_NATIVE
#include <tic/native.h>
#else
#include <tic/math.h>

#include <tic/lang/atomics.h>
#include <tic/lang/fields.h>
#include <tic/lang/gradient_check.h>
#include <tic/lang/gradients.h>
#include <tic/lang/layouts.h>
#include <tic/lang/messages.h>
#include <tic/lang/random.h>
#include <tic/lang/ranges.h>
#include <tic/lang/textures.h>
#endif
