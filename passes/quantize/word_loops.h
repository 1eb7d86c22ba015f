// Loops whose iterations each own a word of several cells.
#pragma once

#include "passes/quantize/words.h"

namespace tic::passes {

// The index of each such loop, with the cells in its word.
using WordIndices = std::map<const ir::Value*, int64_t>;

// Where a parallel loop writes its own cells of a word, has one iteration go through all of them.
WordIndices form_word_loops(ir::Function& kernel, const CodedFields& coded);

}  // namespace tic::passes
