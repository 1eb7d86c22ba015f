// The C ABI's calls that a frame makes: launches, and their results.
#include "api/handles.h"
#include "system/float_mode.h"

using namespace tic::rt;
namespace os = tic::rt::system;  // the C library has a `system` too

TicStatus tic_launch(TicInstance* instance, const TicKernel* kernel, const TicArgument* arguments,
                     size_t argument_count) {
  if (!instance || instance->current->device().is_gpu())
    return guarded(
        [=] { instance_of(instance).launch(*required(kernel, "kernel"), arguments, argument_count); });
  // The CPU's kernels have a stack of their own, and a launch must cost no more than a few calls.
  const os::StandardFloatMode mode;
  return caught([&] { instance->current->launch(*required(kernel, "kernel"), arguments, argument_count); });
}

TicStatus tic_wait(TicInstance* instance) {
  return guarded([&] { instance_of(instance).wait(); });
}

TicStatus tic_poll(TicInstance* instance, bool* done) {
  return guarded([&] {
    bool& result = output(done, "done");
    result = instance_of(instance).finished();
    if (result) instance->current->wait();
  });
}

TicStatus tic_read_result(TicInstance* instance, const TicKernel* kernel, void* data, size_t size) {
  return tic_read_ticket(instance, kernel, 0, data, size);
}

uint64_t tic_result_ticket(const TicInstance* instance) {
  return instance ? instance->current->result_ticket() : 0;
}

TicStatus tic_read_ticket(TicInstance* instance, const TicKernel* kernel, uint64_t ticket, void* data,
                          size_t size) {
  return guarded([&] {
    instance_of(instance).read_result(*required(kernel, "kernel"), ticket, host_memory(data, size), size);
  });
}
