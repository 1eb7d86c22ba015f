// What came of work that ran in a process of its own, where a driver's crash or hang is only a result.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace tic::cli {

using Json = nlohmann::ordered_json;

// Drivers' names and messages need not be UTF-8.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Sets members of `Outcome::facts` at once, so that they outlast a crash, and restarts the time limit.
using Tell = std::function<void(const Json& members)>;
using Work = std::function<void(const Tell&)>;

// In the child. It sends each of the work's facts as a line with an object, and then a string: its error, if
// any.
void work_and_report(const Work& work, const std::function<void(std::string_view)>& send);

struct Outcome {
  // Takes the whole lines out of `unparsed`, and gives whether there were any.
  bool take_facts(std::string& unparsed);
  void add_output(std::string_view text);

  Json facts = Json::object();
  std::string error;  // what the work threw
  std::string death;  // such as "crashed (Segmentation fault)"; empty if the work came to its end
  bool has_hung = false, has_finished_work = false;
  std::string output;  // the end of what it wrote to standard output and standard error
};

}  // namespace tic::cli
