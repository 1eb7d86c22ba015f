#include "passes/cpu/vectorize/vector_forms.h"

#include <stdexcept>

#include "passes/cpu/vectorize/widener.h"

namespace tic::passes {
using namespace ir;
namespace {

Function* find_helper(const Module& module, const std::string& name, int lanes) {
  for (Function* helper : module.functions_of(FunctionKind::helper))
    if (helper->name == name && helper->lanes == lanes) return helper;
  return nullptr;
}

}  // namespace

void call_vector_forms(Function& function) {
  Module& module = function.module;
  for (Instruction* call : find_all(function.body, Op::compute)) {
    const Function& scalar = *module.functions[call->callee()];
    if (call->operands.size() == scalar.body.arguments.size()) continue;
    int lanes = call->operands.back()->type.lanes;
    Function* form = find_helper(module, scalar.name, lanes);
    if (form == nullptr) {
      form = &module.add_function(FunctionKind::helper, scalar.name);
      form->lanes = lanes;
      fill_vector_form(*form);
    }
    call->callee() = form->id;
  }
}

void fill_vector_form(Function& form) {
  const Function* scalar = find_helper(form.module, form.name, 1);
  if (scalar == nullptr) throw std::logic_error("a vector form has no helper");
  form.location = scalar->location;
  form.is_imported = scalar->is_imported;
  widen_function(*scalar, form);
  call_vector_forms(form);
}

}  // namespace tic::passes
