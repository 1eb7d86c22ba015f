#include "field_copy.h"

#include <algorithm>
#include <cstring>

namespace tic::rt {
namespace {

// One digit of one axis. Listed axis by axis, outermost level first, the digits count through the field in
// row-major order, which makes any layout one strided copy.
struct Digit {
  size_t extent;
  size_t byte_stride;
  size_t cell_stride;  // within a plane
  size_t axis;
  size_t weight;  // how far one step moves the index
  bool padded;    // the levels have more cells on this axis than the field
};

bool continues(const Digit& outer, const Digit& inner) {
  return !outer.padded && !inner.padded && outer.byte_stride == inner.byte_stride * inner.extent &&
         outer.cell_stride == inner.cell_stride * inner.extent;
}

// Never empty. Merges neighbours where it can, so that the innermost run is long.
std::vector<Digit> digits_of(const TicField& field, const Placement& placement) {
  std::vector<Digit> digits;
  for (size_t axis = 0; axis < field.rank; ++axis) {
    size_t weight = 1;
    for (const Level& level : placement.levels) weight *= level.extents[axis];
    const bool padded = weight != static_cast<size_t>(field.shape[axis]);
    for (const Level& level : placement.levels) {
      const size_t extent = level.extents[axis], stride = level.strides[axis];
      if (extent == 1) continue;
      weight /= extent;
      const bool counts_cells = placement.planes > 0 && &level == &placement.levels.back();
      Digit digit{extent, counts_cells ? 0 : stride, counts_cells ? stride : 0, axis, weight, padded};
      if (!digits.empty() && continues(digits.back(), digit)) {
        digit.extent *= digits.back().extent;
        digits.pop_back();
      }
      digits.push_back(digit);
    }
  }
  if (digits.empty()) digits.push_back({1, field.type->size, 0, 0, 1, false});
  return digits;
}

struct Strided {
  std::byte* data;
  size_t stride;
};

// A constant size lets the compiler turn each memcpy into a move.
template <size_t Size>
void copy_each(Strided to, Strided from, size_t count, size_t size = Size) {
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(to.data + i * to.stride, from.data + i * from.stride, Size > 0 ? Size : size);
  }
}

void copy_strided(Strided to, Strided from, size_t count, size_t size) {
  if (to.stride == size && from.stride == size) return copy_each<0>(to, from, 1, count * size);
  switch (size) {
    case 1: return copy_each<1>(to, from, count);
    case 2: return copy_each<2>(to, from, count);
    case 4: return copy_each<4>(to, from, count);
    case 8: return copy_each<8>(to, from, count);
    case 12: return copy_each<12>(to, from, count);
    case 16: return copy_each<16>(to, from, count);
    default: return copy_each<0>(to, from, count, size);
  }
}

enum class Direction { to_packed, to_placed };

class FieldCopy {
 public:
  FieldCopy(const TicField& field, const Placement& placement, Direction direction)
      : element_size_(field.type->size), direction_(direction), digits_(digits_of(field, placement)) {
    std::copy(field.shape, field.shape + field.rank, remaining_.begin());
    if (placement.planes == 0) {
      pieces_.push_back({0, 0, element_size_});
      return;
    }
    for (const ScalarSlot& slot : flatten(*field.type)) {
      pieces_.push_back({slot.offset, slot.offset * placement.planes, scalar_size(slot.scalar)});
    }
  }

  bool is_packed() const {
    return digits_.size() == 1 && pieces_.size() == 1 && pieces_[0].size == element_size_ &&
           stride_of(pieces_[0]) == element_size_;
  }

  // Whether the placed form leaves out the padding inside an element.
  bool skips_padding() const {
    size_t copied = 0;
    for (const Piece& piece : pieces_) copied += piece.size;
    return copied < element_size_;
  }

  void run(std::byte* placed, std::byte* packed) {
    packed_ = packed;
    walk(0, placed, 0);
  }

 private:
  // A whole element, or one scalar with a plane of its own.
  struct Piece {
    size_t packed_offset, placed_offset, size;
  };

  size_t stride_of(const Piece& piece) const {
    return digits_.back().byte_stride + digits_.back().cell_stride * piece.size;
  }

