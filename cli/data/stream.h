// Arrays that are read a piece at a time, so that a large one is never all in memory.
#pragma once

#include <functional>
#include <memory>

#include "cli/data/type.h"
#include "runtime_lib/instance/box.h"

namespace tic::cli {

struct Piece {
  rt::Box box;
  size_t position = 0;  // of its first element, in row-major order
  Bytes bytes;          // its elements, packed
};

struct Stream {
  // In row-major order.
  void for_each_piece(const std::function<void(const Piece&)>& take) const;

  Type element;
  Shape shape;
  // Fills in a piece's bytes, which have their size already.
  std::function<void(Piece&)> read;
};

Stream stream_of(std::shared_ptr<const Tensor> tensor, const Type& element);

}  // namespace tic::cli
