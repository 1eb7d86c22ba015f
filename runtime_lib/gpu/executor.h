// One instance on any GPU: turns its plans into commands, and tracks its launches until they end.
#pragma once

#include "gpu/pipelines.h"
#include "gpu/transfers.h"

namespace tic::rt::gpu {

// Inside Backend::enter. The arguments outlive the result.
std::unique_ptr<Executor> make_executor(Transfers& transfers, Pipelines& pipelines, const Bundle& bundle,
                                        const Target& target);

}  // namespace tic::rt::gpu
