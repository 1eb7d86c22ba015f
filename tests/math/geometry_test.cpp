#include <tic/geometry.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

using namespace tic;

namespace {

constexpr int cases = 2000;
constexpr float pi = 3.14159265f;

struct Draws {
  float number() { return std::uniform_real_distribution<float>(-1, 1)(engine); }
  vec3 point() { return {number(), number(), number()}; }
  vec3 direction() { return normalize(point()); }
  quat rotation() { return normalize(quat{number(), number(), number(), number()}); }
  Triangle triangle() { return {point(), point(), point()}; }
  Box box() { return merge(merge(Box(), point()), point()); }

  std::mt19937 engine{Catch::rngSeed()};
};

bool is_near(vec3 a, vec3 b, float tolerance = 1e-5f) { return length(a - b) <= tolerance; }

// Visits a fine grid of the triangle's points.
void for_each_point(Triangle triangle, auto visit) {
  constexpr int steps = 24;
  for (int i = 0; i <= steps; ++i)
    for (int j = 0; i + j <= steps; ++j) visit(triangle.at(vec3(i, j, steps - i - j) / steps));
}

}  // namespace

TEST_CASE("a quaternion turns as its matrix does, and can be had back from each form") {
  CHECK(is_near(quat::from_axis_angle({0, 0, 1}, pi / 2) * vec3(1, 0, 0), {0, 1, 0}));
  Draws draw;
  for (int k = 0; k < cases; ++k) {
    // Half turns and tiny ones are the hard cases.
    const quat a =
        k % 3 == 0 ? draw.rotation() : quat::from_axis_angle(draw.direction(), k % 3 == 1 ? pi : 1e-5f * k);
    const quat b = draw.rotation();
    const vec3 v = draw.point();
    REQUIRE(is_near(a * b * v, a.matrix() * (b.matrix() * v)));
    REQUIRE(is_near(quat::from_matrix(a.matrix()) * v, a * v));
    REQUIRE(is_near(quat::from_rotation_vector(a.rotation_vector()) * v, a * v));
    REQUIRE(is_near(inverse(a) * (a * v), v));
  }
  CHECK(normalize(quat{0, 0, 0, 0}) == quat::identity());
}

TEST_CASE("the turn between two directions is right when they are alike or opposite") {
  Draws draw;
  for (int k = 0; k < cases; ++k) {
    const vec3 from = k % 7 == 0 ? vec3::unit(k % 3) : draw.direction();
    const vec3 to =
        normalize(from * (k % 2 == 0 ? 1 : -1) + draw.point() * std::pow(10.0f, float(-(k % 11))));
    REQUIRE(is_near(quat::between(from, to) * from, to));
    REQUIRE(is_near(quat::between(from, -from) * from, -from));
  }
}

TEST_CASE("slerp goes the short way at a steady rate") {
  Draws draw;
  for (int k = 0; k < cases; ++k) {
    const vec3 axis = draw.direction(), v = draw.point();
    const float angle = k == 0 ? 0 : 3 * draw.number(), weight = draw.number();
    const quat start = draw.rotation(), end = start * quat::from_axis_angle(axis, angle);
    REQUIRE(is_near(nlerp(start, -end, 0.5f) * v, slerp(start, end, 0.5f) * v));
    REQUIRE(is_near(slerp(start, k % 2 == 0 ? end : -end, weight) * v,
                    start * quat::from_axis_angle(axis, angle * weight) * v));
  }
}

TEST_CASE("transforms compose and invert as their matrices do") {
  Draws draw;
  for (int k = 0; k < cases; ++k) {
    const Transform a{draw.point(), draw.rotation(), 1.5f}, b{draw.point(), draw.rotation(), -0.7f};
    const Box box = draw.box();
    const vec3 p = mix(box.low, box.high, 0.5f + 0.49f * sign(draw.point()));
    REQUIRE(is_near(transform_point(a * b, p), transform_point(a.matrix() * b.matrix(), p)));
    REQUIRE(is_near(transform_point(inverse(a), p), transform_point(inverse(a.matrix()), p)));
    REQUIRE(contains(transform_box(b, box), transform_point(b, p)));
    const Ray ray{p, draw.point()};
    REQUIRE(is_near(transform_ray(a, ray).at(2), transform_point(a, ray.at(2))));
  }
  CHECK(transform_box(Transform(), Box()).is_empty());
}

