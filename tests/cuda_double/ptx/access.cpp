#include "ptx/access.h"

namespace tic::cuda_double {
namespace {

// A narrow atomic swaps its whole word, and fails if a neighbour has changed. So those may be stored
// meanwhile.
bool swaps_around(const Instruction& word, const Instruction& part) {
  return word.may_race && word.alignment == sizeof(uint32_t) && part.alignment < word.alignment;
}

void check_shared_use(const Instruction& access, Warp& warp, unsigned lane, SharedUse& history, Use use) {
  const SharedUse::Access now{warp.block.time, warp.first_thread + lane, &access};
  const auto check_against = [&](SharedUse::Access earlier) {
    const bool in_same_warp = earlier.thread / warp_size == now.thread / warp_size;
    const bool is_ordered = earlier.thread == now.thread || earlier.time < warp.block.barrier_time ||
                            (in_same_warp && earlier.time < warp.barrier_time);
    // Several threads may make one store, as to a flag: CUDA lets one of them win.
    if (is_ordered || earlier.by == &access ||
        (earlier.by != nullptr && (swaps_around(*earlier.by, access) || swaps_around(access, *earlier.by))) ||
        (earlier.by != nullptr && earlier.by->may_race && access.may_race))
      return;
    warp.fault(
        access, lane, CUDA_ERROR_LAUNCH_FAILED,
        join("race in shared memory: no barrier separates this access from one by thread ", earlier.thread));
  };
  check_against(history.write);
  if (use == Use::write) {
    for (const SharedUse::Access read : history.reads) check_against(read);
    history.write = now;
  } else {
    if (history.reads[0].thread != now.thread) history.reads[1] = history.reads[0];
    history.reads[0] = now;
  }
}

[[noreturn, gnu::cold]] void report_overrun(const Instruction& access, Warp& warp, unsigned lane,
                                            unsigned size, const Variable& variable, uint64_t offset) {
  warp.fault(access, lane, CUDA_ERROR_ILLEGAL_ADDRESS,
             join(size, " bytes at offset ", static_cast<int64_t>(offset), " are outside '", variable.name,
                  "', which has ", variable.size));
}

std::byte* locate_variable(const Instruction& access, Warp& warp, unsigned lane, uint32_t address,
                           unsigned size, Use use) {
  Block& block = warp.block;
  const size_t number = size_t{address >> Variable::window_bits} - 1;
  const Variable* variable =
      number < block.kernel.variables.size() ? &block.kernel.variables[number] : nullptr;
  if (!variable || (access.space != Space::generic && access.space != variable->space)) {
    warp.fault(access, lane, CUDA_ERROR_ILLEGAL_ADDRESS,
               "the address is outside the variables of its state space");
  }
  const uint64_t offset = address - variable->address;
  if (offset >= variable->size || size > variable->size - offset) {
    report_overrun(access, warp, lane, size, *variable, offset);
  }
  const size_t position = variable->offset + offset;
  if (variable->space == Space::local) return warp.local + lane * block.kernel.local_bytes + position;
  if (variable->space == Space::shared) {
    for (unsigned k = 0; k < size; ++k)
      check_shared_use(access, warp, lane, block.shared_uses[position + k], use);
    return &block.shared[position];
  }
  if (use == Use::write) warp.fault(access, lane, CUDA_ERROR_ILLEGAL_ADDRESS, "the variable is read-only");
  const auto& bytes =
      variable->space == Space::param ? block.launch.parameters : block.kernel.constant_memory;
  return const_cast<std::byte*>(&bytes[position]);
}

}  // namespace

std::byte* locate_slowly(const Instruction& access, Warp& warp, unsigned lane, unsigned size, Use use) {
  const uint64_t address = warp[access.sources[0]][lane] + access.immediate;
  if ((address & (access.alignment - 1)) != 0) {
    warp.fault(access, lane, CUDA_ERROR_MISALIGNED_ADDRESS,
               join("the address ", Hex{address}, " is not a multiple of ", access.alignment));
  }
  if (access.space > Space::global ||
      (access.space == Space::generic && (address - Variable::generic_base) >> 32 == 0)) {
    return locate_variable(access, warp, lane, static_cast<uint32_t>(address), size, use);
  }
  Block& block = warp.block;
  block.recent = block.memory.find(address);
  if (!block.recent.holds(address, size)) {
    warp.fault(access, lane, CUDA_ERROR_ILLEGAL_ADDRESS, block.memory.describe(address, size));
  }
  return block.recent.at(address);
}

}  // namespace tic::cuda_double
