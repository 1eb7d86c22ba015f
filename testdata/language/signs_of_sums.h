// A parallel sum gives the zero that a serial one does: -0 stays only if each term is -0.
#pragma once

#include "hidden.h"

namespace signs {
using namespace tic;

constexpr int count = 24'000;

enum Terms { cancelling, plain_zeros, negative_zeros, none, kinds };

template <class Real>
void add(Real& sum, int kind, int turn) {
  if (kind != none)
    sum += kind == cancelling ? Real(turn % 2 * 2 - 1) : hidden(Real(kind == plain_zeros ? 0.0 : -0.0));
}

template <class Real>
bool is_serial_result(Real sum, int kind) {
  return sum == 0 && (1 / sum < 0) == (kind == negative_zeros || kind == none);
}

template <class Real>
void check_scatter(Field<Real, 1>& sums) {
  sums.fill(hidden(Real(-0.0)));
  for (int i : range(count)) add(sums[i % kinds], i % kinds, i / kinds);
  for (int kind : sums) check(is_serial_result(sums[kind], kind), "kind {}", kind);
}

}  // namespace signs