TEST_CASE("a ray is inside a box or a sphere exactly between where it enters and leaves") {
  Draws draw;
  int inside = 0;
  const auto compare = [&](Ray ray, auto shape) {
    const Crossing crossing = intersect(ray, shape);
    for (int step = -4; step <= 24; ++step) {
      const float t = 0.1f * step + 0.013f;
      if (crossing && min(abs(t - crossing.enter), abs(t - crossing.leave)) < 1e-4f) continue;
      const bool expected = t >= ray.t_min && t <= ray.t_max && contains(shape, ray.at(t));
      REQUIRE((crossing && t > crossing.enter && t < crossing.leave) == expected);
      inside += int(expected);
    }
  };
  for (int k = 0; k < cases; ++k) {
    Ray ray{draw.point(), draw.point(), 0, 2};
    if (k % 2 == 0) ray.direction[k % 3] = k % 4 == 0 ? 0.0f : -0.0f;
    compare(ray, draw.box());
    compare(ray, Sphere{draw.point(), abs(draw.number())});
  }
  CHECK(inside > cases);
  CHECK(intersect(Ray{{0, 0.5f, 0}, {0, 0, 1}}, Sphere{{0, 0, 1e6f}, 0.51f}).found);
  CHECK_FALSE(intersect(Ray{{0, 0.5f, 0}, {0, 0, 1}}, Sphere{{0, 0, 1e6f}, 0.49f}).found);
}

TEST_CASE("a ray hits a triangle where a linear system says") {
  Draws draw;
  int hits = 0;
  for (int k = 0; k < 10 * cases; ++k) {
    const Triangle t = draw.triangle();
    const Ray ray{draw.point(), draw.point()};
    const dmat3 system = dmat3::from_columns(dvec3(t.b - t.a), dvec3(t.c - t.a), -dvec3(ray.direction));
    const vec3 solution(solve(system, dvec3(ray.origin - t.a)));
    const vec4 margins(1 - solution.x - solution.y, solution);
    if (abs(margins).min() < 1e-3f || abs(determinant(system)) < 1e-2) continue;
    const TriangleHit hit = intersect(ray, t);
    REQUIRE(hit.found == (margins > 0).all());
    if (hit) REQUIRE(length(vec4(hit.weights, hit.t) - margins) < 1e-3f);
    hits += int(hit.found);
  }
  CHECK(hits > cases / 4);
}

TEST_CASE("no ray leaves a closed mesh through an edge or a corner, or misses the bounds of what it hits") {
  Draws draw;
  for (int k = 0; k < 5 * cases; ++k) {
    const Transform placed{draw.point() * 100, k % 2 == 0 ? draw.rotation() : quat(), 3};
    const auto corner = [&](int axis, int side) { return transform_point(placed, vec3::unit(axis) * side); };
    const vec3 origin = transform_point(placed, draw.point() * 0.3f);
    const Ray ray{origin, mix(corner(0, 1), corner(1, -1), k % 3 == 0 ? 0 : abs(draw.number())) - origin};
    bool is_stopped = false;
    for (int face = 0; face < 8; ++face) {
      const Triangle t{corner(0, face % 2 * 2 - 1), corner(1, (face & 2) - 1), corner(2, face / 4 * 2 - 1)};
      is_stopped |= intersect(ray, t).found;
      if (intersect(ray, t)) REQUIRE(intersect(ray, bounds(t)).found);
    }
    REQUIRE(is_stopped);
  }
}

