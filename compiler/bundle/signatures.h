// Hashes by which the runtime tells that a bundle's file, kernel or field is the one that was expected.
#pragma once

#include "compiler/interface.h"

namespace tic::compiler {

// 16 hex digits.
std::string hash_of(std::string_view content);
// 32 hex digits, for contents that must never be taken for each other.
std::string long_hash_of(std::string_view content);

// All that decides how the host lays a type out, and its members' names; not how the source spells it.
std::string structure_of(const DataType& type);

// They cover the name and all that a caller passes or gets.
std::string kernel_signature(const ir::Module& module, const Kernel& kernel);
std::string field_signature(const ir::Module& module, int field);
// What a generated header holds. It covers the origin too, which says what index each packed element has.
std::string placed_field_signature(const ir::Module& module, int field);

}  // namespace tic::compiler
