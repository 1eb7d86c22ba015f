// What a target implements. Everything that reaches a device has been validated above it.
//
//   Device    makes Memory, and a Program for each bundle
//   Program   a bundle's code on one device, shared by its instances; makes Executors
//   Executor  the device's half of one instance: its buffers and its launches in flight
#pragma once

#include <tic/runtime.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "bundle/bundle.h"

namespace tic::rt {

class Device;

class Memory {
 public:
  virtual ~Memory() = default;

  // Null unless the host can address it.
  virtual std::byte* host_address() { return nullptr; }
  // As in TicFieldStorage.
  virtual uint64_t native_handle() const = 0;
  // Both come after every launch made so far, and have finished when they return.
  virtual void read(size_t offset, void* data, size_t size) = 0;
  virtual void write(size_t offset, const void* data, size_t size) = 0;
};

}  // namespace tic::rt

struct TicBuffer {
  std::shared_ptr<tic::rt::Device> device;
  std::shared_ptr<tic::rt::Memory> memory;
  size_t size;
  TicImageShape image{};  // has a format if the memory stands for a caller's image
};

namespace tic::rt {

struct ArrayView {
  std::byte* host = nullptr;          // either this,
  const TicBuffer* buffer = nullptr;  // or this and an offset
  size_t offset = 0;
  size_t size = 0;
  bool writable = false;
};

struct Timing {
  using Clock = std::chrono::steady_clock;

  void add_since(Clock::time_point start);

  TicProfileEntry entry{};
  TicTraceCallback trace = nullptr;
  void* trace_user = nullptr;
};

struct Launch {
  const Kernel& kernel;
  const KernelCode& code;  // to run; if it is packed, the arguments and arrays are too
  const std::byte* arguments;
  std::span<const ArrayView> arrays;  // by slot
  Timing* timings;                    // by site; null unless profiling
};

// Where the host finds the control words once launches have ended: in buffer 0, or in a copy.
struct ControlView {
  std::byte* fault = nullptr;
  std::byte* result = nullptr;
  std::byte* log_count = nullptr;
};

// Takes what recorded launches have left for the host.
class OutputReader {
 public:
  virtual void take_result(const Kernel& kernel, const std::byte* result) = 0;
  // Each points at a copy of that part of buffer 0.
  virtual void take_log(const std::byte* log) = 0;
  virtual void take_fault(const std::byte* fault) = 0;

 protected:
  ~OutputReader() = default;
};

// Puts an executor's launches into the caller's command buffers.
class Recorder {
 public:
  virtual void begin(void* commands, uint64_t frame) = 0;
  virtual void record(const Launch& launch) = 0;
  virtual void end() = 0;
  virtual void retire(uint64_t frame, OutputReader& reader) = 0;
  virtual bool has_unretired_frames() const = 0;

 protected:
  ~Recorder() = default;
};

class Executor {
 public:
  virtual ~Executor() = default;

  virtual Memory& buffer(size_t index) = 0;
  virtual ControlView control() = 0;
  // Does any one-off work that launch() would, so that a profile can leave it out.
  virtual void prepare(const KernelCode&) {}
  // Gives true if the kernel has already ended.
  virtual bool launch(const Launch& launch) = 0;
  // Whether wait() would return at once.
  virtual bool finished() = 0;
  virtual void wait() = 0;
  // Null if the device has no command buffers.
  virtual Recorder* recorder() { return nullptr; }
};

// May refer to its bundle, but not while being destroyed: the device's cache can outlive the bundle.
class Program {
 public:
  virtual ~Program() = default;
  virtual std::unique_ptr<Executor> instantiate() = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  const TicDeviceInfo& info() const { return info_; }
  // Zeroed.
  virtual std::shared_ptr<Memory> allocate(size_t size) = 0;
  // Valid while both the device and the bundle exist.
  Program& program_for(const std::shared_ptr<const Bundle>& bundle, const Target& target);

 protected:
  // The bundle has been checked against `info_`. Tasks that no launch names may exceed its limits.
  virtual std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) = 0;

  TicDeviceInfo info_{};

 private:
  struct CachedProgram {
    std::weak_ptr<const Bundle> bundle;
    std::unique_ptr<Program> program;
  };
  std::mutex programs_mutex_;
  std::vector<CachedProgram> programs_;
};

// A null target is the CPU.
size_t count_devices(const char* target);
std::shared_ptr<Device> create_device(const TicDeviceDesc& desc);

}  // namespace tic::rt
