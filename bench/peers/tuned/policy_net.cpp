// Agents in lanes. Each layer is a small matrix product, blocked as three vectors of agents by several neurons.
#include "lanes.h"

constexpr int n = 9600, inputs = 24, hidden = 64, outputs = 8, wide = 3, tall = lanes / 2, batch = wide * lanes;
using Row = floats[wide];
static floats* observation = allocate<floats>(n / lanes * inputs);

template <int In, int Out>
struct Layer {
  float weight[In][Out], bias[Out];

  void randomise(int seed) {
    for (int o = 0; o < Out; ++o) {
      for (int i = 0; i < In; ++i) weight[i][o] = 0.6f * (noise(seed + o * hidden + i) - 0.5f);
      bias[o] = 0.2f * (noise(seed - 1 - o) - 0.5f);
    }
  }

  [[gnu::noinline]] void apply(const Row* __restrict in, Row* __restrict out, auto activate) const {
    for (int o = 0; o < Out; o += tall) {
      Row sum[tall];
      UNROLL for (int r = 0; r < tall; ++r)
        UNROLL for (int c = 0; c < wide; ++c) sum[r][c] = splat(bias[o + r]);
#pragma GCC unroll 1
      for (int i = 0; i < In; ++i)
        UNROLL for (int r = 0; r < tall; ++r)
          UNROLL for (int c = 0; c < wide; ++c) sum[r][c] += weight[i][o + r] * in[i][c];
      UNROLL for (int r = 0; r < tall; ++r)
        UNROLL for (int c = 0; c < wide; ++c) out[o + r][c] = activate(sum[r][c]);
    }
  }
};
static Layer<inputs, hidden> layer1;
static Layer<hidden, hidden> layer2;
static Layer<hidden, outputs> layer3;

static float& observed(int a, int i) { return ((float*)observation)[(a / batch * inputs + i) * batch + a % batch]; }

void init() {
  for (int i = 0; i < n * inputs; ++i) observed(i / inputs, i % inputs) = 2 * noise(i) - 1;
  layer1.randomise(1000000), layer2.randomise(2000000), layer3.randomise(3000000);
}

void step() {
  auto relu = [](floats x) { return vmax(x, floats{}); };
  auto squash = [](floats x) { return 1 - 2 / (vexp2(vmin(vmax(2.88539008f * x, splat(-60.0f)), splat(60.0f))) + 1); };
#pragma omp parallel for
  for (int b = 0; b < n / batch; ++b) {
    Row first[hidden], second[hidden], *seen = (Row*)observation + b * inputs;
    layer1.apply(seen, first, relu);
    layer2.apply(first, second, relu);
    layer3.apply(second, seen, squash);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * outputs; ++i) sum += observed(i / outputs, i % outputs) * (noise(~i) - 0.5f);
  return sum;
}
