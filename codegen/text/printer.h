// Prints a function's arithmetic and control flow in a C-like language. A subclass adds memory, calls and the
// function's own frame.
#pragma once

#include <set>

#include "codegen/text/identifiers.h"
#include "codegen/text/speller.h"
#include "ir/views.h"

namespace tic::codegen::text {

class Printer {
 public:
  Printer(const ir::Function& function, Speller& speller, Identifiers identifiers);
  virtual ~Printer() = default;

 protected:
  // Gives false for what the printer can do itself.
  virtual bool print_own(const ir::Instruction& instruction) = 0;

  void print(const ir::Region& region);
  void line(const std::string& text);
  Expression get(const ir::Value* value);
  std::vector<std::string> texts_of(const ir::Values& values);
  bool is_used(const ir::Value* value) const { return uses[value->id].count != 0; }
  // Gives the value a name, which is the source's if it has one, and returns that.
  std::string name(const ir::Value* value, std::string_view fallback = {});
  void alias(const ir::Value* value, std::string text) {
    expressions[value->id] = {std::move(text), value->type};
  }
  // Gives the variable's name.
  std::string declare(const ir::Value* value, const std::string& initial);

  const ir::Function& function;
  Speller& speller;
  Identifiers identifiers;
  std::string code;
  int depth = 1;

 private:
  struct Uses {
    int count = 0;
    const ir::Instruction* user = nullptr;  // null for a yield
    const ir::Region* region = nullptr;
  };

  void count_uses(const ir::Region& region);
  bool may_inline(const ir::Instruction& instruction, const Expression& expression) const;
  Expression expression_for(const ir::Instruction& instruction);
  void print_pure(const ir::Instruction& instruction);
  void print_branch(const ir::Instruction& branch);
  void print_loop(const ir::Instruction& loop);
  void print_exit(const ir::Instruction& exit);
  void assign(const ir::Values& variables, const ir::Values& values);
  // Its lines, one level further in.
  std::string nested(const ir::Region& region, const ir::Values& receivers);

  std::vector<Uses> uses;
  std::vector<Expression> expressions;
  std::map<uint32_t, std::set<std::string>> mentions;  // the loops' variables in each value's expression
  ir::Location pending, shown;
};

}  // namespace tic::codegen::text
