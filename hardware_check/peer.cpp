#include "hardware_check/peer.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <sstream>

#include "cli/error.h"

namespace tic::hardware_check {
namespace {

constexpr int cannot_use_device = 77;

std::string read_until_closed(int pipe) {
  std::string text;
  char buffer[256];
  for (ssize_t count = 0; (count = read(pipe, buffer, sizeof buffer)) > 0;) text.append(buffer, count);
  close(pipe);
  return text.erase(text.find_last_not_of('\n') + 1);
}

}  // namespace

PeerResult time_peer(const std::filesystem::path& program, const std::string& device, double time_limit_ms) {
  const std::string limit = cli::concat(time_limit_ms);
  int ends[2];
  const pid_t pid = pipe(ends) == 0 ? fork() : -1;
  if (pid < 0) cli::fail("cannot start '", program.string(), "'");
  if (pid == 0) {
    // A job that hangs is killed, and its peer must not stay on the device.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    execl(program.c_str(), program.c_str(), device.c_str(), limit.c_str(), nullptr);
    std::perror(program.c_str());
    _exit(1);
  }
  close(ends[1]);
  const std::string output = read_until_closed(ends[0]);
  int status = -1;
  waitpid(pid, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == cannot_use_device) return {.refusal = output};
  bench::Timing timing;
  if (status != 0 || !(std::istringstream(output) >> timing.checksum >> timing.step_ms))
    cli::fail("the peer failed: ", output);
  return {.timing = timing};
}

}  // namespace tic::hardware_check
