// The doctor's report as text.
#include <iomanip>
#include <sstream>

#include "cli/commands/doctor/doctor.h"
#include "cli/commands/table.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

using Strings = std::vector<std::string>;

// Each line of `text` goes in a column to the right of `label`.
void print_fact(std::ostream& out, int indent, std::string label, const std::string& text) {
  constexpr int text_column = 18;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); label.clear())
    out << std::string(indent, ' ') << std::left << std::setw(text_column - indent) << label << line << '\n';
}

void print_fault(std::ostream& out, int indent, const Json& entry) {
  for (const char* key : {"reason", "remedy", "output"}) print_fact(out, indent, key, entry.value(key, ""));
}

std::string format_limits(const Json& limits) {
  const uint32_t alignment = limits.at("offset_alignment");
  return concat(
      limits.at("buffer_count"), " buffers of ", format_size(limits.at("buffer_size")),
      alignment == UINT32_MAX ? " at offset 0; " : concat(" at offsets aligned to ", alignment, " B; "),
      limits.at("push_size"), " B of arguments\n", limits.at("group_count"), " groups of ",
      limits.at("group_size"), " invocations");
}

const char* format_status(const Json& device) {
  const std::string status = device.at("status");
  if (status == "passed") return "smoke kernel passed";
  if (status == "untested") return "opened, but not tested";
  return status == "missing" ? "not usable" : "FAILED";
}

void print_device(std::ostream& out, const Json& device) {
  out << "  " << device.at("select").get<std::string>() << ": ";
  if (device.contains("name"))
    out << device.at("name").get<std::string>() << (device.at("software") ? " [software]" : "") << ": ";
  out << format_status(device) << '\n';
  print_fact(out, 4, "driver", device.value("driver", ""));
  if (device.contains("threads")) print_fact(out, 4, "threads", concat(device.at("threads")));
  if (device.contains("capabilities")) {
    const Strings capabilities = device.at("capabilities");
    print_fact(out, 4, "capabilities", capabilities.empty() ? "none" : join(capabilities));
  }
  if (device.contains("exact"))
    print_fact(out, 4, "--exact", device["exact"].value("reason", "its arithmetic passed the trial"));
  if (device.contains("limits")) print_fact(out, 4, "limits", format_limits(device.at("limits")));
  for (const std::string& note : device.value("notes", Strings())) print_fact(out, 4, "note", note);
  print_fault(out, 4, device);
}

void print_target(std::ostream& out, const Json& target) {
  const std::string status = target.at("status");
  out << '\n' << target.at("target").get<std::string>();
  if (status != "present") out << (status == "missing" ? ": missing" : ": FAILED");
  out << '\n';
  print_fault(out, 2, target);
  for (const Json& device : target.at("devices")) print_device(out, device);
}

}  // namespace

void print_report(std::ostream& out, const Json& report) {
  out << "versions\n";
  for (const auto& [name, tool] : report.at("versions").items()) {
    const std::string path =
        tool.contains("path") ? concat(" (", tool.at("path").get<std::string>(), ")") : "";
    print_fact(out, 2, name, tool.value("version", "missing") + path);
    print_fault(out, 4, tool);
  }
  for (const Json& target : report.at("targets")) print_target(out, target);
  out << '\n';
  for (const std::string& note : report.at("notes").get<Strings>()) out << "note: " << note << '\n';
  for (const std::string& problem : report.at("problems").get<Strings>())
    out << "problem: " << problem << '\n';
  if (report.at("problems").empty()) out << "no problem found\n";
}

}  // namespace tic::cli
