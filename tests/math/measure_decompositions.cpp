// Prints the decompositions' table of docs/math.md, from far more samples than the tests draw.
#include <cstdio>
#include <cstdlib>

#include "accuracy.h"
#include "matrix_samples.h"

namespace {

using namespace accuracy;

template <class T, int N>
void print_decompositions(const char* type, long rounds) {
  Sampler<T> sampler;
  tic::dvec3 worst;
  for (long round = 0; round <= rounds; ++round)
    for (auto m : round == 0 ? ternary_matrices<T, N>(1) : hard_matrices<T, N>(sampler))
      worst = max(worst, tic::dvec3(svd_error(m), polar_error(m), sym_eig_error(m)));
  std::printf("%s | %.1f | %.1f | %.1f\n", type, worst.x, worst.y, worst.z);
}

}  // namespace

int main(int argc, char** argv) {
  const long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 20'000;
  std::puts("epsilons | svd | polar | sym_eig");
  print_decompositions<float, 2>("mat2", rounds);
  print_decompositions<float, 3>("mat3", rounds);
  print_decompositions<double, 2>("dmat2", rounds);
  print_decompositions<double, 3>("dmat3", rounds);
}
