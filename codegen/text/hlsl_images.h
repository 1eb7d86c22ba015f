// How HLSL declares a task's images, and addresses their texels.
#pragma once

#include "codegen/codegen.h"
#include "codegen/text/speller.h"

namespace tic::codegen::text {

class HlslImage {
 public:
  HlslImage(const Shader& shader, const ir::Instruction& image);

  std::string declaration(bool is_coherent) const;
  // Gives a vector of four.
  std::string read(ir::Op op, std::vector<std::string> coordinates, const std::string& level) const;
  std::string write(const std::vector<std::string>& coordinates, std::vector<std::string> color) const;

 private:
  std::string channel_type() const;
  std::string sampler() const { return "sampler" + std::to_string(number); }

  const ir::Instruction& image;
  const ir::TexelFormat& format;
  size_t number, slot;
  std::string name;
};

}  // namespace tic::codegen::text
