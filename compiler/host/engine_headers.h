// Lets a generated header use the engine's own types, where the host's compiler finds their headers.
#pragma once

#include "compiler/interface.h"
#include "compiler/names.h"

namespace tic::compiler {

// Of the file that `--locate-headers` writes beside a bundle.
inline std::string locations_name(const std::string& prefix) { return prefix + ".paths.h"; }

class EngineHeaders {
 public:
  EngineHeaders(const ir::Module& module, std::string prefix);

  // Declares `name` as the engine's type, with assertions of its layout, or else by `copy`.
  std::string alias_or(const DataType& type, const std::string& name, const std::string& copy);
  // What those declarations need before them. `own_file` is the generated header, and `own_names` what it
  // declares.
  std::string includes(const std::string& own_file, const Scope& own_names) const;
  // Statements for `load_bundle`, which refuse a host whose bit-fields lie elsewhere.
  const std::string& bit_field_checks() const { return checks; }
  // That file's text.
  std::string locations() const;

 private:
  std::string macro_of(const EngineHeader& header, const std::string& kind) const;

  const ir::Module& module;
  std::string prefix, checks;
  std::map<std::string, const EngineHeader*> headers;  // by spelling
};

}  // namespace tic::compiler
