// What a target implements. Everything that reaches a device has been validated above it.
//
//   Device    makes Memory, and a Program for each bundle
//   Program   a bundle's code on one device, shared by its instances; makes Executors
//   Executor  the device's half of one instance: its buffers and its launches in flight
//
// The CPU implements these. All GPUs share the ones in gpu/, and implement gpu/backend.h.
#pragma once

#include <tic/runtime.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "bundle/bundle.h"
#include "system/system.h"

namespace tic::rt {

class Device;
struct Box;

// Where bytes really lie, however often the caller has wrapped them.
struct Extent {
  // CUDA's addresses and the host's never coincide, unless they are of the same memory.
  enum class Kind { addresses, buffer, image };

  static Extent at(uint64_t address, size_t size) { return {Kind::addresses, 0, address, size}; }
  static Extent at(const void* host, size_t size) { return at(reinterpret_cast<uintptr_t>(host), size); }
  static Extent of_image(uint64_t handle) { return {Kind::image, handle, 0, 1}; }

  bool overlaps(const Extent& other) const {
    return kind == other.kind && handle == other.handle && overlap(start, size, other.start, other.size);
  }

  Kind kind;
  uint64_t handle, start, size;
};

struct Stretch {
  size_t from, to, size;
};

class Memory {
 public:
  virtual ~Memory() = default;

  // Null unless the host can address it.
  virtual std::byte* host_address() { return nullptr; }
  // As in TicFieldStorage.
  virtual uint64_t native_handle() const = 0;
  // From now on the caller may use these bytes through that handle.
  virtual void expose(size_t /*offset*/, size_t /*size*/) {}
  virtual Extent extent(size_t offset, size_t size) const = 0;
  // These come after every launch made so far, and have finished when they return.
  virtual void read(size_t offset, void* data, size_t size) = 0;
  virtual void write(size_t offset, const void* data, size_t size) = 0;
  // Without passing through the host. `source` is other memory of the same device.
  virtual void copy_from(Memory& source, std::span<const Stretch> stretches) = 0;
};

}  // namespace tic::rt

struct TicBuffer {
  std::shared_ptr<tic::rt::Device> device;
  std::shared_ptr<tic::rt::Memory> memory;
  size_t size;
  tic::rt::TextureShape image{};  // has a format if the memory stands for a caller's image
};

namespace tic::rt {

struct ArrayView {
  Extent extent() const { return buffer ? buffer->memory->extent(offset, size) : Extent::at(host, size); }

  std::byte* host = nullptr;          // either this,
  const TicBuffer* buffer = nullptr;  // or this and an offset
  size_t offset = 0;
  size_t size = 0;
  bool writable = false;
  TextureShape texture{};  // as much of one as the kernel uses
};

// What a snapshot holds of one of an instance's buffers. The stretches go from that to the copy.
struct SavedBuffer {
  size_t index;
  std::vector<Stretch> stretches;
  TicBuffer copy;
};

enum class Rollback : bool { take, restore };

struct Timing {
  using Clock = std::chrono::steady_clock;

  void add(Clock::time_point start, double seconds);
  void add_since(Clock::time_point start);

  TicProfileEntry entry{};
  TicTraceCallback trace = nullptr;
  void* trace_user = nullptr;
};

struct Launch {
  const Kernel& kernel;
  const KernelCode& code;  // to run; it may be the packed code, but the rest is the plain one's
  const std::byte* arguments;
  std::span<const ArrayView> arrays;  // by slot
  Timing* timings;                    // by site; null unless profiling
};

// Where the host finds the control words once launches have ended: in place, or in a copy.
struct ControlView {
  std::byte* fault = nullptr;
  std::byte* result = nullptr;
  std::byte* log_count = nullptr;
};

// Takes what recorded launches have left for the host.
class OutputReader {
 public:
  // Each points at a copy of those control words.
  virtual void take_log(const std::byte* log) = 0;
  virtual void take_fault(const std::byte* fault) = 0;

