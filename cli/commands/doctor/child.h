// Runs code that uses a driver in a process of its own, so that a crash or a hang is only a result.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace tic::cli {

using Json = nlohmann::ordered_json;

// Drivers' names and messages need not be UTF-8.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// The process is a fork, so its parent must have no other thread and no device open.
class Child {
 public:
  // Sets members of `Outcome::facts` at once, so that they outlast a crash, and restarts the time limit.
  using Tell = std::function<void(const Json& members)>;
  using Work = std::function<void(const Tell&)>;

  struct Outcome {
    Json facts = Json::object();
    std::string error;  // what the work threw
    std::string death;  // such as "crashed (Segmentation fault)"; empty if the work came to its end
    bool has_hung = false;
    std::string output;  // the end of what it wrote to standard output and standard error
  };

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
  void take_facts();
  void stop();

  pid_t pid_ = 0;
  int facts_pipe_ = -1;
  int output_pipe_ = -1;
  std::chrono::seconds time_limit_;
  std::chrono::steady_clock::time_point last_heard_;
  std::string unparsed_;
  bool has_finished_work_ = false;
  Outcome outcome_;
};

}  // namespace tic::cli
