// Measures the elementary functions on devices, and fails if one is worse than the table of docs/math.md
// says.
//
//   tic_math_accuracy ROUNDS DEVICE...
//
// A round is five random arguments. A device is `host` (the header as host code), a CPU variant or a GPU
// target.
#include <array>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <tic/runtime.hpp>

#include "../tree_paths.h"
#include "accuracy.h"

namespace {

using namespace accuracy;
using namespace tic::runtime;
using tic::f16;

constexpr int skipped = 77;

void require(const Status& status) {
  if (!status) throw std::runtime_error(status.message());
}

template <class T>
T unwrap(Result<T> result) {
  require(result);
  return *std::move(result);
}

struct Subject {
  std::string name;
  Instance instance;  // empty for the host
  bool may_flush = false;
};

// The numbers in the function's row, one for each type.
template <size_t Count>
std::array<double, Count> published_bounds(const std::string& name) {
  std::ifstream page(relocated(TIC_MATH_PAGE));
  const std::string start = "| `" + name + "` |";
  for (std::string line; std::getline(page, line);) {
    if (!line.starts_with(start)) continue;
    std::array<double, Count> bounds{};
    std::istringstream row(line.substr(start.size()));
    char bar = 0;
    for (double& bound : bounds) row >> bound >> bar;
    if (row) return bounds;
  }
  throw std::runtime_error("no bounds are published for " + name);
}

template <class T>
struct Arguments {
  std::vector<T> x, y;

  void operator()(T next_x, T next_y) {
    x.push_back(next_x);
    y.push_back(next_y);
  }
};

template <class T>
Arguments<T> arguments_for(const Function<T>& function, long rounds) {
  Arguments<T> arguments;
  for_each_edge(function, arguments);
  for_each_random(function, rounds, arguments);
  return arguments;
}

// Every value; with two arguments, every value in each place beside a random one, and all pairs of edges.
Arguments<f16> arguments_for(const Function<f16>& function, long /*rounds*/) {
  Arguments<f16> arguments;
  Sampler<float> sampler;
  for (int bits = 0; bits <= UINT16_MAX; ++bits) {
    const auto value = tic::bit_cast<f16>(uint16_t(bits));
    arguments(value, tic::bit_cast<f16>(uint16_t(tic::bit_cast<uint32_t>(sampler.any_bits()))));
    if (function.is_binary()) arguments(f16(sampler.within(function.usual_x)), value);
  }
  std::vector<float> edges = edge_values<float>();
  edges.insert(edges.end(), {0x1p-24f, -0x1p-24f, 0x1p-14f, -0x1p-14f, 65504, -65504});
  if (function.is_binary())
    for (float x : edges)
      for (float y : edges) arguments(f16(x), f16(y));
  return arguments;
}

// Vulkan and OpenGL let a device take a subnormal argument or result for zero. An f16 is never at risk,
// being a normal float.
template <class T>
double ulps_if_flushed(const Function<T>& function, T ours, T x, T y) {
  double least = std::numeric_limits<double>::infinity();
  if constexpr (sizeof(T) > 2) {
    auto flush = [](auto value) {
      return std::abs(value) < std::numeric_limits<T>::min() ? value * 0 : value;
    };
    for (T seen_x : {x, flush(x)}) {
      for (T seen_y : {y, flush(y)}) {
        const Exact exact = function.exact(seen_x, seen_y);
        least = std::min({least, ulps(ours, exact), ulps(ours, flush(exact))});
      }
    }
  }
  return least;
}

class Survey {
 public:
  Survey(long rounds, const Bundle& bundle, std::vector<Subject>& subjects)
      : rounds(rounds), bundle(bundle), subjects(subjects) {}

