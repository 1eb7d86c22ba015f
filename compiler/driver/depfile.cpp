// The three tools agree only on how to escape a space. So an input whose path has other punctuation is named
// from the working folder, or else through a link. Make's own escapes are the last resort: the others take
// them for missing files, and build every time.
#include "compiler/driver/depfile.h"

#include <llvm/ADT/StringExtras.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <stdexcept>

#include "compiler/bundle/signatures.h"

namespace tic::compiler {
namespace fs = std::filesystem;
namespace {

bool is_plain(const std::string& path) {
  return !path.ends_with(' ') && std::ranges::all_of(path, [](char c) {
    return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef(" +,-./@_").contains(c);
  });
}

std::optional<fs::path> plain_name(const fs::path& path) {
  if (is_plain(path)) return path;
  fs::path inside = fs::absolute(path).lexically_relative(fs::current_path());
  if (is_plain(inside) && std::ranges::count(inside, "..") == 0) return inside;
  return std::nullopt;
}

// The tools follow a link for the time, and find it missing once the file is.
fs::path name_of_input(fs::path input, const fs::path& depfile) {
  // They drop ".." without looking for links, as in /lib/gcc/../../include.
  if (std::ranges::count(input, "..") != 0) input = weakly_canonical(input);
  if (std::optional<fs::path> name = plain_name(input)) return *name;
  const std::optional<fs::path> link =
      plain_name(fs::path(depfile.string() + ".links") / hash_of(input.string()));
  if (!link) return input;
  std::error_code ignored;
  fs::create_directories(link->parent_path(), ignored);
  fs::create_symlink(input, *link, ignored);
  return fs::read_symlink(*link, ignored) == input ? *link : input;
}

enum class Side { target, prerequisite };

std::string escaped(const std::string& path, Side side) {
  if (path.find_first_of("\n\r\t;\\") != std::string::npos || path.ends_with(')'))
    throw std::runtime_error(
        "a depfile cannot name '" + path +
        "', which has a line break, a tab, a ';', a '\\' or a final ')'; rename it, or run "
        "tic in a folder from which -o and --depfile need none of those");
  const llvm::StringRef special = side == Side::target ? " #:*?[%" : " #:*?[|";
  std::string text;
  for (char c : path) {
    if (special.contains(c)) text += '\\';
    // A bare '=' would make the line an assignment.
    text += c == '$' ? "$$" : c == '=' ? "$(strip =)" : std::string(1, c);
  }
  return text;
}

std::string make_rules(const fs::path& depfile, const fs::path& target, const std::set<fs::path>& inputs) {
  auto has_any_of = [&](const char* marks) {
    return target.string().find_first_of(marks) != std::string::npos;
  };
  std::vector<std::string> targets{escaped(target, Side::target)};
  // CMake cannot read these escapes, and would tie the inputs to some other file.
  if (const std::optional<fs::path> name = plain_name(target); name && has_any_of("%:*?[="))
    targets.insert(targets.begin(), escaped(*name, Side::target));
  // Make's matching of wildcards undoes the escape of a '%'.
  else if (has_any_of("%") && has_any_of("*?["))
    throw std::runtime_error(
        "a depfile cannot name '" + target.string() +
        "', which has both a '%' and a wildcard; run tic in a folder from which -o needs neither");
  std::string prerequisites, empty_rules, rules;
  for (const fs::path& input : inputs) {
    const fs::path name = name_of_input(input, depfile);
    prerequisites += " \\\n  " + escaped(name, Side::prerequisite);
    // So that Make carries on when a header has been deleted.
    empty_rules += "\n" + escaped(name, Side::target) + ":\n";
  }
  for (const std::string& name : targets) rules.append(name).append(":").append(prerequisites).append("\n");
  return rules + empty_rules;
}

}  // namespace

void write_depfile(const fs::path& path, const fs::path& target, const std::set<fs::path>& inputs) {
  const std::string rules = make_rules(path, target, inputs);
  // A pipe or a device is written in place, and a file is replaced in one step.
  const bool is_file = !fs::exists(path) || fs::is_regular_file(fs::symlink_status(path));
  const fs::path draft = is_file ? fs::path(path.string() + "." + std::to_string(getpid())) : path;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream stream(draft, std::ios::binary);
  if (stream << rules) stream.close();
  if (stream && (!is_file || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int error = errno;
  if (is_file) fs::remove(draft, ignored);
  throw std::system_error(error, std::generic_category(), "cannot write the depfile '" + path.string() + "'");
}

}  // namespace tic::compiler