  void walk(size_t depth, std::byte* placed, size_t cell) {
    const Digit& digit = digits_[depth];
    const size_t remaining = remaining_[digit.axis];
    const size_t count =
        digit.padded ? std::min(digit.extent, (remaining + digit.weight - 1) / digit.weight) : digit.extent;
    if (depth + 1 == digits_.size()) return copy_run(placed, cell, count);
    for (size_t i = 0; i < count; ++i) {
      if (digit.padded) remaining_[digit.axis] = remaining - i * digit.weight;
      walk(depth + 1, placed + i * digit.byte_stride, cell + i * digit.cell_stride);
    }
    remaining_[digit.axis] = remaining;
  }

  void copy_run(std::byte* placed, size_t cell, size_t count) {
    // Planes are visited block by block, so that the packed side stays in the cache between them.
    const size_t block = pieces_.size() > 1 ? 256 : count;
    for (size_t first = 0; first < count; first += block) {
      const size_t length = std::min(block, count - first);
      for (const Piece& piece : pieces_) {
        const size_t stride = stride_of(piece);
        Strided from{placed + piece.placed_offset + cell * piece.size + first * stride, stride};
        Strided to{packed_ + piece.packed_offset, element_size_};
        if (direction_ == Direction::to_placed) std::swap(to, from);
        copy_strided(to, from, length, piece.size);
      }
      packed_ += length * element_size_;
    }
  }

  size_t element_size_;
  Direction direction_;
  std::vector<Digit> digits_;
  std::vector<Piece> pieces_;
  std::array<size_t, TIC_MAX_RANK> remaining_{};  // on each padded axis, from the current digits to its end
  std::byte* packed_ = nullptr;
};

// `placed` has room for the field's span, unless the copy is packed or the host can address the memory.
void write_through(FieldCopy& copy, const FieldWrite& write, std::byte* placed) {
  const auto& [field, placement, memory, packed] = write;
  if (copy.is_packed()) return memory.write(placement.offset, packed, field.size);
  auto* source = const_cast<std::byte*>(packed);
  if (std::byte* buffer = memory.host_address()) return copy.run(buffer + placement.offset, source);

  // The gaps may hold other fields.
  if (placement.span != field.size || copy.skips_padding())
    memory.read(placement.offset, placed, placement.span);
  copy.run(placed, source);
  memory.write(placement.offset, placed, placement.span);
}

}  // namespace

void read_field(const TicField& field, const Placement& placement, Memory& memory, std::byte* packed) {
  FieldCopy copy(field, placement, Direction::to_packed);
  if (copy.is_packed()) return memory.read(placement.offset, packed, field.size);
  if (copy.skips_padding()) std::memset(packed, 0, field.size);
  if (std::byte* buffer = memory.host_address()) return copy.run(buffer + placement.offset, packed);

  const auto placed = std::make_unique_for_overwrite<std::byte[]>(placement.span);
  memory.read(placement.offset, placed.get(), placement.span);
  copy.run(placed.get(), packed);
}

void write_field(const TicField& field, const Placement& placement, Memory& memory, const std::byte* packed) {
  FieldCopy copy(field, placement, Direction::to_placed);
  std::unique_ptr<std::byte[]> placed;
  if (!copy.is_packed() && !memory.host_address())
    placed = std::make_unique_for_overwrite<std::byte[]>(placement.span);
  write_through(copy, {field, placement, memory, packed}, placed.get());
}

[[gnu::cold]] void commit_together(Draft& draft, std::span<const FieldWrite> writes) {
  std::vector<FieldCopy> copies;
  copies.reserve(writes.size());
  const FieldWrite* largest = nullptr;
  for (const FieldWrite& write : writes) {
    copies.emplace_back(write.field, write.placement, Direction::to_placed);
    if (!largest || write.placement.span > largest->placement.span) largest = &write;
  }
  std::unique_ptr<std::byte[]> placed;
  if (largest && !largest->memory.host_address()) {
    placed = std::make_unique_for_overwrite<std::byte[]>(largest->placement.span);
    // Makes the device grow its staging buffer now.
    largest->memory.read(largest->placement.offset, placed.get(), largest->placement.span);
  }
  draft.commit();
  for (size_t i = 0; i < writes.size(); ++i) write_through(copies[i], writes[i], placed.get());
}

}  // namespace tic::rt
