#include "compiler/frontend/bodies/views.h"

#include <numeric>

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

constexpr int64_t max_item_bytes = 1 << 16;

Value* open_view(Body& body, Value* window, Value* skipped, QualType item, int64_t stride) {
  Types& types = body.unit.types;
  item = body.unit.ast.getBaseElementType(item);
  if (!can_be_viewed(body, item))
    body.refuse("'" + types.spelling(item) + "' is too large to be taken as another type, with more than " +
                std::to_string(max_item_bytes) + " bytes; cast a pointer to one of its members");
  ir::ViewedItem viewed{std::max<int64_t>(types.size_of(item), 1), types.scalars_in(item, body.here)};
  std::vector<ir::ViewedItem>& known = body.unit.module.viewed_items;
  auto found = std::ranges::find(known, viewed);
  if (found == known.end()) found = known.insert(found, std::move(viewed));
  return body.b.make(ir::Op::view, ir::ref, {window, skipped}, {found - known.begin(), stride});
}

}  // namespace

bool can_be_viewed(const Body& body, QualType type) {
  return body.unit.types.size_of(body.unit.ast.getBaseElementType(type)) <= max_item_bytes;
}

Value* view_of(Body& body, Value* object, QualType type) {
  ir::Builder& b = body.b;
  int64_t size = std::max<int64_t>(body.unit.types.size_of(type), 1);
  Value* window = Pointer::into(b, object, size, 1, b.word(0)).window;
  return b.make(ir::Op::pointee, ir::ref, {open_view(body, window, b.word(0), type, size), b.word(0)});
}

// It keeps as much of the window as it can, so that the pointer may go back and an end stays an end.
Pointer view_through(Body& body, Pointer whole, QualType type, int64_t stride) {
  int64_t size = std::max<int64_t>(body.unit.types.size_of(type), 1), common = std::gcd(size, stride);
  ir::Int position(body.b, whole.position), skipped(ir::Word(position) % (stride / common));
  ir::Word rest(max(ir::Int(body.b, whole.length) - skipped, 0));
  return {open_view(body, whole.window, skipped, type, stride),
          (position - skipped) / (stride / common) * (size / common),
          rest * (size / common) / (stride / common)};
}

}  // namespace tic::compiler
