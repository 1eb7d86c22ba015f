// Runs any work in a process of its own, on POSIX.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "cli/commands/doctor/outcome.h"

namespace tic::cli {

// The process is a fork, so its parent must have no other thread and no device open.
class Child {
 public:
  Child(const Work& work, std::chrono::seconds time_limit);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Waits a few milliseconds at most. Once it gives true, `outcome` is complete.
  bool has_ended();
  const Outcome& outcome() const { return outcome_; }

  static Outcome run(const Work& work, std::chrono::seconds time_limit);

 private:
  void read_pipes(int wait_ms);
  void stop();

  pid_t pid_ = 0;
  int facts_pipe_ = -1;
  int output_pipe_ = -1;
  std::chrono::seconds time_limit_;
  std::chrono::steady_clock::time_point last_heard_;
  std::string unparsed_;
  Outcome outcome_;
};

}  // namespace tic::cli
