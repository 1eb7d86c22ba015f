#include "compiler/driver/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

namespace tic::compiler {
namespace {

using Json = nlohmann::ordered_json;
using Entry = Diagnostics::Entry;
using Groups = std::vector<std::vector<Entry>>;

Json entry_json(const Entry& entry) {
  Json json{{"severity", entry.severity}, {"message", entry.text}};
  if (!entry.file.empty()) json["file"] = entry.file;
  if (entry.line != 0) json.update({{"line", entry.line}, {"column", entry.column}});
  return json;
}

Json to_json(const Groups& groups) {
  Json list = Json::array();
  for (const std::vector<Entry>& group : groups) {
    Json& json = list.emplace_back(entry_json(group[0]));
    json["notes"] = Json::array();
    for (const Entry& note : std::span(group).subspan(1)) json["notes"].push_back(entry_json(note));
  }
  return {{"diagnostics", list}};
}

std::string uri_of(const std::string& file) {
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (char c : file)
    uri += llvm::isAlnum(c) || llvm::is_contained("/.-_~", c) ? std::string(1, c)
                                                              : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

Json sarif_location(const Entry& entry) {
  if (entry.file.empty()) return Json::object();
  Json place{{"artifactLocation", {{"uri", uri_of(entry.file)}}}};
  if (entry.line != 0)
    place["region"] = {{"startLine", entry.line}, {"startColumn", std::max(entry.column, 1U)}};
  return {{"physicalLocation", place}};
}

Json to_sarif(const Groups& groups) {
  Json results = Json::array();
  for (const std::vector<Entry>& group : groups) {
    const Entry& first = group[0];
    Json& result = results.emplace_back(Json{{"ruleId", first.severity},
                                             {"level", first.severity == "remark" ? "note" : first.severity},
                                             {"message", {{"text", first.text}}}});
    if (!first.file.empty()) result["locations"].push_back(sarif_location(first));
    for (size_t k = 1; k < group.size(); ++k) {
      Json note = sarif_location(group[k]);
      note.update({{"id", k}, {"message", {{"text", group[k].text}}}});
      result["relatedLocations"].push_back(note);
    }
  }
  Json tool{{"driver", {{"name", "tic"}, {"version", TIC_VERSION}}}};
  return {{"version", "2.1.0"}, {"runs", Json::array({{{"tool", tool}, {"results", results}}})}};
}

}  // namespace

void Diagnostics::add(Entry entry) {
  if (is_text()) {
    std::cerr << (entry.file.empty() ? "tic" : entry.file);
    if (entry.line != 0) std::cerr << ':' << entry.line << ':' << entry.column;
    std::cerr << ": " << entry.severity << ": " << entry.text << '\n';
    return;
  }
  if (groups.empty() || entry.severity != "note") groups.emplace_back();
  groups.back().push_back(std::move(entry));
}

void Diagnostics::finish() const {
  if (is_text()) return;
  Json document = format == DiagnosticFormat::json ? to_json(groups) : to_sarif(groups);
  std::cerr << document.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace tic::compiler
