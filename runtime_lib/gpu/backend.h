// All that a GPU API implements: memory, code, and a stream of commands. The rest of this folder is written
// once on top of it, and has validated and ordered whatever arrives here.
//
// Every call but a destructor is made inside Backend::enter. A failure is an Error.
#pragma once

#include <cstring>

#include "devices/device.h"
#include "gpu/image.h"
#include "job.h"

namespace tic::rt::gpu {

// How an API differs from Vulkan, where that saves work.
struct Traits {
  bool is_adopted = false;  // the caller made the device, and may wrap its own memory
  bool records = false;     // has Stream::divert
  bool replays = false;     // has Stream::replay
  // A handle is an address. Then a binding may be empty, and has no buffer.
  bool has_addresses = false;
  // Each command waits for those before it, so there are no barriers.
  bool orders_commands = false;
  // The driver takes an upload of any size at once, and makes reading or destroying a buffer safe by itself.
  bool tracks_buffers = false;
  // A longer upload of a plan's is copied from a host buffer.
  size_t longest_upload = SIZE_MAX;
  bool takes_binding_sets = false;
  // A validation layer is watching, which takes a task to touch every byte that it binds.
  bool is_validated = false;
  // In one task. OpenGL counts the storage images with the buffers too.
  uint32_t storage_images = 0, sampled_images = 0, written_bindings = UINT32_MAX;
};

// As TicLimits::offset_alignment: an array at any offset is copied.
constexpr uint32_t only_offset_zero = UINT32_MAX;

enum class Residence {
  device,  // for tasks
  host,    // for transfers
};

struct Buffer {
  Buffer(uint64_t handle, size_t size, std::byte* mapped = nullptr)
      : handle(handle), size(size), mapped(mapped) {}
  Buffer(const Buffer&) = delete;
  virtual ~Buffer() = default;

  // Of a host buffer, after the commands that write it. An API that does not keep it mapped overrides this.
  virtual void read(size_t offset, void* data, size_t count) { std::memcpy(data, mapped + offset, count); }

  uint64_t handle;  // as in TicFieldStorage
  size_t size;
  std::byte* mapped;  // coherent; every host buffer has it, unless the driver `tracks_buffers`
  bool is_callers = false;
};

struct Range {
  Range part(size_t start, size_t length) const { return {buffer, offset + start, length}; }

  const Buffer* buffer = nullptr;
  size_t offset = 0, size = 0;
};

inline Range all_of(const Buffer& buffer) { return {&buffer, 0, buffer.size}; }

// One task, ready to dispatch.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
};

// A bundle's code on the device.
class Code {
 public:
  virtual ~Code() = default;
  // Called once for a task, unless it fails, and by one thread at a time.
  virtual std::unique_ptr<Pipeline> compile(size_t task) = 0;
};

// For an API whose bindings are objects that must outlive their dispatches.
class BindingPool {
 public:
  virtual ~BindingPool() = default;
  // The task has some binding.
  virtual uint64_t bind(const Task& task, const Pipeline& pipeline, std::span<const Range> ranges,
                        std::span<const BoundImage> images) = 0;
  // Takes back all that it has given, which the device has finished with.
  virtual void reset() = 0;
};

struct DispatchCommand {
  const Task& task;
  const Pipeline& pipeline;
  std::span<const Range> ranges;  // one for each of the task's bindings
  uint64_t bindings;              // the same from a BindingPool, or 0
  std::span<const std::byte> push;
  uint32_t groups;
  Range indirect;                      // if it has a buffer, that holds the counts in place of `groups`
  std::span<const BoundImage> images;  // one for each of the task's
};

// A point in a stream. It has been reached until it is first submitted.
class Fence {
 public:
  virtual ~Fence() = default;
  // Gives whether the device has passed it. Even if it `blocks` it may give up, to let other threads enter.
  virtual bool wait(bool blocks) = 0;
};

// Readings of the device's clock.
class Timestamps {
 public:
  virtual ~Timestamps() = default;
  // A command of the stream that made them: reads the clock when the commands before it have ended.
  // If that stream can be diverted, slots beyond the count that they were made with are added as they come.
  virtual void write(size_t slot) = 0;
  // After a fence that follows both.
  virtual double seconds_between(size_t first, size_t second) = 0;
};

