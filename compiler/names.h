// Turns the user's names and text into identifiers and literals of C and C++.
#pragma once

#include <set>
#include <string>

namespace tic::compiler {

// Hands out identifiers that differ from each other, from keywords and from common macros.
class Scope {
 public:
  explicit Scope(std::set<std::string> taken = {}) : taken(std::move(taken)) {}

  // `fluid::levels[2]` gives fluid_levels_2, and `scale<-2>` scale_minus_2, with underscores added until it
  // is free. The names that `suffixes` make of it are taken too.
  std::string claim(std::string_view wanted, const std::set<std::string>& suffixes = {});
  bool has(const std::string& name) const { return taken.contains(name); }

 private:
  std::set<std::string> taken;
};

// The namespace in C++, and the prefix in C and of symbols. It has only ASCII.
std::string bundle_identifier(std::string_view name);

std::string string_literal(std::string_view text);

}  // namespace tic::compiler
