// Passes by compiling. As engine_use.cpp, for the headers that bring names of their own.
#include <math.h>

#include <iterator>

#define min(a, b) not a function
#define max(a, b) not a function
#define near
#define far
#include <tic/geometry.h>
#include <tic/noise.h>
#include <tic/shader.h>
#undef min
#undef max

using namespace tic;

static_assert(intersect(Ray{{0, 0, 2}, {0, 0, -1}}, Triangle{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}).t == 2);
static_assert(dquat::from_matrix(dmat3::identity()) == dquat() && sizeof(Transform) == 32);
static_assert(curl_noise(vec3(0.3f)).any() && gradient_noise(2.0f) == 0);
static_assert(lerp(vec2(0), vec2(4), 0.25f) == vec2(1) && distance(1, 4u) == 3 && uint(findMSB(8)) == 3);
static_assert(saturate(NAN) == 0 && packUnorm4x8(vec4(NAN)) == 0 && unpackUnorm2x16(~0u) == vec2(1));
static_assert(mix(vec2(1), vec2(2), bvec2(false, true)) == vec2(1, 2) && any(0.5f) && !all(0));
static_assert(mul(vec2(1, 2), vec2(3, 4)) == 11 && mul(2, vec2(1)) == mul(vec2(1), 2) &&
              atan(0.0f, 1.0f) == 0);
static_assert(bitfieldInsert(1u, 1, 2, 3) == 5 && dquat(quat() += quat()) / 2 == dquat());
