// Fields that a layout stores in fewer bits than their type has. docs/bundles.md gives the codes.
#pragma once

#include <cstdint>
#include <vector>

namespace tic::ir {

struct Quantization {
  enum class Kind : uint8_t { natural, integer, fixed, real };

  uint32_t mask() const { return UINT32_MAX >> (32 - bits); }

  Kind kind = Kind::natural;
  int bits = 32;     // of each scalar
  int exponent = 0;  // how many of those are a `real`'s exponent
  float range = 0;   // of a `fixed`
  int group = 0;     // the first of the fields that share its words

  // Set when the fields are packed. Where a word has several cells, they are neighbours on the last axis.
  int cell_words = 1, cells_per_word = 1;
  std::vector<int> positions = {};  // of each scalar's lowest bit in its cell
};

}  // namespace tic::ir
