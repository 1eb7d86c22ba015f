// The conditions, in C++17, under which a host's type has the layout that the kernels give it.
#pragma once

#include "compiler/interface.h"

namespace tic::compiler {

inline std::string layout_condition(const std::string& alias, int64_t size) {
  return "sizeof(" + alias + ") == " + std::to_string(size) + " && ::std::is_trivially_copyable_v<" + alias +
         ">";
}

inline std::string layout_condition(const std::string& alias, const EngineType::Member& member) {
  std::string type = "decltype(::std::declval<" + alias + "&>()." + member.designator + ")",
              condition = "offsetof(" + alias + ", " + member.designator +
                          ") == " + std::to_string(member.offset) + " && sizeof(" + type +
                          ") == " + std::to_string(member.size);
  if (member.scalar.empty()) return condition;
  return condition + " && " + (member.scalar[0] == 'f' ? "" : "!") +
         "::std::is_floating_point_v<::std::decay_t<" + type + ">>";
}

}  // namespace tic::compiler
