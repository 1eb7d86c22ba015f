#include "cli/data/stream.h"

#include <algorithm>

namespace tic::cli {

void Stream::for_each_piece(const std::function<void(const Piece&)>& take) const {
  rt::Box all{shape.size()};
  std::ranges::copy(shape, all.extents.begin());
  Piece piece;
  rt::for_each_slab(all, element.size, [&](const rt::Box& slab) {
    piece.box = slab;
    piece.bytes.resize(slab.count() * element.size);
    read(piece);
    take(piece);
    piece.position += slab.count();
  });
}

Stream stream_of(std::shared_ptr<const Tensor> tensor, const Type& element) {
  Stream stream{element, tensor->shape};
  stream.read = [tensor = std::move(tensor), size = element.size](Piece& piece) {
    std::copy_n(tensor->bytes.data() + piece.position * size, piece.bytes.size(), piece.bytes.begin());
  };
  return stream;
}

}  // namespace tic::cli
