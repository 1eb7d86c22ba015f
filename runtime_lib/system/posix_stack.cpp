#include <pthread.h>
#include <sys/mman.h>

#include <cstdint>

#include "error.h"
#include "system/stack.h"

// Calls function(argument) on the stack that ends at `top`, and first stores in `left` where the free part of
// the present one ends. Its frame pointer lets a debugger walk from one to the other.
extern "C" void tic_switch_stack(const void* argument, void (*function)(const void*), void* top, void** left);

#if defined(__x86_64__)
#define TIC_SWITCH_STACK         \
  "push %rbp\n"                  \
  ".cfi_def_cfa_offset 16\n"     \
  ".cfi_offset %rbp, -16\n"      \
  "mov %rsp, %rbp\n"             \
  ".cfi_def_cfa_register %rbp\n" \
  "mov %rsp, (%rcx)\n"           \
  "mov %rdx, %rsp\n"             \
  "call *%rsi\n"                 \
  "leave\n"                      \
  ".cfi_def_cfa %rsp, 8\n"
#else
#define TIC_SWITCH_STACK        \
  "stp x29, x30, [sp, #-16]!\n" \
  "mov x29, sp\n"               \
  ".cfi_def_cfa x29, 16\n"      \
  ".cfi_offset x29, -16\n"      \
  ".cfi_offset x30, -8\n"       \
  "str x29, [x3]\n"             \
  "mov sp, x2\n"                \
  "blr x1\n"                    \
  "mov sp, x29\n"               \
  "ldp x29, x30, [sp], #16\n"   \
  ".cfi_def_cfa sp, 0\n"
#endif
#ifdef __APPLE__
asm(".text\n"
    ".p2align 4\n"
    ".private_extern _tic_switch_stack\n"
    "_tic_switch_stack:\n"
    ".cfi_startproc\n" TIC_SWITCH_STACK
    "ret\n"
    ".cfi_endproc\n");
#else
asm(".pushsection .text\n"
    ".p2align 4\n"
    ".globl tic_switch_stack\n"
    ".hidden tic_switch_stack\n"
    ".type tic_switch_stack, %function\n"
    "tic_switch_stack:\n"
    ".cfi_startproc\n" TIC_SWITCH_STACK
    "ret\n"
    ".cfi_endproc\n"
    ".size tic_switch_stack, . - tic_switch_stack\n"
    ".popsection\n");
#endif

namespace tic::rt::system {
namespace {

// Address space only: pages are used as the stack reaches them.
constexpr size_t stack_size = size_t{8} << 20, guard_size = size_t{64} << 10;

struct Bounds {
  uintptr_t bottom = 0;
  size_t size = 0;
};

#ifdef __APPLE__
constexpr int stack_flags = 0;

Bounds bounds_of_this_thread() {
  const size_t size = pthread_get_stacksize_np(pthread_self());
  return {reinterpret_cast<uintptr_t>(pthread_get_stackaddr_np(pthread_self())) - size, size};
}
#else
constexpr int stack_flags = MAP_STACK;

Bounds bounds_of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(bottom), size};
}
#endif

}  // namespace

Stack::Stack() {
  void* mapping = mmap(nullptr, stack_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | stack_flags, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, guard_size, PROT_NONE) != 0) {
    if (mapping != MAP_FAILED) munmap(mapping, stack_size);
    fail(TIC_OUT_OF_MEMORY, "cannot allocate ", stack_size, " bytes of address space for a stack");
  }
#ifdef MADV_NOHUGEPAGE
  madvise(mapping, stack_size, MADV_NOHUGEPAGE);
#endif
  memory_ = static_cast<std::byte*>(mapping);
}

Stack::~Stack() { munmap(memory_, stack_size); }

void Stack::enter(void (*function)(const void*), const void* argument) {
  tic_switch_stack(argument, function, memory_ + stack_size, &callers_top_);
}

void Stack::visit_caller(Job job) {
  void* own_top = nullptr;
  tic_switch_stack(&job, Job::run, callers_top_, &own_top);
}

size_t free_stack() {
  thread_local const Bounds bounds = bounds_of_this_thread();
  const size_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - bounds.bottom;
  return left < bounds.size ? left : 0;
}

}  // namespace tic::rt::system
