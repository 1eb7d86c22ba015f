// Fields that are stored in fewer bits. docs/bundles.md gives their codes.
#pragma once

#include <span>

#include "bundle/arena.h"
#include "bundle/types.h"

namespace tic::rt {

class Json;

struct Code {
  enum class Kind : uint8_t { natural, integer, fixed, real };

  // These two change only the field's own bits of a cell's words. `cell` counts within a word.
  void pack(const std::byte* element, size_t cell, uint32_t* words) const;
  void unpack(const uint32_t* words, size_t cell, std::byte* element) const;
  // Whether packing would do no more than round.
  bool can_hold(const std::byte* element) const;
  // As in the source, such as "fixed<20>".
  std::string spelling() const;

  Kind kind;
  TicScalar scalar;
  uint32_t bits, exponent, range_bits;
  size_t cells_per_word;
  std::span<const uint32_t> positions;  // of each scalar's lowest bit in its cell
  const TicType* words;                 // of one cell
};

constexpr size_t max_cell_words = 1024;

const Code& read_code(const Json& json, const TicType& element, Arena& arena);

}  // namespace tic::rt
