// The members of Instance that give the host its fields, buffers and control words.
#include <algorithm>

#include "error.h"
#include "instance/instance.h"

namespace tic::rt {

// A bundle shares its types and its nodes' names with itself under any settings, and with no other.
const Field& Instance::own(const TicField& field) const {
  if (field.index >= bundle_->field_count || bundle_->fields[field.index]->type != field.type)
    fail(TIC_INVALID_ARGUMENT, "field '", field.name, "' belongs to another bundle than the instance");
  return bundle_->field(field.index);
}

const Node& Instance::own(const TicNode& node) const {
  if (node.index >= bundle_->node_count || bundle_->nodes[node.index]->name != node.name)
    fail(TIC_INVALID_ARGUMENT, "node '", node.name, "' belongs to another bundle than the instance");
  return internal(bundle_->nodes[node.index]);
}

Cells Instance::cells(Writes writes) {
  wait();
  return {*executor_, *bundle_, target_, writes};
}

const Field& Instance::own(const TicField& field, size_t size) const {
  const Field& owned = own(field);
  if (size != owned.size) {
    fail(TIC_INVALID_ARGUMENT, "field '", field.name, "' has ", owned.size, " bytes",
         owned.follows_settings ? " in this instance" : "", ", not ", size);
  }
  return owned;
}

void Instance::read_field(const TicField& field, void* data, size_t size) {
  const Field& owned = own(field, size);
  cells().read(owned, whole(owned), static_cast<std::byte*>(data));
}

void Instance::write_field(const TicField& field, const void* data, size_t size) {
  const Field& owned = own(field, size);
  write_box(owned, whole(owned), static_cast<const std::byte*>(data));
}

void Instance::write_box(const TicField& field, const Box& box, const std::byte* packed) {
  is_recording() ? executor_->recorder()->write(field, box, packed) : cells().write(field, box, packed);
}

TicBuffer& Instance::buffer(size_t index) {
  buffers_.resize(target_.buffers.size());
  TicBuffer& buffer = buffers_[index];
  if (!buffer.memory) buffer = {device_, executor_->shared_buffer(index), target_.buffers[index]};
  return buffer;
}

const TicFieldStorage& Instance::storage_of(const TicField& field) {
  const Placement& placement = target_.placements[own(field).index];
  if (is_sparse(field) || placement.code)
    fail(TIC_UNSUPPORTED, "field '", field.name,
         placement.code ? "' is quantised, so its elements have no address; copy it to a plain one"
                        : "' is sparse, so its cells have no fixed place; copy it to a dense one");
  executor_->buffer(placement.buffer).expose(placement.offset, placement.span);
  TicFieldStorage& storage = storage_[field.index];
  storage = {executor_->buffer(placement.buffer).native_handle(), placement.offset, placement.span,
             placement.planes, placement.levels.size()};
  if (!placement.levels.empty()) std::ranges::copy(placement.levels.back().strides, storage.strides);
  return storage;
}

void Instance::copy_state(std::span<const SavedBuffer> snapshot, Rollback way) {
  if (!host_writes_) return executor_->copy_state(snapshot, way);
  if (!is_recording()) (executor_->is_capturing() ? was_captured_ : in_flight_) = true;
  host_writes_->exclusively([&] { executor_->copy_state(snapshot, way); });
}

bool Instance::has_ended_test() {
  constexpr uint32_t mark = 0x74657374;
  wait();
  const std::optional<Address> at = target_.control.test_end;
  if (!at) fail(TIC_UNSUPPORTED, "'", bundle_->name, "' has no test that marks its end");
  uint32_t word = 0;
  executor_->buffer(at->buffer).read(at->offset, &word, sizeof word);
  return word == mark;
}

RandomState Instance::random_state() {
  wait();
  RandomState state;
  const Address seed = target_.control.seed, counter = target_.control.random_counter;
  executor_->buffer(seed.buffer).read(seed.offset, &state.seed, sizeof state.seed);
  executor_->buffer(counter.buffer).read(counter.offset, &state.counter, sizeof state.counter);
  return state;
}

void Instance::set_random_state(RandomState state) {
  wait();
  const Address seed = target_.control.seed, counter = target_.control.random_counter;
  executor_->buffer(seed.buffer).write(seed.offset, &state.seed, sizeof state.seed);
  executor_->buffer(counter.buffer).write(counter.offset, &state.counter, sizeof state.counter);
}

std::span<const TicProfileEntry* const> Instance::profile() {
  if (!profile_) fail(TIC_INVALID_ARGUMENT, "the instance was made without TicInstanceDesc::profile");
  return profile_->entries();
}

}  // namespace tic::rt
