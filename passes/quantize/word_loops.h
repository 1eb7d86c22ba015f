// Loops whose iterations each go through the cells of a word.
#pragma once

#include "passes/quantize/words.h"

namespace tic::passes {

struct WordLoops {
  std::map<const ir::Value*, int64_t> indices;  // of each such loop, with the cells in its word
  // For an access of the cell in hand, where the loop stores whole words: a local with that cell's bits.
  std::map<const ir::Instruction*, ir::Value*> held_cells;
};

// Where a parallel loop writes its own cells of a word, has one iteration go through all of them.
WordLoops form_word_loops(ir::Function& kernel, const CodedFields& coded);

}  // namespace tic::passes
