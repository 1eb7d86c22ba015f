// The two halves of a generated header.
#pragma once

#include "compiler/interface.h"

namespace tic::compiler {

struct HeaderSubject {
  const ir::Module& module;
  std::string prefix;
  bool is_embedded;

  const std::string& name_of(const Kernel& kernel) const { return module.functions[kernel.function]->name; }
  // Tables named `stem` + kernels, fields and interface. `storage` is how the language declares a constant.
  std::string symbol_tables(const std::string& storage, const std::string& stem) const;
};

std::string c_half(const HeaderSubject& subject);
std::string cpp_half(const HeaderSubject& subject);

}  // namespace tic::compiler
