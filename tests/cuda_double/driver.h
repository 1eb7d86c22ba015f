// A double of NVIDIA's driver, for machines without a GPU. It interprets PTX, and is stricter than the real
// one: queued work runs as late as it may, fresh memory holds junk, and misuse is an error that goes to
// stderr.
//
// cuInit reads what to imitate from TIC_CUDA_DOUBLE, as in "version=10020 capability=70". See Settings.
#pragma once

#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "failure.h"
#include "images.h"
#include "memory.h"
#include "ptx/program.h"

#define TIC_EXPORT extern "C" __attribute__((visibility("default")))

namespace tic::cuda_double {

struct Settings {
  int version = 12040;
  int capability = 75;
  int devices = 1;
  int memory_mib = 4096;
  int compute_mode = 0;
  int init_result = 0;
  int refuses_ptx = 0;
  int drops_kernels = 0;   // takes them, reports success, and does not run them
  int rounds_down = 0;     // toward zero, where it should round to nearest
  int drops_all_work = 0;  // copies and fills too
  int reports_graphs = 0;  // a line on stderr when one is instantiated, updated or launched
};

using Command = std::function<void()>;
using Work = std::deque<Command>;

// CUDA_MEMSET_NODE_PARAMS.
struct Fill {
  CUdeviceptr to;
  size_t pitch;
  unsigned value, element_size;
  size_t width, height;
};

struct Node {
  std::optional<Fill> fill;  // otherwise it is a kernel
};

struct Graph {
  Work work;
  std::deque<Node> nodes;  // one for each command, unless it was captured
};

struct ExecutableGraph {
  Work work;
  const Graph* source;  // null once that is destroyed
};

enum class CaptureMode : unsigned { global, thread_only, relaxed };

struct Capture {
  CaptureMode mode;
  std::thread::id thread;
  Work work;
  bool is_invalidated = false;
};

struct Stream {
  // To the queue, or to the capture if there is one.
  void add(Command command);
  // Fails, and invalidates the capture, if there is one. `action` is what a capturing stream cannot do.
  void forbid_capture(const char* action);

  Work queue;
  std::optional<Capture> capture;
  uint64_t done = 0;
  uint64_t queried_end = 0;

  uint64_t end() const { return done + queue.size(); }
};

struct Event {
  Stream* stream = nullptr;
  uint64_t position = 0;
  bool was_queried = false;
  bool is_captured = false;
  bool has_timing = true;
};

struct Context {
  Context(int device, uint64_t size) : device(device), available(size) {}

  // Runs queued work up to a position. A fault in it spoils the context, as on a GPU.
  void advance(Stream& stream, uint64_t position);

  int device;
  int users = 0;
  uint64_t available;
  Memory memory{available};
  Images images;
  CUresult sticky_error = CUDA_SUCCESS;
  std::list<Stream> streams;
  std::list<Event> events;
  std::list<Program> modules;
  std::list<Graph> graphs;
  std::list<ExecutableGraph> executable_graphs;
};

struct Driver {
  std::mutex mutex;
  bool is_started = false;
  Settings settings;
  std::map<int, Context> contexts;  // the primary ones, by device
};

Driver& driver();
// This thread's.
Context& current_context();
void complain(std::string_view text);

// For calls such as waits and allocations. Fails, and invalidates captures, where CUDA's documentation of
// cuThreadExchangeStreamCaptureMode prohibits "potentially unsafe" calls.
void check_safe_for_captures(const char* action);

// CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelCall {
  const Kernel* kernel;
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  void **parameters, **extra;
};

// Each checks its arguments, and copies what it needs of them.
Command kernel_command(Context& context, const KernelCall& call);
Command fill_command(Context& context, CUdeviceptr to, unsigned word, size_t count);

// The object behind a handle, which must be one of these.
template <class T>
T& live(std::list<T>& objects, const T* handle, const char* kind) {
  for (T& object : objects)
    if (&object == handle) return object;
  fail(CUDA_ERROR_INVALID_HANDLE, "that is not a live ", kind, " of the current context");
}

template <class T>
void destroy(std::list<T>& objects, const T* handle) {
  objects.remove_if([&](const T& object) { return &object == handle; });
}

// The body of every entry point but those that work before cuInit.
CUresult call(const std::function<void()>& body);
// The same, for those that need a current context and fail once it is spoiled.
CUresult call_in_context(const std::function<void(Context&)>& body);

}  // namespace tic::cuda_double
