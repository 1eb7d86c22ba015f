// The C ABI's calls for snapshots and the state's hash.
#include "api/handles.h"
#include "instance/snapshot.h"

using namespace tic::rt;

namespace {

const TicKernel& hash_kernel(const Instance& instance) {
  const Bundle& bundle = instance.bundle();
  for (size_t i = bundle.kernel_count; i-- > 0;)
    if (bundle.kernels[i]->name == std::string_view("tic::state_hash")) return *bundle.kernels[i];
  fail(TIC_UNSUPPORTED, "'", bundle.name, "' cannot hash its state; build it with --exact or --state-hash");
}

}  // namespace

TicStatus tic_snapshot_create(TicInstance* instance, TicSnapshot** snapshot) {
  return guarded([&] {
    TicSnapshot*& result = output(snapshot, "snapshot");
    auto made = std::make_unique<TicSnapshot>();
    made->take(instance_of(instance));
    result = made.release();
  });
}

TicStatus tic_snapshot_take(TicInstance* instance, TicSnapshot* snapshot) {
  return guarded([&] { required(snapshot, "snapshot")->take(instance_of(instance)); });
}

TicStatus tic_snapshot_restore(TicInstance* instance, const TicSnapshot* snapshot) {
  return guarded(
      [&] { instance->go_on_with(required(snapshot, "snapshot")->restore(instance_of(instance))); });
}

size_t tic_snapshot_size(const TicSnapshot* snapshot) {
  size_t size = 0;
  for (size_t i = 0; snapshot && i < snapshot->buffers.size(); ++i) size += snapshot->buffers[i].copy.size;
  return size;
}

void tic_snapshot_destroy(TicSnapshot* snapshot) {
  if (snapshot) destroy(*snapshot->device(), [&] { delete snapshot; });
}

TicStatus tic_launch_state_hash(TicInstance* instance, uint64_t* ticket) {
  return guarded([&] {
    uint64_t& result = output(ticket, "ticket");
    Instance& current = instance_of(instance);
    current.launch(hash_kernel(current), nullptr, 0);
    result = current.result_ticket();
  });
}

TicStatus tic_read_state_hash(TicInstance* instance, uint64_t ticket, uint64_t* hash) {
  return guarded([&] {
    uint64_t& result = output(hash, "hash");
    Instance& current = instance_of(instance);
    current.read_result(hash_kernel(current), ticket, &result, sizeof result);
  });
}

TicStatus tic_state_hash(TicInstance* instance, uint64_t* hash) {
  uint64_t ticket = 0;
  if (hash) *hash = 0;
  const TicStatus status = tic_launch_state_hash(instance, &ticket);
  return status != TIC_OK ? status : tic_read_state_hash(instance, ticket, hash);
}
