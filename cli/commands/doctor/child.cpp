#include "cli/commands/doctor/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <thread>

#include "cli/error.h"

namespace tic::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr size_t pipe_capacity = 65536;
constexpr int poll_ms = 2;

void send(int pipe, std::string_view rest) {
  while (!rest.empty()) {
    const ssize_t written = write(pipe, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) rest.remove_prefix(written);
  }
}

[[noreturn]] void be_child(const Work& work, int facts_pipe, int output_pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  dup2(output_pipe, STDOUT_FILENO);
  dup2(output_pipe, STDERR_FILENO);
  work_and_report(work, [&](std::string_view line) { send(facts_pipe, line); });
  // The parent's destructors and exit handlers are the parent's to run.
  _exit(0);
}

std::string read_some(const pollfd& pipe) {
  if ((pipe.revents & POLLIN) == 0) return "";
  std::array<char, pipe_capacity> chunk;
  return {chunk.data(), static_cast<size_t>(std::max<ssize_t>(read(pipe.fd, chunk.data(), chunk.size()), 0))};
}

}  // namespace

Child::Child(const Work& work, std::chrono::seconds time_limit)
    : time_limit_(time_limit), last_heard_(Clock::now()) {
  // Otherwise both processes would write what is buffered.
  std::cout.flush();
  std::fflush(nullptr);
  // If our own parent ignored this signal, there would be no exit status to collect.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> facts = {-1, -1};
  std::array<int, 2> output = {-1, -1};
  pid_ = pipe2(facts.data(), O_CLOEXEC) == 0 && pipe2(output.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid_ < 0) fail("cannot start a process: ", std::strerror(errno));
  if (pid_ == 0) be_child(work, facts[1], output[1]);
  close(facts[1]);
  close(output[1]);
  facts_pipe_ = facts[0];
  output_pipe_ = output[0];
}

Child::~Child() {
  stop();
  close(facts_pipe_);
  close(output_pipe_);
}

void Child::read_pipes(int wait_ms) {
  std::array<pollfd, 2> pipes = {{{facts_pipe_, POLLIN}, {output_pipe_, POLLIN}}};
  if (poll(pipes.data(), pipes.size(), wait_ms) <= 0) return;
  unparsed_ += read_some(pipes[0]);
  outcome_.add_output(read_some(pipes[1]));
  // A closed pipe ends the wait at once.
  if (((pipes[0].revents | pipes[1].revents) & POLLIN) == 0) std::this_thread::sleep_for(wait_ms * 1ms);
}

void Child::stop() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  // A process stuck inside the kernel's half of a driver cannot be killed, and is left behind.
  const Clock::time_point deadline = Clock::now() + 2s;
  while (waitpid(pid_, nullptr, WNOHANG) == 0 && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
  pid_ = 0;
}

bool Child::has_ended() {
  if (pid_ == 0) return true;
  int status = 0;
  const bool has_exited = waitpid(pid_, &status, WNOHANG) != 0;
  read_pipes(has_exited ? 0 : poll_ms);
  if (outcome_.take_facts(unparsed_)) last_heard_ = Clock::now();
  if (has_exited) {
    pid_ = 0;
    if (WIFSIGNALED(status))
      outcome_.death = concat("crashed (", strsignal(WTERMSIG(status)), ")");
    else if (!outcome_.has_finished_work)
      outcome_.death = concat("ended the process (exit status ", WEXITSTATUS(status), ")");
  } else if (Clock::now() - last_heard_ > time_limit_) {
    stop();
    outcome_.has_hung = true;
    outcome_.death = concat("hung (no answer in ", time_limit_.count(), " s)");
  }
  return pid_ == 0;
}

Outcome Child::run(const Work& work, std::chrono::seconds time_limit) {
  Child child(work, time_limit);
  while (!child.has_ended()) {
  }
  return child.outcome();
}

}  // namespace tic::cli
