// What the gradient tests share.
#pragma once

#include <tic/lang.h>
using namespace tic;

constexpr int n = 8;
Field<float, 1> x{n};
Field<float> loss;

inline bool near(float a, float b, float tolerance = 1e-4f) { return abs(a - b) <= tolerance * (1 + abs(b)); }

// 0.3, 0.4, ... 1.0
inline float start_of(int i) { return 0.3f + 0.1f * float(i); }

// Checks both modes against `slope(i)`, the derivative of the loss by x[i]. The function may change x, and
// must set all else that it reads.
void expect(auto function, auto slope, float tolerance = 1e-4f) {
  for (int i : x) x[i] = start_of(i);
  ad::grad(loss)[] = 1;
  ad::backward(function);
  for (int i : x) {
    check(near(ad::grad(x)[i], slope(i), tolerance), "gradient {} is {}, not {}", i, ad::grad(x)[i],
          slope(i));
    check(x[i] == start_of(i) && loss[] == 0);
  }
  float sum = 0;
  for (int i : x) {
    ad::tangent(x)[i] = float(i + 1);
    sum += float(i + 1) * slope(i);
  }
  ad::forward(function);
  check(near(ad::tangent(loss)[], sum, tolerance), "the tangent is {}, not {}", ad::tangent(loss)[], sum);
}

// Checks reverse mode against finite differences, and forward mode against reverse mode.
void compare(auto function) {
  for (int i : x) x[i] = start_of(i);
  ad::check_gradient(loss, x, function);
  float sum = 0;
  for (int i : x) {
    ad::tangent(x)[i] = float(i + 1);
    sum += float(i + 1) * ad::grad(x)[i];
  }
  ad::forward(function);
  check(sum != 0 && near(ad::tangent(loss)[], sum, 1e-3f), "the tangent is {}, not {}", ad::tangent(loss)[],
        sum);
}
