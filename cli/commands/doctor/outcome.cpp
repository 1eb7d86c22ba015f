#include "cli/commands/doctor/outcome.h"

#include <cstdio>

namespace tic::cli {

void work_and_report(const Work& work, const std::function<void(std::string_view)>& send) {
  std::string error;
  try {
    work([&](const Json& members) { send(to_text(members) + '\n'); });
  } catch (const std::exception& thrown) {
    error = thrown.what();
  } catch (...) {
    error = "an unknown exception was thrown";
  }
  std::fflush(nullptr);
  send(to_text(error) + '\n');
}

bool Outcome::take_facts(std::string& unparsed) {
  const bool has_line = unparsed.find('\n') != std::string::npos;
  for (size_t end = unparsed.find('\n'); end != std::string::npos; end = unparsed.find('\n')) {
    const Json message = Json::parse(unparsed.substr(0, end), nullptr, false);
    unparsed.erase(0, end + 1);
    if (message.is_object()) facts.update(message, true);
    if (!message.is_string()) continue;
    error = message;
    has_finished_work = true;
  }
  return has_line;
}

void Outcome::add_output(std::string_view text) {
  constexpr size_t kept = 2000;
  output += text;
  if (output.size() > kept) output.erase(0, output.size() - kept);
}

}  // namespace tic::cli
