// Reads and writes bit-fields and whole objects as bits, whatever the types of the scalars that hold them.
#pragma once

#include "compiler/frontend/bodies/assignments.h"
#include "passes/support/bit_span.h"

namespace tic::compiler {

// Refuses to take so many bytes as another type, if their code would be too long.
void limit_reinterpreted_bytes(const Body& body, int64_t bytes);

// A position in objects of one type that lie side by side.
struct Bits {
  ir::Values objects;
  clang::QualType stored;
  int64_t first = 0;
  int64_t width = 0;  // of a bit-field

  Bits after(int64_t bytes) const { return {objects, stored, first + 8 * bytes, width}; }
};

// Whether it is an lvalue that names one, and so has no place.
bool is_bit_field(const Body& body, const clang::Expr* expression);
Bits bit_field(Body& body, const clang::Expr* expression);
Bits bit_field_of(Body& body, ir::Value* object, const clang::FieldDecl& member);

// Padding reads as zero. Only a bit-field can be `is_signed`.
ir::Value* read_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed = false);
// Gives the value as a bit-field then has it.
ir::Value* write_bits(Body& body, const Bits& bits, ir::Value* value, bool is_signed = false);
// It is atomic if one scalar holds all the bits. The result has no place.
Update update_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed, const passes::Change& change);

void lower_bit_cast(Body& body, ir::Value* target, const clang::BuiltinBitCastExpr& source);

}  // namespace tic::compiler