TEST_CASE("no point of a triangle is closer than its closest, however thin it is") {
  Draws draw;
  for (int k = 0; k < cases / 4; ++k) {
    Triangle t = draw.triangle();
    if (k % 4 == 1) t.c = mix(t.a, t.b, 2 * draw.number()) + draw.point() * 1e-6f;
    if (k % 4 == 2) t.b = t.a;
    if (k % 8 == 2) t.c = t.a;
    const vec3 point = draw.point(), weights = closest_weights(t, point);
    REQUIRE((weights.min() >= 0 && abs(weights.sum() - 1) < 1e-6f));
    float least = 10;
    for_each_point(t, [&](vec3 each) { least = min(least, length(each - point)); });
    REQUIRE(length(closest_point(t, point) - point) <= least + 1e-5f);
  }
}

TEST_CASE("a box overlaps a triangle if it has one of its points, and not if a larger one has none") {
  Draws draw;
  int apart = 0;
  for (int k = 0; k < cases / 4; ++k) {
    const Triangle t = draw.triangle();
    const Box box = draw.box(), larger{box.low - 0.09f, box.high + 0.09f};
    bool has_point = false, larger_has_point = false;
    for_each_point(t, [&](vec3 each) {
      has_point |= contains(box, each);
      larger_has_point |= contains(larger, each);
    });
    if (has_point || !larger_has_point) REQUIRE(overlaps(box, t) == has_point);
    apart += int(!larger_has_point && overlaps(box, bounds(t)));
  }
  CHECK(apart > 20);
}

TEST_CASE("overlaps with a triangle hold at any scale whose squares fit") {
  for (const float s : {1e-17f, 1e-12f, 1.0f, 1e9f, 1e13f, 1e18f}) {
    const Triangle t{{3.5f * s, 0, 0}, {0, 3.5f * s, 0}, {0, 0, 3.5f * s}};
    CHECK((overlaps(Sphere{vec3(), 2.1f * s}, t) && !overlaps(Sphere{vec3(), 2 * s}, t)));
    CHECK((overlaps(Box{vec3(-s), vec3(1.2f * s)}, t) && !overlaps(Box{vec3(-s), vec3(s)}, t)));
  }
}

TEST_CASE("touching counts; what is empty, has no direction or holds a NaN meets nothing") {
  const Box unit{vec3(0), vec3(1)};
  const Sphere ball{{2, 0, 0}, 1};
  const Triangle flat{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  CHECK((overlaps(unit, ball) && overlaps(ball, flat) && overlaps(ball, Sphere{{4, 0, 0}, 1})));
  CHECK_FALSE((overlaps(unit, Box()) || overlaps(Box(), ball) || overlaps(Box(), flat)));
  const Box crossed{{9, -9, -9}, {8, 9, 9}};
  CHECK((contains(unit, merge(unit, crossed)) && contains(unit, merge(crossed, vec3(1)))));
  const Ray down{{0.25f, 0.25f, 2}, {0, 0, -1}};
  CHECK((intersect(down, flat) && intersect(Ray{{0, 1, 2}, down.direction}, unit)));
  CHECK_FALSE((intersect(down, Box()) || intersect(down, Triangle{flat.a, flat.a, vec3(1, 1, 0)})));
  for (const Ray ray : {Ray{vec3(0.25f), vec3()}, Ray{{NAN, 0.25f, 2}, down.direction},
                        Ray{down.origin, {0, NAN, -1}}, Ray{{0.25f, 0.25f, NAN}, down.direction},
                        Ray{down.origin, down.direction, NAN}, Ray{down.origin, down.direction, 0, NAN}})
    CHECK_FALSE((intersect(ray, unit) || intersect(ray, flat) || intersect(ray, Sphere{vec3(), 1})));
  for (int corner = 0; corner < 3; ++corner) {
    Triangle broken = flat;
    (corner == 0 ? broken.a : corner == 1 ? broken.b : broken.c).z = NAN;
    CHECK_FALSE((intersect(down, broken) || overlaps(unit, broken) || overlaps(Sphere{vec3(), 9}, broken)));
  }
}
