// Lets a generated header use the engine's own types, where the host's compiler finds their headers.
#pragma once

#include "compiler/interface.h"

namespace tic::compiler {

class EngineHeaders {
 public:
  EngineHeaders(const ir::Module& module, std::string prefix) : module(module), prefix(std::move(prefix)) {}

  // Declares `name` as the engine's type, with assertions of its layout, or else by `copy`.
  std::string alias_or(const DataType& type, const std::string& name, const std::string& copy);
  // What those declarations need before them.
  std::string includes() const;

 private:
  std::string macro_of(size_t header) const {
    return "TIC_" + prefix + "_HAS_HEADER_" + std::to_string(header);
  }

  const ir::Module& module;
  std::string prefix;
  std::vector<const EngineType*> headers;  // a type of each
};

}  // namespace tic::compiler
