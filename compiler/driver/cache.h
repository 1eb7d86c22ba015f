// Keeps what a build has compiled, for the builds after it. It is only ever a shortcut: a missing, full or
// damaged cache makes a build slower and no different.
#pragma once

#include <functional>
#include <string>

namespace tic::compiler {

class Cache {
 public:
  // In TIC_CACHE_DIR, or else the user's cache folder. An empty TIC_CACHE_DIR means none.
  Cache();

  // `description` must hold all that the result depends on, but for the compiler itself. Threads may share
  // this.
  std::string get_or_make(const std::string& description, const std::function<std::string()>& make) const;
  // Removes entries that are old, or too many.
  void prune() const;

 private:
  std::string folder, compiler;
};

}  // namespace tic::compiler
