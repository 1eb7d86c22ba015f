#include "target.h"

#include <cctype>
#include <cstdlib>
#include <iostream>
#include <numeric>

namespace tic::fuzz {
namespace {

constexpr const char* extremes[] = {"0",  "1",     "2",       "-1",         "33",         "255",
                                    "64", "65536", "1048576", "2147483647", "4294967296", "-2147483648"};
constexpr const char* wide_extremes[] = {"1152921504606846976", "4611686018427387904", "9223372036854775807",
                                         "-9223372036854775808", "18446744073709551615"};

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '%'; }

Texts split(std::string_view text) {
  Texts parts;
  for (const char c : text) {
    if (parts.empty() || !is_in_word(c) || !is_in_word(parts.back().back())) parts.emplace_back();
    parts.back() += c;
  }
  return parts;
}

}  // namespace

const Target& target_named(std::string_view name) {
  for (const Target* target :
       {&manifest_target, &state_target, &ir_target, &call_target, &npy_target, &png_target})
    if (target->name == name) return *target;
  std::cerr << "error: there is no fuzz target '" << name << "'\n";
  std::exit(2);
}

void expect(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

std::string mutate_words(std::string_view text, const Texts& words, Random& random) {
  Texts parts = split(text);
  std::vector<size_t> starts;
  for (size_t i = 0; i < parts.size(); ++i)
    if (is_in_word(parts[i].front())) starts.push_back(i);
  if (starts.empty()) return std::string(text);

  std::string& word = parts[pick(starts, random)];
  const auto first = parts.begin() + static_cast<ptrdiff_t>(pick(starts, random));
  const auto last = first + std::min<ptrdiff_t>(static_cast<int>(1 + random() % 24), parts.end() - first);
  switch (random() % 7) {
    case 0: word = pick(extremes, random); break;
    case 1: word = pick(wide_extremes, random); break;
    case 2: word = *first; break;
    case 3: word.insert(0, std::accumulate(first, last, std::string())); break;
    case 4: parts.erase(first, last); break;
    default: word = pick(words, random);
  }
  return std::accumulate(parts.begin(), parts.end(), std::string());
}

std::string bundle_folder(std::string_view name) {
  return TIC_FUZZ_BUNDLES "/fuzz_" + std::string(name) + ".tic";
}

}  // namespace tic::fuzz
