// Turns the words that faults and `print` leave on the device into text.
#pragma once

#include <span>

#include "bundle/bundle.h"

namespace tic::rt {

// `fault` points at the non-zero fault word, which its message's values follow.
std::string describe_fault(const Bundle& bundle, const std::byte* fault);

// Calls `print` for each whole record in `log`, then once more with a note if any output was lost.
void deliver_log(const Bundle& bundle, std::span<const uint32_t> log, bool overflowed, TicPrintCallback print,
                 void* user);

// The print callback of an instance that was given none.
void print_to_log(void*, const char* line);

}  // namespace tic::rt