// Commands for the device's one queue, from one thread at a time. They may overlap, unless a barrier stands
// between them. No size is zero.
class Stream {
 public:
  virtual ~Stream() = default;

  // Later commands wait for all earlier ones, and see their writes. That includes the commands of other
  // streams and of the caller, from before the latest submit(), divert() or expect_others().
  virtual void barrier() = 0;
  virtual void expect_others() {}
  virtual void copy(const Range& from, const Range& to) = 0;
  // One copy for each stretch, none of which overlap.
  virtual void scatter(const Buffer& from, const Buffer& to, std::span<const Stretch> stretches) {
    for (const Stretch& each : stretches) copy({&from, each.from, each.size}, {&to, each.to, each.size});
  }
  // All of the image. The range starts at a multiple of a texel's size.
  virtual void copy_image(const Image& image, const Range& texels, Direction direction) = 0;
  // These two enclose the dispatches of a launch that bind the image.
  virtual void borrow_image(const BoundImage&) {}
  virtual void return_image(const BoundImage&) {}
  // These two write whole words. An upload has at most 64 KiB, unless the driver `tracks_buffers`.
  virtual void fill(const Range& to, uint32_t word) = 0;
  virtual void upload(const Range& to, const void* data) = 0;
  virtual void dispatch(const DispatchCommand& command) = 0;
  // Has the device start on the commands so far. Once `fence`, which may be null, has been reached, the host
  // sees their writes. So does any command that the caller gives after one with a fence.
  virtual void submit(Fence* fence) = 0;
  // The same, but commands of little `work`, in simple instructions, may be held to share a submission. That
  // lasts at most until flush(), a blocking wait for them, or any stream's submit().
  virtual void submit_soon(Fence& fence, double /*work*/) { submit(&fence); }
  virtual void flush() {}
  // Only abandon() may follow. Both may be called outside Backend::enter.
  virtual void drop_held() noexcept {}
  // After a failure: drops the commands since the last submit, leaves those that are held, and waits for the
  // rest. Gives false if the caller's capture forbids that.
  virtual bool abandon() noexcept = 0;

  virtual std::unique_ptr<Fence> make_fence() = 0;
  // Each is null if the device has none.
  virtual std::unique_ptr<BindingPool> make_binding_pool() { return nullptr; }
  virtual std::unique_ptr<Timestamps> make_timestamps(size_t) { return nullptr; }

  // Commands go into the caller's command buffer, and nothing is submitted, until this is called with null.
  // Whatever the caller records after that sees their writes.
  virtual void divert(void*) {}
  // The job gives dispatches and uploads, which depend only on the inputs. If those are the same as last time
  // for this key, the device may repeat the commands without it.
  virtual void replay(size_t /*key*/, std::string_view /*inputs*/, Job commands) { commands(); }
  // Whether all work has ended, the caller's too. It is asked only after a capture.
  virtual bool is_idle() { return true; }
};

// Safe to share between threads.
class Backend {
 public:
  virtual ~Backend() = default;

  // Runs `job` where the API can be called. It may be nested. `action` completes "could not ...".
  virtual void enter(std::string_view /*action*/, Job job) { job(); }
  // `size` is whole words, and at least one. The contents start undefined. The buffer outlives its commands.
  virtual std::unique_ptr<Buffer> allocate(size_t size, Residence residence) = 0;
  // Whether a task can be given that image so or, if it is null, one that `make_image` makes in that shape.
  virtual bool can_bind(const ImageBinding&, const TextureShape&, const Image*) { return false; }
  // Its first use must be a copy to it. It outlives its commands.
  virtual std::unique_ptr<Image> make_image(const TextureShape&) { return nullptr; }
  // For debuggers.
  virtual void set_name(const Buffer&, const std::string&) {}
  // The result may refer to both, but not while being destroyed.
  virtual std::unique_ptr<Code> load(const Bundle& bundle, const Target& target) = 0;
  virtual std::unique_ptr<Stream> open_stream() = 0;
  // Whether the caller is gathering the queue's commands, to run them at any later time. It may be called
  // outside `enter`.
  virtual bool is_capturing() { return false; }

  TicDeviceInfo info{};
  Traits traits;
};

// The whole device, for a backend's DeviceDriver to give.
std::shared_ptr<Device> make_device(std::shared_ptr<Backend> backend);

}  // namespace tic::rt::gpu
