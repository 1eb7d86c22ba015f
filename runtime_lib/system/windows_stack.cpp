#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <array>
#include <cstdint>
#include <utility>

#include "error.h"
#include "system/stack.h"

// Calls function(argument) on the stack that ends at `top`, and first stores in `left` where the free part of
// the present one ends.
extern "C" void tic_switch_stack(const void* argument, void (*function)(const void*), void* top, void** left);

// Microsoft's compiler takes the same from windows_switch.asm.
#ifdef __GNUC__
asm(".text\n"
    ".globl tic_switch_stack\n"
    ".seh_proc tic_switch_stack\n"
    "tic_switch_stack:\n"
    "push %rbp\n"
    ".seh_pushreg %rbp\n"
    "mov %rsp, %rbp\n"
    ".seh_setframe %rbp, 0\n"
    ".seh_endprologue\n"
    "mov %rsp, (%r9)\n"
    "lea -32(%r8), %rsp\n"
    "call *%rdx\n"
    "lea (%rbp), %rsp\n"
    "pop %rbp\n"
    "ret\n"
    ".seh_endproc\n");
#endif

namespace tic::rt::system {
namespace {

constexpr size_t stack_size = size_t{2} << 20, guard_size = size_t{64} << 10;

// The system dispatches exceptions, and grows a stack, by these three words of the thread's own block: the
// top, the end of what is committed, and the bottom.
std::array<void**, 3> thread_bounds() {
  auto* words = reinterpret_cast<void**>(NtCurrentTeb());
  return {words + 1, words + 2, words + 0x1478 / sizeof(void*)};
}

}  // namespace

Stack::Stack()
    : memory_(static_cast<std::byte*>(VirtualAlloc(nullptr, stack_size, MEM_RESERVE, PAGE_NOACCESS))) {
  if (!memory_ || !VirtualAlloc(memory_ + guard_size, stack_size - guard_size, MEM_COMMIT, PAGE_READWRITE)) {
    if (memory_) VirtualFree(memory_, 0, MEM_RELEASE);
    fail(TIC_OUT_OF_MEMORY, "cannot allocate ", stack_size, " bytes for a stack");
  }
  bounds_[0] = memory_ + stack_size;
  bounds_[1] = memory_ + guard_size;
  bounds_[2] = memory_;
}

Stack::~Stack() { VirtualFree(memory_, 0, MEM_RELEASE); }

// Always called on this stack, which unlike the caller's never has to grow.
void Stack::exchange_bounds() {
  const std::array<void**, 3> current = thread_bounds();
  for (size_t i = 0; i < current.size(); ++i) std::swap(*current[i], bounds_[i]);
}

void Stack::enter(void (*function)(const void*), const void* argument) {
  const auto inside = [&] {
    exchange_bounds();
    function(argument);
    exchange_bounds();
  };
  const Job job = inside;
  tic_switch_stack(&job, Job::run, memory_ + stack_size, &callers_top_);
}

void Stack::visit_caller(Job job) {
  void* own_top = nullptr;
  exchange_bounds();
  tic_switch_stack(&job, Job::run, callers_top_, &own_top);
  exchange_bounds();
}

size_t free_stack() {
  const auto [top, committed, bottom] = thread_bounds();
  const char local = 0;
  const auto here = reinterpret_cast<uintptr_t>(&local);
  const auto low = reinterpret_cast<uintptr_t>(*bottom);
  return low < here && here < reinterpret_cast<uintptr_t>(*top) ? here - low : 0;
}

}  // namespace tic::rt::system
