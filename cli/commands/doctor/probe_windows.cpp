#include <windows.h>

#include <memory>

#include "cli/commands/doctor/probe.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

// Holds the request, and the handle to send the facts to.
constexpr char variable[] = "TIC_DOCTOR_PROBE";
constexpr DWORD pipe_capacity = 65536, poll_ms = 2, least_exception_code = 0x80000000;

void require(bool has_worked) {
  if (!has_worked)
    fail("cannot start a process: ", std::system_category().message(static_cast<int>(GetLastError())));
}

struct Pipe {
  Pipe() {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    HANDLE from = nullptr, to = nullptr;
    require(CreatePipe(&from, &to, &inherited, pipe_capacity));
    reader.reset(from);
    writer.reset(to);
  }

  std::string read_some() const {
    DWORD size = 0;
    if (!PeekNamedPipe(reader.get(), nullptr, 0, nullptr, &size, nullptr) || size == 0) return "";
    std::string text(size, '\0');
    text.resize(ReadFile(reader.get(), text.data(), size, &size, nullptr) ? size : 0);
    return text;
  }

  Handle reader{nullptr, CloseHandle}, writer{nullptr, CloseHandle};
};

Handle start_again(const Json& request, const Pipe& facts, const Pipe& output) {
  const Json order = {{"request", request}, {"pipe", reinterpret_cast<uintptr_t>(facts.writer.get())}};
  SetEnvironmentVariableA(variable, order.dump(-1, ' ', true, Json::error_handler_t::replace).c_str());
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdOutput = output.writer.get(),
                     .hStdError = output.writer.get()};
  PROCESS_INFORMATION child{};
  std::wstring program(UINT16_MAX, L'\0'), command = GetCommandLineW();
  GetModuleFileNameW(nullptr, program.data(), UINT16_MAX);
  require(CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                         &child));
  CloseHandle(child.hThread);
  return {child.hProcess, CloseHandle};
}

}  // namespace

Outcome run_probe(const Probe& /*probe*/, const Json& request, std::chrono::seconds time_limit) {
  const Pipe facts, output;
  const Handle child = start_again(request, facts, output);
  Outcome outcome;
  std::string unparsed;
  bool has_exited = false;
  for (Clock::time_point last_heard = Clock::now(); !has_exited && !outcome.has_hung;) {
    has_exited = WaitForSingleObject(child.get(), poll_ms) != WAIT_TIMEOUT;
    outcome.add_output(output.read_some());
    if (outcome.take_facts(unparsed += facts.read_some())) last_heard = Clock::now();
    outcome.has_hung = !has_exited && Clock::now() - last_heard > time_limit;
  }
  DWORD status = 0;
  GetExitCodeProcess(child.get(), &status);
  if (outcome.has_hung) {
    TerminateProcess(child.get(), 1);
    outcome.death = concat("hung (no answer in ", time_limit.count(), " s)");
  } else if (status >= least_exception_code) {
    outcome.death = concat("crashed (exception 0x", std::hex, status, ")");
  } else if (!outcome.has_finished_work) {
    outcome.death = concat("ended the process (exit status ", status, ")");
  }
  return outcome;
}

void serve_if_child(const Probe& probe) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return;
  const Json order = Json::parse(text);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  work_and_report([&](const Tell& tell) { probe(order.at("request"), tell); },
                  [&](std::string_view line) {
                    DWORD written = 0;
                    WriteFile(reinterpret_cast<HANDLE>(order.at("pipe").get<uintptr_t>()), line.data(),
                              static_cast<DWORD>(line.size()), &written, nullptr);
                  });
  TerminateProcess(GetCurrentProcess(), 0);
}

}  // namespace tic::cli
