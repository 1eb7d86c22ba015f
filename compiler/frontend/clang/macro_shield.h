// Hides a program's macros from tic's headers, so that `-D N=8` does not break `template <int N>`.
#pragma once

#include <filesystem>

#include "compiler/frontend/clang/ast.h"

namespace clang {
class Preprocessor;
}

namespace tic::compiler {

void shield_from_macros(clang::Preprocessor& preprocessor, const std::filesystem::path& headers);

}  // namespace tic::compiler
