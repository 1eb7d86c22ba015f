// What scripts/fuzz tries: each target hands bytes to one of the project's parsers.
#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace tic::fuzz {

using Random = std::minstd_rand;
using Texts = std::vector<std::string>;

struct Target {
  std::string_view name;
  // Inputs that the parser accepts.
  Texts (*seeds)();
  // False if the parser refuses the input as it should. Any exception is a fault.
  bool (*accepts)(std::string_view input);
  // A change that keeps the input's outer form, as few of libFuzzer's own do. May be null.
  std::string (*mutate)(std::string_view input, Random& random);
};

extern const Target manifest_target, state_target, ir_target, call_target, npy_target, png_target;

const Target& target_named(std::string_view name);

// Ends the process, which is how libFuzzer learns of a fault.
void expect(bool holds, const char* promise);

template <class List>
const auto& pick(const List& list, Random& random) {
  return list[random() % std::size(list)];
}

// Replaces a word with another of the text, one of `words` or an extreme number, or drops or copies a run
// of words.
std::string mutate_words(std::string_view text, const Texts& words, Random& random);

// The folder of a bundle that CMakeLists.txt builds.
std::string bundle_folder(std::string_view name);

}  // namespace tic::fuzz
