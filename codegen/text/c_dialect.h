// What a file of C needs besides its kernels: the preamble, and the functions that reach memory.
#pragma once

#include "codegen/text/speller.h"

namespace tic::codegen::text {

extern const std::string_view c_preamble, c_atomics, c_ending;

// Each defines a function that takes a pointer, an index and an offset, and then any values, and gives its
// name.
std::string load_function(Speller& speller, ir::Type type);
std::string store_function(Speller& speller, ir::Type type);
std::string compare_exchange_function(Speller& speller, ir::Type type);
std::string atomic_function(Speller& speller, ir::Op combiner, ir::Type type);
std::string prefetch_function(Speller& speller);

}  // namespace tic::codegen::text
