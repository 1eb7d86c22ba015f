// The picture that the gallery's programs draw. It shows the unit square, with y upwards.
#pragma once

#include <tic/lang.h>
using namespace tic;

#ifndef PIXELS
#define PIXELS 320
#endif

constexpr int pixels = PIXELS;
constexpr float pi = 3.14159265f;

Field<vec3, 2> image{pixels, pixels};  // [row, column], from the top left

inline vec2 point_of(ivec2 pixel) { return vec2(pixel[1] + 0.5f, pixels - pixel[0] - 0.5f) / float(pixels); }
inline ivec2 pixel_of(vec2 point) { return ivec2(floor(vec2(1 - point.y, point.x) * float(pixels))); }
inline vec2 point_of_mouse(vec2 mouse) { return vec2(mouse.x, 1 - mouse.y); }
inline vec2 direction(float angle) { return vec2(cos(angle), sin(angle)); }

// Calls visit(pixel, weight) for the pixels of a disc. The weight falls smoothly from 1 to 0 at the rim.
void for_each_pixel_near(vec2 centre, float radius, auto visit) {
  ivec2 first = pixel_of(centre + vec2(-radius, radius)), last = pixel_of(centre + vec2(radius, -radius));
  for (ivec2 pixel : ndrange(max(first, 0), min(last, pixels - 1) + 1)) {
    vec2 offset = (point_of(pixel) - centre) / radius;
    float falloff = 1 - dot(offset, offset);
    if (falloff > 0) visit(pixel, falloff * falloff * falloff);
  }
}

// How much of a pixel a shape covers, if the pixel's centre is this far outside it.
inline float coverage(float distance) { return clamp(0.5f - distance * pixels, 0, 1); }

inline vec3 backdrop(vec2 point) {
  return mix(vec3(0.09f, 0.14f, 0.24f), vec3(0.03f, 0.05f, 0.11f), point.y);
}

// Brings light of any strength into the display's range and gamma.
inline vec3 expose(vec3 light) { return pow(1 - exp(-light), 1 / 2.2f); }