  // Prints the worst error, and returns whether it is within the bound.
  template <class T>
  bool measure(const Function<T>& function, const std::string& type, double bound) {
    const Arguments<T> arguments = arguments_for(function, rounds);
    const auto& [x, y] = arguments;
    std::vector<Exact> exact(x.size());
    std::ranges::transform(x, y, exact.begin(), function.exact);
    double worst_of_all = 0;
    for (Subject& subject : subjects) {
      const std::vector<T> ours = evaluate(subject, function, type, arguments);
      double worst = 0;
      size_t at = 0;
      for (size_t i = 0; i < x.size(); ++i) {
        double error = error_of(function, x[i], ours[i], exact[i]);
        if (error > worst && subject.may_flush)
          error = std::min(error, ulps_if_flushed(function, ours[i], x[i], y[i]));
        if (error > worst) std::tie(worst, at) = std::pair(error, i);
      }
      if (worst > bound)
        std::fprintf(stderr, "FAILED on %s: %s %s(%a, %a) is %a, not %La: %g ulp, where %g is published\n",
                     subject.name.c_str(), type.c_str(), function.name, double(x[at]), double(y[at]),
                     double(ours[at]), exact[at], worst, bound);
      worst_of_all = std::max(worst_of_all, worst);
    }
    std::printf(" %.4f |", worst_of_all);
    return worst_of_all <= bound;
  }

 private:
  template <class T>
  std::vector<T> evaluate(Subject& subject, const Function<T>& function, const std::string& type,
                          const Arguments<T>& arguments) {
    std::vector<T> results(arguments.x.size());
    if (!subject.instance) {
      std::ranges::transform(arguments.x, arguments.y, results.begin(), function.ours);
      return results;
    }
    auto pass = [](auto& values) {
      TicArgument argument = array(values);
      if (sizeof(T) == 2) argument.scalar = TIC_F16;
      return argument;
    };
    const TicKernel* kernel = unwrap(bundle.find_kernel(function.name + ("_" + type)));
    require(subject.instance.launch(kernel, pass(arguments.x), pass(arguments.y), pass(results)));
    require(subject.instance.wait());
    return results;
  }

  long rounds;
  const Bundle& bundle;
  std::vector<Subject>& subjects;
};

int run(long rounds, const std::vector<std::string>& names) {
  const Bundle bundle = unwrap(Bundle::load(relocated(TIC_ELEMENTARY_BUNDLE)));
  std::vector<Device> devices;
  std::vector<Subject> subjects;
  for (const std::string& name : names) {
    Subject& subject = subjects.emplace_back(Subject{name, {}, name == "vulkan" || name == "opengl"});
    if (name == "host") continue;
    const bool is_gpu = subject.may_flush || name == "cuda";
    if (!is_gpu && std::ranges::count(cpu_variants(), name) == 0) {
      std::printf("skipped: this processor cannot run '%s'\n", name.c_str());
      return skipped;
    }
    const TicDeviceDesc desc{.target = is_gpu ? name.c_str() : "cpu",
                             .cpu_variant = is_gpu ? nullptr : name.c_str()};
    subject.instance = unwrap(Instance::create(devices.emplace_back(unwrap(Device::create(desc))), bundle));
  }
  Survey survey(rounds, bundle, subjects);
  bool holds = true;
  std::puts("| Function | f16 | float | double |");
  for (size_t i = 0; i < functions<float>().size(); ++i) {
    const char* name = functions<float>()[i].name;
    const auto [half, narrow, wide] = published_bounds<3>(name);
    std::printf("| `%s` |", name);
    holds &= survey.measure(functions<f16>()[i], "f16", half);
    holds &= survey.measure(functions<float>()[i], "float", narrow);
    holds &= survey.measure(functions<double>()[i], "double", wide);
    std::puts("");
  }
  for (size_t i = 0; i < c_functions<float>().size(); ++i) {
    const char* name = c_functions<float>()[i].name;
    const auto [narrow, wide] = published_bounds<2>(name);
    std::printf("| `%s` | |", name);
    holds &= survey.measure(c_functions<float>()[i], "float", narrow);
    holds &= survey.measure(c_functions<double>()[i], "double", wide);
    std::puts("");
  }
  return holds ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: tic_math_accuracy ROUNDS DEVICE...");
  return run(std::stol(argv[1]), {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
