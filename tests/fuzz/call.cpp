// Plans a --call, or a --set if the input starts with NAME=. No kernel runs.
#include "cli/commands/steps.h"
#include "cli/data/bundle.h"
#include "cli/data/values.h"
#include "target.h"

namespace tic::fuzz {
namespace {

Texts seeds() {
  return {"echo_bool(true)",
          "echo_i8(-0x7f)",
          "echo_u64(18446744073709551615ull)",
          "echo_f16(6.1e-5f)",
          "echo_double(nan)",
          "echo_vec3(tic::vec3(2))",
          "echo_mat2(mat2(1, 2, 3, time))",
          "echo_mat2([[1, 2], [3, 4]])",
          "echo_Particle({1, [2, 3], [4, 5, 6]})",
          "echo_Particle(Particle{.position = vec2(1, .5), .kind = '3'})",
          "pick([[[1, 2], [3, 4]], [[5, 6], [7, 8]]], 0, 1)",
          "invert(zeros(2, 3), zeros(0, 1))",
          "tint([[[0, 0.5, 1, 1]]], 2, [1], blank(2, 1))",
          "grey=[[1, 2, 3], [4, 5, 6]]",
          "points=0",
          "particles={.links = [1, 2, 3]}",
          "canvas=vec4(1, 0, 0, 1)",
          "volume=0.25"};
}

cli::Step step_of(const std::string& text) {
  const size_t end = text.find_first_of("=(");
  if (end == std::string::npos || text[end] != '=') return {.kind = cli::Step::Kind::call, .value = text};
  return {.kind = cli::Step::Kind::set, .name = text.substr(0, end), .value = text.substr(end + 1)};
}

void check_printing(const runtime::Bundle& bundle, cli::Literal call) {
  cli::substitute(call, {});
  const TicKernel& kernel = *cli::value_of(bundle.find_kernel(call.text));
  if (!std::string_view(kernel.name).starts_with("echo_")) return;
  const cli::Type type = cli::to_type(*kernel.result);
  const auto printed = [&](const cli::Literal& literal) {
    return cli::format_value(type, cli::encode_value(literal, type).data());
  };
  const std::string text = printed(call.items.at(0));
  expect(printed(cli::parse_literal(text)) == text, "a printed result can be passed back");
}

bool is_planned(const runtime::Bundle& bundle, const cli::Step& step) {
  try {
    cli::plan_steps(bundle, {step});
  } catch (const cli::Error&) {
    return false;
  } catch (const std::bad_alloc&) {
    // As for zeros(1000000000000).
    return false;
  }
  if (step.kind == cli::Step::Kind::call) check_printing(bundle, cli::parse_literal(step.value));
  return true;
}

bool accepts(std::string_view input) {
  static const runtime::Bundle values = cli::load_bundle(bundle_folder("values"));
  static const runtime::Bundle textures = cli::load_bundle(bundle_folder("textures"));
  // A command's argument ends at a zero byte.
  const cli::Step step = step_of(std::string(input.substr(0, input.find('\0'))));
  return is_planned(values, step) || is_planned(textures, step);
}

std::string mutate(std::string_view input, Random& random) {
  static const Texts words = {"zeros", "blank",  "[]",      "{}",       "[[]]",       "inf",
                              "1e999", "1e-50",  "65520",   "0x1p-24",  "a.npy",      "a.png",
                              "mouse", "key(a)", "echo_u8", "echo_i64", "echo_float", "echo_ivec2",
                              "mask",  "frames", "gain",    "count_of", "accented",   "''"};
  return mutate_words(input, words, random);
}

}  // namespace

const Target call_target{"call", seeds, accepts, mutate};

}  // namespace tic::fuzz
