// Finds the structs and enums that the host exchanges with kernels and that come from headers.
#pragma once

#include "compiler/frontend/clang/ast.h"
#include "compiler/frontend/clang/host_probe.h"

namespace tic::compiler {

class Unit;

class EngineTypes {
 public:
  explicit EngineTypes(Unit& unit) : unit(unit) {}

  void note(const std::string& declared_name, clang::QualType type) { types.emplace(declared_name, type); }
  // Those that the module's fields, settings and kernels show.
  std::vector<EngineCandidate> candidates() const;

 private:
  std::vector<EngineHeader> headers_with(const clang::TagDecl& definition) const;

  Unit& unit;
  std::map<std::string, clang::QualType> types;
};

}  // namespace tic::compiler
