#include "instance/snapshot.h"

#include <algorithm>
#include <utility>

using namespace tic::rt;

namespace {

// No more than this lies between the trees of a buffer, to align them.
constexpr size_t max_padding = 256;

// Scratch memory stays out, and so does what launches have left for the host.
std::vector<Stretch> state_in(size_t buffer, const Target& target) {
  std::map<size_t, size_t> ends;  // by start
  auto add = [&](size_t in, size_t offset, size_t size) {
    if (in != buffer || size == 0) return;
    size_t& end = ends[offset - offset % word_size];
    end = std::max(end, std::min(round_up(offset + size, word_size), target.buffers[buffer]));
  };
  for (const Placement& field : target.placements) add(field.buffer, field.offset, field.span);
  for (const NodeTables& node : target.nodes)
    for (const Table* table :
         {&node.children, &node.owners, &node.list, &node.positions, &node.live, &node.reach, &node.state})
      add(table->buffer, table->offset, table->length * word_size);
  std::vector<Stretch> stretches;
  for (const auto& [start, end] : ends) {
    if (stretches.empty() || start > stretches.back().from + stretches.back().size + max_padding)
      stretches.push_back({start, 0, 0});
    stretches.back().size = std::max(stretches.back().size, end - stretches.back().from);
  }
  const Control& control = target.control;
  if (control.seed.buffer == buffer) stretches.push_back({control.seed.offset, 0, sizeof(RandomState::seed)});
  if (control.random_counter.buffer == buffer)
    stretches.push_back({control.random_counter.offset, 0, word_size});
  return stretches;
}

std::vector<SavedBuffer> allocate_copies(const Instance& instance) {
  std::vector<SavedBuffer> buffers;
  for (size_t index = 0; index < instance.target().buffers.size(); ++index) {
    std::vector<Stretch> stretches = state_in(index, instance.target());
    size_t size = 0;
    for (Stretch& stretch : stretches) stretch.to = std::exchange(size, size + stretch.size);
    const std::shared_ptr<Device>& device = instance.shared_device();
    if (size > 0) buffers.push_back({index, std::move(stretches), {device, device->allocate(size), size}});
  }
  return buffers;
}

}  // namespace

void TicSnapshot::take(Instance& instance) {
  if (bundle != instance.shared_bundle() || device() != instance.shared_device()) {
    TicSnapshot fresh{instance.shared_bundle(), instance.settings(), allocate_copies(instance)};
    instance.copy_state(fresh.buffers, Rollback::take);
    *this = std::move(fresh);
    return;
  }
  instance.copy_state(buffers, Rollback::take);
  settings = instance.settings();
}

std::unique_ptr<Instance> TicSnapshot::restore(Instance& instance) const {
  if (device() != instance.shared_device())
    fail(TIC_INVALID_ARGUMENT,
         "the snapshot is on another device; carry a state across with tic_instance_save");
  if (&bundle->as_loaded() != &instance.bundle().as_loaded())
    fail(TIC_INVALID_ARGUMENT,
         "the snapshot is of another bundle, or of another load of it; take it again after a reload");
  if (settings.bits == instance.settings().bits) {
    instance.copy_state(buffers, Rollback::restore);
    return nullptr;
  }
  Settings saved = settings;
  if (auto sizes = instance.sizes_in_place(saved)) {
    instance.copy_state(buffers, Rollback::restore);
    instance.take_settings(std::move(saved), *std::move(sizes));
    return nullptr;
  }
  std::unique_ptr<Instance> next = instance.successor(std::move(saved));
  next->copy_state(buffers, Rollback::restore);
  return next;
}
