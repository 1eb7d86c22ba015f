#include "compiler/frontend/bodies/cleanups.h"

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/bodies/calls.h"

namespace tic::compiler {
using namespace clang;

using ir::Value;

Exits Cleanups::scope(llvm::function_ref<Exits()> lower) {
  size_t depth = variables.size();
  Exits exits = lower();
  run(variables, depth);
  variables.resize(depth);
  return exits;
}

void Cleanups::full_expression(llvm::function_ref<void()> lower) {
  llvm::SaveAndRestore began(expression_region, body.b.region);
  size_t depth = temporaries.size();
  lower();
  run(temporaries, depth);
  temporaries.resize(depth);
}

void Cleanups::add_variable(Value* place, QualType type) {
  if (type.isDestructedType()) variables.push_back({place, type});
}

Value* Cleanups::add_temporary(QualType type, bool outlives_expression,
                               llvm::function_ref<void(Value*)> initialize) {
  ir::Builder& b = body.b;
  Cleanup cleanup{.type = type};
  if (type.isDestructedType() && b.region != expression_region) {
    // Made in a branch but destroyed after it, so it is declared in front of the branch, with a flag.
    ir::Instruction* branch = expression_region->body.back();
    expression_region->body.pop_back();
    b.inside(*expression_region, [&] {
      cleanup = {body.memory.allocate(type, body.here), type, new_flag(b)};
      b.insert(*branch);
    });
    b.store(cleanup.constructed, b.truth(true));
  } else {
    cleanup.place = body.memory.allocate(type, body.here);
  }
  initialize(cleanup.place);
  if (type.isDestructedType()) (outlives_expression ? variables : temporaries).push_back(cleanup);
  return cleanup.place;
}

void Cleanups::run(const std::vector<Cleanup>& stack, size_t depth) {
  ir::Builder& b = body.b;
  for (size_t k = stack.size(); k-- > depth;) {
    const Cleanup& cleanup = stack[k];
    Value* constructed =
        cleanup.constructed != nullptr ? b.load(ir::boolean, cleanup.constructed) : b.truth(true);
    b.when(constructed, [&] { destroy(cleanup.place, cleanup.type); });
  }
}

void Cleanups::destroy(Value* object, QualType type) {
  if (!type.isDestructedType()) return;
  if (type->isRecordType()) return emit_call(body, *type->getAsCXXRecordDecl()->getDestructor(), {object});
  auto [element, count] = body.unit.types.elements(type);
  ir::Int last(body.b, body.b.word(count - 1));
  body.memory.for_each_index(
      type, 0, [&](Value* index) { destroy(body.memory.element(object, type, last - index), element); });
}

void Cleanups::destroy_subobjects(Value* object, QualType type) {
  // Only its owner knows which member of a union lives.
  if (type->isUnionType()) return;
  std::vector<Subobject> parts = body.unit.types.subobjects(type);
  for (const Subobject& part : llvm::reverse(parts))
    if (!part.type->isUnionType() || !part.member->isAnonymousStructOrUnion())
      destroy(body.b.member(object, part.offset), part.type);
}

}  // namespace tic::compiler
