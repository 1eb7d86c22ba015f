// Built with the host compiler's -ffast-math, which must not undo the header's exact arithmetic.
#include <tic/math.h>

#include <cstdio>

namespace {

int failures = 0;

template <class T>
T hidden(T value) {
  volatile T kept = value;
  return kept;
}

void expect(const char* name, double got, double want, double tolerance) {
  if (tic::abs(got - want) <= tolerance * tic::abs(want)) return;
  std::printf("%s is %.17g, not %.17g\n", name, got, want);
  ++failures;
}

}  // namespace

int main() {
  expect("float sin", tic::sin(hidden(8000.0f)), 0.9978430323623818, 5e-7);
  expect("float sin near a zero", tic::sin(hidden(355.0f)), -3.014435335948845e-05, 5e-7);
  expect("sin near a zero", tic::sin(hidden(355.0)), -3.014435335948845e-05, 1e-15);
  expect("exp", tic::exp(hidden(80.0f)), 5.54062238439351e+34, 3e-7);
  expect("log1p", tic::log1p(hidden(1e-7f)), 9.9999996e-08, 3e-7);
  expect("pow", tic::pow(hidden(1.5f), hidden(200.0f)), 1.6529199107882081e+35, 4e-7);
  expect("mod", tic::mod(hidden(1e8f), hidden(6.2831855f)), 5.443127155303955, 0);
  expect("short mod", tic::mod(hidden(1.0f), hidden(0.1f)), 0.09999998658895493, 0);
  expect("length", tic::length(tic::vec2(hidden(3e-25f), hidden(4e-25f))), 5e-25, 3e-7);
  expect("inverse", tic::inverse(tic::mat3::identity() * hidden(1e20f))(0, 0), 1e-20, 3e-7);
  return failures;
}
