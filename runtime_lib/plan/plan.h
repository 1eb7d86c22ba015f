// A kernel's launch plan, flattened into steps with jumps. Every GPU device runs plans through
// run_plan and supplies only the actions of PlanDevice.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "plan/operations.h"

namespace tic::rt {

constexpr size_t max_push_size = 128;
constexpr uint64_t max_groups = 65535;

enum class StepKind : uint8_t {
  constant,           // to = immediate
  argument,           // to = `size` bytes of the argument block at offset `immediate`
  copy,               // to = from[0]
  compute,            // to = computation(from...)
  jump,               // go to step `immediate`
  jump_unless,        // ... if from[0] is zero
  dispatch,           // dispatches[to], with from[0] groups
  dispatch_indirect,  // dispatches[to], with the group counts at offset `immediate`
  upload,             // `size` bytes of from[0] to offset `immediate`
  read_back,          // to = the word at offset `immediate`
};

struct Step {
  StepKind kind{};
  uint8_t size = 0;
  Computation computation;
  uint32_t to = 0;
  std::array<uint32_t, 3> from{};
  uint64_t immediate = 0;
};

struct Push {
  uint32_t from;
  uint8_t offset, size;
};

struct Dispatch {
  uint32_t site = 0;  // which of the kernel's tasks
  uint32_t push_size = 0;
  uint32_t group_size = 0;
  std::optional<uint32_t> work;  // the register that estimates one invocation's instructions
  std::vector<Push> pushes;
};

struct Plan {
  size_t registers = 0;
  std::vector<Step> steps;
  std::vector<Dispatch> dispatches;
};

// Each action must see the memory writes of those before it. Offsets are in buffer 0.
class PlanDevice {
 public:
  virtual void dispatch(size_t site, std::span<const std::byte> push, uint32_t groups) = 0;
  virtual void dispatch_indirect(size_t site, std::span<const std::byte> push, size_t offset) = 0;
  virtual void upload(size_t offset, uint64_t bits, size_t size) = 0;
  virtual uint32_t read_back(size_t offset) = 0;
  // Systems reset a GPU that spends 2 s on one submission. This comes where one has enough work.
  virtual void end_submission() {}

 protected:
  ~PlanDevice() = default;
};

// `registers` is scratch space, kept by the caller so that a launch allocates nothing.
void run_plan(const Plan& plan, const std::byte* arguments, std::vector<uint64_t>& registers,
              PlanDevice& device);

}  // namespace tic::rt
