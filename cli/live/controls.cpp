#include "cli/live/controls.h"

#include <filesystem>
#include <iomanip>
#include <regex>

#include "cli/error.h"

namespace tic::cli {
namespace {

Literal number(double value) { return {.text = concat(std::setprecision(17), value)}; }

bool is_held(const Literal& key, const Controls& controls) {
  const auto code = key.items.size() == 1 ? key_codes().find(key.items[0].text) : key_codes().end();
  if (code == key_codes().end())
    fail("key() takes a lower-case letter, a digit, or one of space, enter, shift, left, right, up and down");
  return controls.keys.contains(code->second);
}

}  // namespace

const std::map<std::string, int>& key_codes() {
  static const std::map<std::string, int> codes = [] {
    std::map<std::string, int> all{{"space", 32}, {"enter", 257}, {"right", 262}, {"left", 263},
                                   {"down", 264}, {"up", 265},    {"shift", 340}};
    for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789")) all[{c}] = std::toupper(c);
    return all;
  }();
  return codes;
}

bool substitute(Literal& literal, const Controls& controls) {
  const std::map<std::string, double> numbers{{"frame", controls.frame},
                                              {"time", controls.time},
                                              {"dt", controls.dt},
                                              {"mouse_x", controls.mouse_x},
                                              {"mouse_y", controls.mouse_y},
                                              {"mouse_left", controls.mouse_left},
                                              {"mouse_right", controls.mouse_right}};
  Literal value;
  if (literal.is_list() && literal.text == "key") {
    value = number(is_held(literal, controls) ? 1 : 0);
  } else if (literal.is_list()) {
    bool has_any = false;
    for (Literal& item : literal.items) has_any |= substitute(item, controls);
    return has_any;
  } else if (literal.text == "mouse") {
    value = {.bracket = '(', .items = {number(controls.mouse_x), number(controls.mouse_y)}};
  } else if (numbers.contains(literal.text)) {
    value = number(numbers.at(literal.text));
  } else {
    return false;
  }
  value.label = literal.label;
  literal = value;
  return true;
}

std::string numbered(const std::string& pattern, uint64_t frame) {
  static const std::regex mark("%0?([0-9]{0,2})d");
  std::smatch found;
  const auto name = pattern.end() - std::ssize(std::filesystem::path(pattern).filename().string());
  // A folder's mark counts only if the file's name has none.
  if (!std::regex_search(name, pattern.end(), found, mark) && !std::regex_search(pattern, found, mark))
    return pattern;
  const int width = found[1].length() == 0 ? 0 : std::stoi(found[1]);
  return concat(std::string(pattern.begin(), found[0].first), std::setfill('0'), std::setw(width), frame,
                found.suffix());
}

}  // namespace tic::cli
