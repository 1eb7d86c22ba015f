#include "compiler/frontend/bodies/bit_casts.h"

#include "compiler/frontend/bodies/places.h"
#include "passes/gradients/marks.h"

namespace tic::compiler {
using namespace clang;

using ir::Value;

// Builds each scalar of the result from the bits of the scalars that it overlaps.
void reinterpret(Body& body, Value* target, const BuiltinBitCastExpr& source) {
  Unit& unit = body.unit;
  ir::Builder& b = body.b;
  constexpr int64_t max_bytes = 4096;
  if (unit.types.size_of(source.getType()) > max_bytes)
    body.refuse("a bit_cast can convert at most " + std::to_string(max_bytes) +
                " bytes; convert the parts in a loop");
  Value* from = place(body, source.getSubExpr());
  for (QualType type : {source.getSubExpr()->getType(), source.getType()})
    unit.types.describe(type, body.here, "each side of a bit_cast");
  // The library's own work on bits comes with rules for its derivatives.
  bool is_watched = unit.uses_gradients && (b.location || body.owner.getNameAsString() == "bit_cast");
  auto pieces = unit.types.scalars_in(source.getSubExpr()->getType(), body.here);
  for (auto [offset, type] : unit.types.scalars_in(source.getType(), body.here)) {
    ir::Type integer = ir::integer_of_bytes(type.bytes());
    ir::Word bits(b, b.constant(integer, 0));
    for (auto [piece_offset, piece_type] : pieces) {
      if (piece_offset >= offset + type.bytes() || offset >= piece_offset + piece_type.bytes()) continue;
      Value* piece = b.load(piece_type, b.member(from, piece_offset));
      if (is_watched && piece_type.is_float()) piece = passes::add_mark(b, piece, passes::Mark::bits);
      ir::Word part(b, b.as_integer(piece));
      if (piece_offset < offset) part = part >> 8 * (offset - piece_offset);
      bits = bits | part.resized(integer) << 8 * std::max<int64_t>(piece_offset - offset, 0);
    }
    b.store(b.member(target, offset), type.is_bool() ? (bits != 0).value() : b.bitcast(bits, type));
  }
}

}  // namespace tic::compiler
