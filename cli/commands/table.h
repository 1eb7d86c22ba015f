// Prints rows of text in aligned columns, and sizes for them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iomanip>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/error.h"

namespace tic::cli {

using Table = std::vector<std::vector<std::string>>;

inline std::string format_size(uint64_t bytes) {
  if (bytes < 1024) return concat(bytes, " B");
  double amount = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  while (amount >= 1024) {
    amount /= 1024;
    ++prefix;
  }
  return concat(std::fixed, std::setprecision(1), amount, " ", *prefix, "iB");
}

// `alignment` has an 'l' or an 'r' for each column.
inline void print_table(std::ostream& out, const Table& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows)
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

// The kernels that tic adds have no line.
inline std::string format_source(const std::string& file, uint32_t line) {
  return line == 0 ? "tic" : file + ":" + std::to_string(line);
}

}  // namespace tic::cli
