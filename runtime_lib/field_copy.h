// Copies a field between its layout on a device and a packed row-major array on the host.
#pragma once

#include "cells/draft.h"

namespace tic::rt {

void read_field(const TicField& field, const Placement& placement, Memory& memory, std::byte* packed);
void write_field(const TicField& field, const Placement& placement, Memory& memory, const std::byte* packed);

struct FieldWrite {
  const TicField& field;
  const Placement& placement;
  Memory& memory;
  const std::byte* packed;
};

// Commits the draft and then makes the writes. All that they need is allocated before anything changes.
void commit_together(Draft& draft, std::span<const FieldWrite> writes);

}  // namespace tic::rt
