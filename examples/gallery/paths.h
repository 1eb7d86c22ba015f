// Follows paths of light through a scene (Kajiya, "The Rendering Equation", 1986). Russian roulette ends
// them, and glass reflects by Schlick's approximation.
#pragma once

#include "draw.h"

enum Finish { matte, mirror, glass };

// What a ray meets first.
struct Surface {
  bool found;
  vec3 point, outward;
  Finish finish;
  vec3 albedo, glow;
};

constexpr int most_bounces = 64;
constexpr float glass_index = 1.5f, survival = 0.85f;

Field<vec3> sky;
Field<vec3, 2> gathered{pixels, pixels};
Field<int> sample_count;

// The program defines its scene by this.
Surface first_surface(vec3 from, vec3 way);

inline vec3 random_direction() {
  float z = 2 * random<float>() - 1;
  return vec3(sqrt(1 - z * z) * direction(2 * pi * random<float>()), z);
}

inline vec3 scatter(vec3 way, vec3 outward, Finish finish) {
  bool enters = dot(way, outward) < 0;
  vec3 normal = enters ? outward : -outward;
  if (finish == matte) return normalize(normal + 0.9999f * random_direction());  // by Lambert's cosine law
  if (finish == glass) {
    constexpr float head_on = pow((glass_index - 1) / (glass_index + 1), 2);
    vec3 bent = refract(way, normal, enters ? 1 / glass_index : glass_index);  // zero if all is reflected
    float cosine_in_air = -dot(enters ? way : bent, normal);
    if (random<float>() >= mix(head_on, 1.0f, pow(1 - cosine_in_air, 5))) return bent;
  }
  return reflect(way, normal);
}

inline vec3 trace(vec3 from, vec3 way) {
  vec3 light(0), share(1);
  for (int bounce = 0; bounce < most_bounces; ++bounce) {
    Surface surface = first_surface(from, way);
    if (!surface.found) return light + share * sky[];
    light += share * surface.glow;
    share *= surface.albedo;
    float chance = bounce < 3 && share.max() > 0 ? 1 : min(share.max(), survival);
    if (random<float>() >= chance) break;
    share /= chance;
    from = surface.point;
    way = scatter(way, surface.outward, surface.finish);
  }
  return light;
}

inline void start_picture(vec3 sky_light) {
  sky[] = sky_light;
  gathered.fill(vec3(0));
  sample_count[] = 0;
}

// Adds samples to those that the picture has.
[[tic::kernel]] void render(int samples) {
  constexpr vec3 eye(0, 2.2f, 6.5f), ahead = normalize(vec3(0, 0.6f, 0) - eye), right(1, 0, 0);
  sample_count[] += samples;
  for (ivec2 pixel : image) {
    for (int k = 0; k < samples; ++k) {
      vec2 film = 0.62f * (point_of(pixel) + (random<vec2>() - 0.5f) / float(pixels) - 0.5f);
      gathered[pixel] += trace(eye, normalize(ahead + film.x * right + film.y * cross(right, ahead)));
    }
    image[pixel] = expose(gathered[pixel] / float(sample_count[]));
  }
}
