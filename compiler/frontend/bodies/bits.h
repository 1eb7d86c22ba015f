// Reads and writes objects as bits, whatever the types of the scalars that hold them.
#pragma once

#include "compiler/frontend/bodies/assignments.h"

namespace tic::compiler {

// Refuses to take so many bytes as another type, if their code would be too long.
void limit_reinterpreted_bytes(const Body& body, int64_t bytes);

// A position in objects of one type that lie side by side.
struct Bits {
  struct Step {
    ir::Value* index;
    int64_t stride, length;  // the stride is in bits
  };

  ir::Values objects;
  clang::QualType stored;
  int64_t first = 0;
  std::vector<Step> steps = {};  // which add to `first` at run time
  int64_t width = 0;             // of a bit-field

  Bits after(int64_t bytes) const { return {objects, stored, first + 8 * bytes, steps, width}; }
};

// Padding reads as zero. Only a bit-field can be `is_signed`.
ir::Value* read_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed = false);
// Gives the value as a bit-field then has it.
ir::Value* write_bits(Body& body, const Bits& bits, ir::Value* value, bool is_signed = false);
// It is atomic if one scalar holds all the bits. The result has no place.
Update update_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed,
                   llvm::function_ref<ir::Value*(ir::Value*)> change);

void read_object(Body& body, const Bits& bits, ir::Value* target, clang::QualType type);
void write_object(Body& body, const Bits& bits, ir::Value* source, clang::QualType type);

void lower_bit_cast(Body& body, ir::Value* target, const clang::BuiltinBitCastExpr& source);

}  // namespace tic::compiler
