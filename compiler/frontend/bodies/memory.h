// Allocates, clears and copies objects, one scalar at a time.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

// A null pointer has the length 0. In memory the reference overlaps the two words, but no access of one type
// touches a scalar of another, and promotion takes every reference out.
struct Pointer {
  ir::Value *window, *position, *length;

  static Pointer null(ir::Builder& b) { return {b.constant(ir::ref, 0), b.word(0), b.word(0)}; }
  static Pointer into(ir::Builder& b, ir::Value* start, int64_t stride, int64_t length, ir::Value* position);
  static Pointer load(ir::Builder& b, ir::Value* place);
  void store(ir::Builder& b, ir::Value* place) const;
};

class Memory {
 public:
  // A longer array is handled by a loop.
  static constexpr int64_t max_unlooped = 4;

  Memory(Unit& unit, ir::Builder& builder, Nesting* nesting = nullptr)
      : unit(unit), b(builder), nesting(nesting) {}

  ir::Value* allocate(clang::QualType type, clang::SourceLocation where);
  void zero(ir::Value* place, clang::QualType type);
  void copy(ir::Value* to, ir::Value* from, clang::QualType type);

  ir::Value* element(ir::Value* array, clang::QualType array_type, ir::Value* index);
  // Calls `visit` with each index from `first` on: directly for a short array, in a loop for a long one.
  void for_each_index(clang::QualType array_type, int64_t first, llvm::function_ref<void(ir::Value*)> visit);
  // Whether the type is an array so large that a whole group should initialise it.
  bool is_worth_spreading(clang::QualType type) const;
  // Calls `visit` with each of its innermost elements, in an inner loop of the group.
  void spread_over(ir::Value* array, clang::QualType type,
                   llvm::function_ref<void(ir::Value*, clang::QualType)> visit);
  // Walks several objects of one type in step.
  void for_each_scalar(const ir::Values& places, clang::QualType type,
                       llvm::function_ref<void(const ir::Values&, ir::Type)> visit);

 private:
  Unit& unit;
  ir::Builder& b;
  Nesting* nesting;
};

}  // namespace tic::compiler
