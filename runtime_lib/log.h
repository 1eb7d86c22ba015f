// The process's log, which tic_set_log directs.
#pragma once

#include <tic/runtime.h>

namespace tic::rt {

void set_log(TicLogCallback callback, void* user);
void log(TicLogLevel level, const char* message);
// For what the caller has no other way to learn: without a callback it goes to stderr.
void log_or_show(TicLogLevel level, const char* message);

}  // namespace tic::rt
