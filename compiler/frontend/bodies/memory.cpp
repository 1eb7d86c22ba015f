#include "compiler/frontend/bodies/memory.h"

#include <llvm/Support/SaveAndRestore.h>

namespace tic::compiler {
using namespace clang;

Pointer Pointer::into(ir::Builder& b, ir::Value* start, int64_t stride, int64_t length, ir::Value* position) {
  return {b.make(ir::Op::window, ir::ref, {start}, {std::max<int64_t>(stride, 1), length}), position,
          b.word(length)};
}

Pointer Pointer::load(ir::Builder& b, ir::Value* place) {
  return {b.load(ir::ref, place), b.load(ir::i32, place), b.load(ir::i32, b.member(place, ir::i32.bytes()))};
}

void Pointer::store(ir::Builder& b, ir::Value* place) const {
  b.store(place, window);
  b.store(place, position);
  b.store(b.member(place, ir::i32.bytes()), length);
}

ir::Value* Memory::allocate(QualType type, SourceLocation where) {
  unit.types.validate(type, where);
  if (unit.types.contents_of(type).fields)
    unit.refuse(where,
                "a Field must be a global, or a member of one; declare it outside the function, or take it "
                "by reference");
  return b.local(unit.types.size_of(type));
}

void Memory::zero(ir::Value* place, QualType type) {
  if (is_worth_spreading(type))
    return spread_over(place, type, [&](ir::Value* element, QualType inner) { zero(element, inner); });
  if (nesting != nullptr && *nesting == Nesting::group && type->isRecordType() &&
      kind_of(type) != LibraryKind::handle) {
    for (const Subobject& part : unit.types.subobjects(type)) zero(b.member(place, part.offset), part.type);
    return;
  }
  for_each_scalar({place}, type,
                  [&](const ir::Values& at, ir::Type scalar) { b.store(at[0], b.constant(scalar, 0)); });
}

void Memory::copy(ir::Value* to, ir::Value* from, QualType type) {
  for_each_scalar({to, from}, type,
                  [&](const ir::Values& at, ir::Type scalar) { b.store(at[0], b.load(scalar, at[1])); });
}

ir::Value* Memory::element(ir::Value* array, QualType array_type, ir::Value* index) {
  auto [type, count] = unit.types.elements(array_type);
  int64_t stride = unit.types.size_of(type);
  bool is_fixed = index->is_constant() && (unit.options.unchecked || std::cmp_less(index->bits, count));
  if (is_fixed || stride == 0) return b.member(array, index->signed_bits() * stride);
  return b.make(ir::Op::index, ir::ref, {array, index}, {stride, count});
}

void Memory::for_each_index(QualType array_type, int64_t first, llvm::function_ref<void(ir::Value*)> visit) {
  int64_t count = unit.types.elements(array_type).second;
  if (count - first > max_unlooped) return b.for_range(b.word(first), b.word(count), visit);
  for (int64_t k = first; k < count; ++k) visit(b.word(k));
}

bool Memory::is_worth_spreading(QualType type) const {
  constexpr int64_t max_serial_bytes = 128;
  return nesting != nullptr && *nesting == Nesting::group && type->isArrayType() &&
         unit.types.size_of(type) > max_serial_bytes;
}

void Memory::spread_over(ir::Value* array, QualType type,
                         llvm::function_ref<void(ir::Value*, QualType)> visit) {
  constexpr size_t max_axes = 8;
  ir::Values extents;
  for (QualType each = type; each->isArrayType() && extents.size() < max_axes;
       each = unit.types.elements(each).first)
    extents.push_back(b.word(unit.types.elements(each).second));
  ir::Region& iteration =
      b.emit(ir::Op::parallel_for, ir::joined(ir::Values(extents.size(), b.word(0)), extents)).body();
  llvm::SaveAndRestore inside(*nesting, Nesting::parallel);
  b.inside(iteration, [&] {
    for (; iteration.arguments.size() < extents.size(); type = unit.types.elements(type).first)
      array = element(array, type, b.function.add_argument(iteration, ir::i32));
    visit(array, type);
  });
}

void Memory::for_each_scalar(const ir::Values& places, QualType type,
                             llvm::function_ref<void(const ir::Values&, ir::Type)> visit) {
  auto descend = [&](QualType inner, llvm::function_ref<ir::Value*(ir::Value*)> step) {
    ir::Values moved;
    for (ir::Value* place : places) moved.push_back(step(place));
    for_each_scalar(moved, inner, visit);
  };
  if (type->isArrayType()) {
    for_each_index(type, 0, [&](ir::Value* index) {
      descend(unit.types.elements(type).first, [&](ir::Value* place) { return element(place, type, index); });
    });
  } else if (type->isRecordType() && kind_of(type) != LibraryKind::handle) {
    for (const Subobject& part : unit.types.subobjects(type))
      descend(part.type, [&](ir::Value* place) { return b.member(place, part.offset); });
  } else {
    visit(places, unit.types.scalar(type, {}));
    if (!is_pointer(type)) return;
    for (int offset : {0, ir::i32.bytes()})
      descend(unit.ast.IntTy, [&](ir::Value* place) { return b.member(place, offset); });
  }
}

}  // namespace tic::compiler