 protected:
  ~OutputReader() = default;
};

class Executor;

// Puts an executor's launches into the caller's command buffers.
class Recorder {
 public:
  virtual void begin(void* commands, uint64_t frame) = 0;
  // `whole` is the kernel's, and is given with the launch's timings. Both get their runs at retire().
  virtual void record(const Launch& launch, uint64_t ticket, Timing* whole) = 0;
  // These two take the bytes now.
  virtual void write(const TicField& field, const Box& box, const std::byte* packed) = 0;
  virtual void write(const TicBuffer& buffer, size_t offset, const void* data, size_t size) = 0;
  virtual void end() = 0;
  virtual void retire(uint64_t frame, OutputReader& reader) = 0;
  // Of a retired launch. The ticket 0 stands for the kernel's latest.
  virtual void read_result(const Kernel& kernel, uint64_t ticket, void* data) = 0;
  virtual bool has_unretired_frames() const = 0;
  // Waits for what the caller has submitted, and gives whether every unretired frame has then run.
  virtual bool catch_up() = 0;
  // Has the device keep this executor and its code, which commands that have yet to run refer to.
  virtual void outlive_instance(std::unique_ptr<Executor> self, std::shared_ptr<const Bundle> bundle) = 0;

 protected:
  ~Recorder() = default;
};

// A launch first delivers the host arrays of the oldest, rather than make more.
constexpr size_t max_launches_in_flight = 32;

class Executor {
 public:
  virtual ~Executor() = default;

  // A launch of any instance keeps what it uses of these alive.
  virtual std::shared_ptr<Memory> shared_buffer(size_t index) = 0;
  Memory& buffer(size_t index) { return *shared_buffer(index); }
  // Makes a scratch buffer at least this large, or fails and leaves it as it is. Growing leaves its contents
  // undefined, and launches that have yet to run keep the old memory.
  virtual void reserve(size_t index, size_t size) = 0;
  virtual ControlView control() = 0;
  // Does any one-off work that launch() would, so that a profile can leave it out.
  virtual void prepare(const Kernel&, const KernelCode&) {}
  // Gives true if the kernel has already ended.
  virtual bool launch(const Launch& launch) = 0;
  // In order with the launches, and like them recorded or captured if the caller is doing that.
  virtual void copy_state(std::span<const SavedBuffer> snapshot, Rollback way) = 0;
  // Whether wait() would return at once.
  virtual bool finished() = 0;
  virtual void wait() = 0;
  // Null if the device has no command buffers.
  virtual Recorder* recorder() { return nullptr; }
  // Whether the caller is capturing the stream. Then launch() adds to the caller's graph, which may run at
  // any later time, and nothing can be waited for but launches from before.
  virtual bool is_capturing() { return false; }
};

// May refer to its bundle, but not while being destroyed: the device's cache can outlive the bundle.
class Program {
 public:
  virtual ~Program() = default;
  // The instance's own target has the program's tasks, and outlives the executor.
  virtual std::unique_ptr<Executor> instantiate(const Target& target) = 0;

  std::atomic<bool> has_passed_trials = false;  // of its arithmetic, which an exact bundle has
};

class Device {
 public:
  virtual ~Device() = default;

  const TicDeviceInfo& info() const { return info_; }
  bool is_gpu() const { return info_.cpu_variant == nullptr; }
  bool is_inherited() const { return generation_ != system::process_generation(); }
  // A driver's threads and its hold on the GPU do not survive a fork, so the child must not even clean up.
  bool is_left_behind() const { return is_gpu() && is_inherited(); }
  void require_usable() const;
  // Zeroed.
  virtual std::shared_ptr<Memory> allocate(size_t size) = 0;
  // Valid while both the device and the bundle exist.
  Program& program_for(const std::shared_ptr<const Bundle>& bundle);

 protected:
  // The bundle has been checked against `info_`. Tasks that no launch names may exceed its limits.
  virtual std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) = 0;

  TicDeviceInfo info_{};

 private:
  struct CachedProgram {
    std::weak_ptr<const Bundle> bundle;
    std::unique_ptr<Program> program;
  };
  uint32_t generation_ = system::process_generation();
  std::mutex programs_mutex_;
  std::vector<CachedProgram> programs_;
};

// What each folder of devices/ defines, as `driver`.
struct DeviceDriver {
  // Fails if a parent process had started the driver before it forked this one. `target` is for the message.
  void claim(const char* target);

  // Both fail with TIC_NO_DEVICE, naming the cause and the remedy, if there is none.
  size_t (*count)();
  std::shared_ptr<Device> (*create)(const TicDeviceDesc& desc);
  bool survives_fork = false;
  std::atomic<uint32_t> starter = 0;  // the process generation that started it, or 0
};

struct ListedDevice {
  const char* target;
  DeviceDriver* driver;  // null if the build has left it out
  const char* option;    // of CMake, that puts it in; null if only Windows can have it
};

// The CPU is first. The build writes this function.
std::span<const ListedDevice> device_list();

// A null target is the CPU.
size_t count_devices(const char* target);
std::shared_ptr<Device> create_device(const TicDeviceDesc& desc);

}  // namespace tic::rt
