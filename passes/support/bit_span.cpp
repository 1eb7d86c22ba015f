#include "passes/support/bit_span.h"

#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

uint64_t low_ones(int64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

Value* from_bits(Word bits, Type type) {
  return type.is_bool() ? (bits != 0).value() : bits.builder().bitcast(bits, type);
}

}  // namespace

Value* update_place(Builder& b, Value* place, Type type, bool is_atomic, const Change& change) {
  if (is_atomic) return b.update(type, place, change);
  Value* before = b.load(type, place);
  b.store(place, change(before));
  return before;
}

Word cut_to(Word bits, int64_t width, bool is_signed) {
  int64_t spare = bits->type.bits() - width;
  if (spare <= 0) return bits;
  return is_signed ? Word(Int(bits << spare) >> spare) : bits & low_ones(width);
}

Value* BitSpan::read() const {
  Values held;
  for (const Piece& piece : pieces) held.push_back(b.load(piece.type, piece.place));
  return extracted(held);
}

void BitSpan::write(Value* value, bool is_atomic) const {
  for (const Piece& piece : pieces) {
    if (piece.first >= 0 && piece.first + 8 * piece.type.bytes() <= width)
      b.store(piece.place, is_own_scalar() ? value : from_bits(part_for(piece, value), piece.type));
    else
      update_place(b, piece.place, piece.type, is_atomic,
                   [&](Value* old) { return inserted(piece, old, value); });
  }
}

Value* BitSpan::update(bool is_atomic, const Change& change) const {
  if (pieces.size() == 1) {
    const Piece& piece = pieces[0];
    return extracted({update_place(b, piece.place, piece.type, is_atomic, [&](Value* old) {
      return inserted(piece, old, change(extracted({old})));
    })});
  }
  Value* before = read();
  is_atomic ? write_pieces(change(before)) : write(change(before), false);
  return before;
}

void BitSpan::write_pieces(Value* value) const {
  for (const Piece& piece : pieces)
    b.make(Op::store_piece, piece.type,
           {piece.place, inserted(piece, b.load(piece.type, piece.place), value)});
}

bool BitSpan::is_own_scalar() const {
  return pieces.size() == 1 && pieces[0].first == 0 && pieces[0].type == type && width == 8 * type.bytes();
}

Word BitSpan::bits_of(Value* value) const {
  if (value->type.is_float() && marks_floats) value = add_mark(b, value, Mark::bits);
  return Word(b, b.as_integer(value)).resized(integer_of_bytes(value->type.bytes()));
}

Word BitSpan::part_for(const Piece& piece, Value* value) const {
  return (bits_of(value) >> std::max<int64_t>(piece.first, 0)).resized(integer_of_bytes(piece.type.bytes()))
         << std::max<int64_t>(-piece.first, 0);
}

Value* BitSpan::extracted(const Values& held) const {
  if (is_own_scalar()) return held[0];
  Type integer = integer_of_bytes(type.bytes());
  Word bits(b, b.constant(integer, 0));
  for (size_t k = 0; k < held.size(); ++k) {
    Word part = bits_of(held[k]);
    if (pieces[k].first < 0) part = part >> -pieces[k].first;
    bits = bits | part.resized(integer) << std::max<int64_t>(pieces[k].first, 0);
  }
  return from_bits(cut_to(bits, width, is_signed), type);
}

Value* BitSpan::inserted(const Piece& piece, Value* old, Value* value) const {
  if (is_own_scalar()) return value;
  int64_t low = std::max<int64_t>(-piece.first, 0),
          end = std::min<int64_t>(width - piece.first, 8 * piece.type.bytes());
  uint64_t mask = low_ones(end - low) << low;
  Word kept = bits_of(old) & ~mask;
  return from_bits(kept | (part_for(piece, value) & mask), piece.type);
}

}  // namespace tic::passes
