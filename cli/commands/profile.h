// What `run --profile` shows and writes.
#pragma once

#include <filesystem>
#include <tic/runtime.hpp>
#include <vector>

namespace tic::cli {

void print_profile(const runtime::Device& device, runtime::Instance& instance);

// Each run of a kernel, loop or task, for a file in the Trace Event format that Perfetto and Chrome open.
class Trace {
 public:
  // Later runs go on a track of their own.
  void begin_device(const runtime::Device& device);
  // A TicTraceCallback whose user is the trace.
  static void record(void* trace, const TicProfileEntry* run, double start);
  void write(const std::filesystem::path& path) const;

 private:
  struct Span {
    std::string name, source;
    size_t device;
    double start, seconds;
  };

  std::vector<std::string> devices;
  std::vector<Span> spans;
  size_t dropped = 0;
};

}  // namespace tic::cli
