// The two halves of a generated header.
#pragma once

#include <functional>
#include <span>

#include "compiler/interface.h"

namespace tic::compiler {

struct HeaderSubject {
  const ir::Module& module;
  std::string prefix, file;
  bool is_embedded;

  const std::string& name_of(const Kernel& kernel) const { return module.functions[kernel.function]->name; }
  // Those of the source.
  std::span<const Kernel> kernels() const {
    return {module.kernels.begin(), std::ranges::find(module.kernels, false, &Kernel::is_written)};
  }
  // Tables named `stem` + kernels, fields and interface. `storage` is how the language declares a constant.
  std::string symbol_tables(const std::string& storage, const std::string& stem) const;
};

// The members of a struct that holds arrays or textures, with their names in a header.
std::vector<std::pair<std::string, const Written*>> members_of(const Written& written);
// Visits the launch's parameters that lie in one of the source's, each with the expression that names it.
void for_each_parameter(const Kernel& kernel, const Written& written, const std::string& expression,
                        const std::function<void(const Parameter&, const std::string&)>& visit);

std::string c_half(const HeaderSubject& subject);
std::string cpp_half(const HeaderSubject& subject);

}  // namespace tic::compiler
