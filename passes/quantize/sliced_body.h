// A loop's body as gates on whole words.
#pragma once

#include "passes/quantize/own_words.h"

namespace tic::passes {

// From the cells that the loop writes, or else from those that it reads.
std::optional<Strip> strip_to_slice(const ir::Instruction& loop, const CodedFields& coded,
                                    const ir::Module& module);

struct SlicedLoop {
  const ir::Region* stand_in;  // which is in no code
  ir::Location obstacle;       // if that is null
};

// All that differs along a row must follow from the index and from codes at fixed distances. The loop may
// write its own cells, and count or set flags in other places.
SlicedLoop build_sliced_loop(ir::Function& kernel, const ir::Instruction& loop, const CodedFields& coded);

}  // namespace tic::passes
