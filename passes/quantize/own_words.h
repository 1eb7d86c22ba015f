// A parallel loop whose iterations write their own cells, of which a word has several.
#pragma once

#include "ir/arithmetic.h"
#include "passes/analysis/place.h"
#include "passes/quantize/words.h"

namespace tic::passes {

// The user's field, if this is an access of a quantised one.
const ir::Field* coded_field(const ir::Instruction& access, const CodedFields& coded,
                             const ir::Module& module);

// The loop's last index plus `shift` counts the cells of a row of words.
struct Strip {
  int64_t cell_bits() const { return 32 / cells; }
  int64_t lowest_bits() const { return UINT32_MAX / ((int64_t{1} << cell_bits()) - 1); }

  int64_t cells, shift;
};

// From the cells that the loop writes, or, with `ir::reads`, from those that it reads.
std::optional<Strip> strip_for(const ir::Instruction& loop, const CodedFields& coded,
                               const ir::Module& module, unsigned use = ir::writes);

// A field of words in which each iteration writes one cell, which is in bounds and where the strip has it.
struct OwnWords {
  // `indices` are the loop's, with the word's for the last.
  ir::Value* place(ir::Builder& builder, ir::Values indices) const;

  int words;
  std::vector<int64_t> offsets;                  // from the loop's indices, on all axes but the last
  std::vector<const ir::Instruction*> accesses;  // of that cell; all others are surely of other cells
};

std::vector<OwnWords> own_words(const ir::Instruction& loop, Strip strip, const CodedFields& coded,
                                ir::Function& kernel);

// What an iteration over words needs to know.
struct WordOfRow {
  ir::Word covered_bits(Strip strip) const;

  ir::Values indices;       // the last is the word's
  ir::Int first_index;      // of its cell 0, as the original loop counts
  ir::Int first_cell, end;  // of those that the original loop covers
};

// Builds a loop with an iteration for each word that has any of `loop`'s.
void for_each_word(ir::Builder& builder, const ir::Instruction& loop, Strip strip,
                   const std::function<void(const WordOfRow&)>& body);
// Stores the bits of the cells that the loop covers, and keeps the others.
void store_cells(ir::Builder& builder, const OwnWords& own, const WordOfRow& word, Strip strip,
                 ir::Value* bits);

}  // namespace tic::passes
