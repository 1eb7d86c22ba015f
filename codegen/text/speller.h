// Writes constants and arithmetic in a dialect, and gathers the functions that those call.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "codegen/text/dialect.h"

namespace tic::codegen::text {

struct Expression {
  std::string text;
  ir::Type type;
  Rank rank = Rank::primary;
  // Where there is a shorter way to read it with its sign than a cast.
  std::string signed_text = {};
  Rank signed_rank = Rank::primary;
};

class Speller {
 public:
  explicit Speller(const TextDialect& dialect) : dialect(dialect) {}

  std::string type_name(ir::Type type) const { return std::string(names_of(type).plain); }
  // Such as u32 or f64, for the names of functions.
  static std::string suffix(ir::Type type);

  Expression constant(ir::Type type, uint64_t bits);
  Expression apply(ir::Op op, ir::Type result, const std::vector<Expression>& operands);
  Expression with_sign(const Expression& value) const;
  static Expression negated(const Expression& truth);

  // Gives the name. `body` is its statements.
  std::string define(const std::string& result, const std::string& name, const std::string& parameters,
                     const std::string& body);
  // Of all those functions, each after those that it calls.
  const std::string& definitions() const { return functions; }

  const TextDialect& dialect;

 private:
  const TypeNames& names_of(ir::Type type) const { return dialect.types[static_cast<int>(type.scalar)]; }
  const Spelling& spelling_of(ir::Op op, ir::Type operand) const;
  std::string fill(const Spelling& spelling, ir::Type result, const std::vector<Expression>& operands) const;
  Expression float_constant(ir::Type type, uint64_t bits);
  Expression call(const Spelling& spelling, ir::Type result, const std::vector<Expression>& operands);

  std::set<std::string> defined;
  std::string functions;
};

std::string comma_list(const std::vector<std::string>& items);

}  // namespace tic::codegen::text
