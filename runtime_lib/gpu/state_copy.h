// The commands that take a snapshot or restore one.
#pragma once

#include "gpu/storage.h"

namespace tic::rt::gpu {

// Gives their work, in the terms of Stream::submit_soon.
double encode_state_copy(Encoder& encoder, const Storage& storage, std::span<const SavedBuffer> snapshot,
                         Rollback way);

}  // namespace tic::rt::gpu
