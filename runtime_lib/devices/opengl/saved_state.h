// The parts of a caller's context that jobs change. The destructor puts them back.
#pragma once

#include <array>
#include <vector>

#include "devices/opengl/driver.h"

namespace tic::rt::opengl {

class SavedState {
 public:
  explicit SavedState(const Functions& gl);
  SavedState(const SavedState&) = delete;
  ~SavedState();

  // Call it before changing an indexed storage binding.
  void save_storage(GLuint index);

 private:
  struct Range {
    GLint64 name, start, size;
  };

  const Functions& gl_;
  GLuint program_;
  std::array<GLuint, 4> buffers_{};
  std::vector<Range> storage_;
};

}  // namespace tic::rt::opengl
