// Turns the values that Clang has computed into IR: scalars, and tables for whole objects.
#pragma once

#include <deque>

#include "compiler/frontend/clang/ast.h"
#include "ir/builder.h"

namespace tic::compiler {

class Unit;
struct Pointer;

const clang::APValue& array_element(const clang::APValue& array, int64_t index);
// Of an integer or a float.
uint64_t bits_of(const clang::APValue& number);

class Constants {
 public:
  // A scalar, a reference, a field or a texture in an object.
  struct Leaf {
    const clang::APValue& value;
    clang::QualType type;
    int64_t offset = 0;
    std::string name;
    const clang::FieldDecl* bit_field = nullptr;  // then the offset is that of its class
  };

  explicit Constants(Unit& unit) : unit(unit) {}

  // Refuses a variable whose initialiser is not a constant expression.
  const clang::APValue& value_of(const clang::VarDecl& variable, clang::SourceLocation use);
  void for_each_leaf(const Leaf& object, llvm::function_ref<void(const Leaf&)> visit);

  ir::Value* scalar(ir::Builder& builder, const clang::APValue& value, clang::QualType type,
                    clang::SourceLocation use);
  Pointer pointer(ir::Builder& builder, const clang::APValue& value, clang::SourceLocation use);
  // A table is found again by its value's address, so this takes a value that the syntax tree owns.
  ir::Value* address_of(ir::Builder& builder, const clang::APValue& value, clang::QualType type,
                        clang::SourceLocation use);
  ir::Value* address_of_computed(ir::Builder& builder, clang::APValue value, clang::QualType type,
                                 clang::SourceLocation use);
  ir::Value* address_of(ir::Builder& builder, const clang::StringLiteral& text);

 private:
  // The whole object that a reference or a pointer leads into.
  ir::Value* base_of(ir::Builder& builder, const clang::APValue& value, clang::SourceLocation use);

  Unit& unit;
  std::deque<clang::APValue> computed;
  std::map<const clang::APValue*, int> table_ids;
  std::vector<const clang::APValue*> open;  // those being turned into IR
};

}  // namespace tic::compiler
