// How a chunk gets the use of one of the copies that `privatize_scatters` made. A lock, not a thread number,
// picks the copy, so that any job system can run the chunks.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Returns the number of the first of up to `most` copies that is free, waiting if none is.
ir::Value* claim_copy(ir::Builder& builder, int64_t most);
void release_copy(ir::Builder& builder, ir::Value* copy);

// Whether it adds to such a copy, or to a field of `shares`.
bool is_copy_update(const ir::Instruction& update, const ir::Module& module);
// Also one of a group's local. Only the lanes of one thread can meet in these.
bool is_private_update(const ir::Instruction& update, const ir::Module& module);
// What such an update stores, for a scalar or for neighbouring ones.
ir::Value* updated_privately(ir::Builder& builder, const ir::Instruction& update, ir::Value* old,
                             ir::Value* amount);

}  // namespace tic::passes
