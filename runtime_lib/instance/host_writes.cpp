#include "instance/host_writes.h"

#include <algorithm>

#include "error.h"

namespace tic::rt {

// The device and the executor exist while a write of theirs is on the list.
struct HostWrites::Writer {
  const Device& device;
  Executor& executor;
  std::mutex mutex;  // taken before the list's
};

namespace {

struct Write {
  Extent extent;
  std::shared_ptr<HostWrites::Writer> writer;
  uint64_t launch;
};

std::mutex list_mutex;
const system::AfterFork unlock([] { std::construct_at(&list_mutex); });

// Never destroyed, since a static object of the program may own an instance.
std::vector<Write>& pending_writes() {
  static auto* writes = new std::vector<Write>;
  return *writes;
}

std::shared_ptr<HostWrites::Writer> first_writer(const Extent& extent, const HostWrites::Writer* except) {
  const std::lock_guard lock(list_mutex);
  for (const Write& write : pending_writes()) {
    if (write.writer.get() == except || !write.extent.overlaps(extent)) continue;
    write.writer->device.require_usable();
    return write.writer;
  }
  return nullptr;
}

}  // namespace

HostWrites::HostWrites(const Device& device, Executor& executor) : writer_(new Writer{device, executor}) {
  pending_writes();  // so that the destructor cannot be the one to allocate it
}

HostWrites::~HostWrites() {
  const std::lock_guard lock(writer_->mutex);
  forget(*writer_);
}

void HostWrites::forget(const Writer& writer, uint64_t before_launch) {
  const std::lock_guard lock(list_mutex);
  std::erase_if(pending_writes(), [&](const Write& write) {
    return write.writer.get() == &writer && write.launch < before_launch;
  });
  are_any_pending_ = !pending_writes().empty();
}

void HostWrites::deliver(const Extent& extent, const HostWrites* except) {
  const Writer* own = except ? except->writer_.get() : nullptr;
  while (const std::shared_ptr<Writer> writer = first_writer(extent, own)) {
    const std::lock_guard lock(writer->mutex);
    // Its own thread may have waited for it, or destroyed it, meanwhile.
    if (first_writer(extent, own) != writer) continue;
    writer->executor.wait();
    forget(*writer);
  }
}

void HostWrites::exclusively(Job job) {
  const std::lock_guard lock(writer_->mutex);
  try {
    job();
  } catch (const Error& error) {
    // Nothing more will arrive, and the caller may free the arrays.
    if (error.status == TIC_DEVICE_LOST) {
      has_reported_loss_ = true;
      forget(*writer_);
    }
    throw;
  }
}

void HostWrites::launch(const Launch& launch, Job start) {
  exclusively([&] {
    bool has_added = false;
    for (const ArrayView& view : launch.arrays) {
      // A profiled launch is waited for at once, and its trace callback may use the arrays elsewhere.
      if (!view.host || !view.writable || launch.timings) continue;
      const std::lock_guard lock(list_mutex);
      pending_writes().push_back({view.extent(), writer_, launches_});
      are_any_pending_ = has_added = true;
    }
    start();
    ++launches_;
    // The executor's queue has delivered those, to make room.
    if (has_added && launches_ > max_launches_in_flight) forget(*writer_, launches_ - max_launches_in_flight);
  });
}

bool HostWrites::finished() {
  bool has_finished = false;
  exclusively([&] { has_finished = writer_->executor.finished(); });
  return has_finished;
}

void HostWrites::wait() {
  exclusively([&] {
    writer_->executor.wait();
    if (are_any_pending_) forget(*writer_);
  });
}

}  // namespace tic::rt
