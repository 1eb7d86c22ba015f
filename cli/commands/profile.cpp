#include "cli/commands/profile.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands/devices.h"
#include "cli/commands/table.h"
#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

// A viewer is slow beyond this, and a window left open would fill the memory.
constexpr size_t max_spans = 500'000;

std::string fixed(double value, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), value);
}

const char* part_name(const TicProfileEntry& entry) {
  return entry.kind == TIC_PROFILE_PARALLEL_LOOP ? "parallel loop" : "serial code";
}

}  // namespace

void print_profile(const runtime::Device& device, runtime::Instance& instance) {
  const runtime::List<TicProfileEntry> entries = value_of(instance.profile());
  double total_seconds = 0;
  for (const TicProfileEntry* entry : entries)
    if (entry->kind == TIC_PROFILE_KERNEL) total_seconds += entry->seconds;

  Table table = {{"kernel", "source", "runs", "total ms", "mean us", "share"}};
  for (const TicProfileEntry* entry : entries) {
    const double milliseconds = 1e3 * entry->seconds;
    table.push_back(
        {entry->kind == TIC_PROFILE_KERNEL ? entry->kernel->name : concat("  ", part_name(*entry)),
         format_source(entry->file, entry->line), concat(entry->count), fixed(milliseconds, 3),
         fixed(1e3 * milliseconds / static_cast<double>(entry->count), 1),
         fixed(total_seconds > 0 ? 100 * entry->seconds / total_seconds : 0, 1) + "%"});
  }
  std::cerr << "profile of " << describe(device) << '\n';
  print_table(std::cerr, table, "llrrrr");
}

void Trace::begin_device(const runtime::Device& device) { devices.push_back(describe(device)); }

void Trace::record(void* trace, const TicProfileEntry* run, double start) {
  auto& self = *static_cast<Trace*>(trace);
  if (self.spans.size() == max_spans) return void(++self.dropped);
  std::string source = format_source(run->file, run->line);
  std::string name =
      run->kind == TIC_PROFILE_KERNEL ? run->kernel->name : concat(part_name(*run), " ", source);
  self.spans.push_back({std::move(name), std::move(source), self.devices.size(), start, run->seconds});
}

void Trace::write(const std::filesystem::path& path) const {
  using Json = nlohmann::json;
  Json events = Json::array();
  for (size_t k = 0; k < devices.size(); ++k)
    events.push_back(
        {{"ph", "M"}, {"name", "thread_name"}, {"pid", 1}, {"tid", k + 1}, {"args", {{"name", devices[k]}}}});
  const double origin = spans.empty() ? 0 : std::ranges::min_element(spans, {}, &Span::start)->start;
  constexpr double microseconds = 1e6;
  for (const Span& span : spans)
    events.push_back({{"ph", "X"},
                      {"name", span.name},
                      {"pid", 1},
                      {"tid", span.device},
                      {"ts", (span.start - origin) * microseconds},
                      {"dur", span.seconds * microseconds},
                      {"args", {{"source", span.source}}}});
  write_file(
      path,
      Json{{"traceEvents", std::move(events)}}.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  if (dropped > 0)
    std::cerr << "note: the trace has the first " << max_spans << " runs, and lacks " << dropped << '\n';
}

}  // namespace tic::cli
