#include "hardware_check/programs.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/error.h"

namespace tic::hardware_check {
namespace {

constexpr int cannot_use_device = 77, not_found = 127;

[[noreturn]] void become(const std::vector<std::string>& words, int output) {
  // A job that hangs is killed, and its program must not stay on the device.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
  execv(arguments[0], arguments.data());
  std::perror(arguments[0]);
  _exit(1);
}

}  // namespace

ProgramOutcome run_program(const std::vector<std::string>& words, const std::function<void()>& on_output) {
  int ends[2];
  const pid_t pid = pipe(ends) == 0 ? fork() : -1;
  if (pid < 0) cli::fail("cannot start '", words.front(), "'");
  if (pid == 0) become(words, ends[1]);
  close(ends[1]);
  std::string output;
  char buffer[4096];
  for (ssize_t count = 0; (count = read(ends[0], buffer, sizeof buffer)) > 0; on_output())
    output.append(buffer, count);
  close(ends[0]);
  output.erase(output.find_last_not_of('\n') + 1);
  int status = -1;
  waitpid(pid, &status, 0);
  if (WIFSIGNALED(status)) output += cli::concat("\nit was ended by signal ", WTERMSIG(status));
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return {code == 0, code == cannot_use_device || code == not_found, output};
}

}  // namespace tic::hardware_check
