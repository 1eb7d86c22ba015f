// The ops of pointers, and references in memory.
#include "ir/interpreter/machine.h"

namespace tic::ir::interpreter {

std::byte* Machine::access_reference(const Step& step, Reference place, bool is_write) {
  std::byte* bytes = access(step, place, 0, ref.bytes(), is_write);
  return bytes == scratch.data() ? bytes : bytes + memory[place].to_references;
}

// A window's value is its number, from 1.
uint64_t Machine::open_window(Window window) {
  auto [entry, is_new] = window_numbers.emplace(window, windows.size() + 1);
  if (is_new) windows.push_back(window);
  return entry->second;
}

uint64_t Machine::open_view(uint64_t number, uint64_t skipped, int64_t stride) {
  Window whole = window_of(number);
  int64_t first = std::min(static_cast<int64_t>(skipped), whole.length);
  return open_window(
      {whole.start + first * whole.stride, stride, (whole.length - first) * whole.stride / stride});
}

Machine::Window Machine::window_of(uint64_t number) const {
  return number - 1 < windows.size() ? windows[number - 1] : Window{};
}

Reference Machine::pointee(uint64_t number, uint64_t index) const {
  Window window = window_of(number);
  return std::cmp_less(index, window.length) ? window.start + index * window.stride
                                             : window.start | out_of_bounds;
}

uint32_t Machine::apart(uint64_t first, uint64_t second) {
  Reference from = window_of(first).start, to = window_of(second).start;
  const Grid* grid = memory[from].grid;
  bool are_together = from >> offset_bits == to >> offset_bits &&
                      (grid == nullptr || offset_of(from) / grid->stride == offset_of(to) / grid->stride);
  return are_together ? to - from : from < to ? far_apart : -far_apart;
}

}  // namespace tic::ir::interpreter
