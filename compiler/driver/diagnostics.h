// Where a compilation's messages go: to standard error at once as text, or into one document at the end.
#pragma once

#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace tic::compiler {

class Diagnostics {
 public:
  struct Entry {
    std::string severity;  // error, warning, remark or note
    std::string text;
    std::string file;  // empty if it is about no file
    unsigned line = 0, column = 0;
  };

  explicit Diagnostics(DiagnosticFormat format) : format(format) {}

  bool is_text() const { return format == DiagnosticFormat::text; }
  // A note belongs to the entry before it.
  void add(Entry entry);
  void finish() const;

 private:
  DiagnosticFormat format;
  std::vector<std::vector<Entry>> groups;  // each an entry and its notes
};

}  // namespace tic::compiler
