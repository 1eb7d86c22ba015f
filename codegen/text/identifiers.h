// The source's names and places, made safe for generated text.
#pragma once

#include <map>
#include <string>

#include "ir/ir.h"

namespace tic::codegen::text {

// Each ends with a number and is in lower case, so that none is a keyword or a macro.
class Identifiers {
 public:
  // `fluid::Mass` gives fluid_mass_0 at first. An empty name gives t0.
  std::string make(std::string_view name);

 private:
  std::map<std::string, int> counts;
};

// Such as "blur.tk:14", for a comment. The same source must give the same bytes in any folder.
std::string place_name(const ir::Module& module, ir::Location location);
// Of the field or the array that a storage op names.
std::string storage_name(const ir::Function& function, const ir::Instruction& storage);
// Of the parameter that has this byte of the argument block, or else empty.
std::string parameter_name(const ir::Function& function, int64_t offset);

}  // namespace tic::codegen::text
