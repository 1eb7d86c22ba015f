// Runs a bundle's shaders through a table of calls. Every texture lies in a buffer.
#pragma once

#include "devices/graphics/layer.h"

namespace tic::rt::graphics {

class Backend final : public gpu::Backend {
 public:
  explicit Backend(const TicGraphicsDesc& desc);

  Layer& layer() { return layer_; }
  // Each is made when it is first needed.
  const gpu::Buffer& zeros();
  const gpu::Buffer& counts();

  void enter(std::string_view, Job job) override { layer_.run(job); }
  std::unique_ptr<gpu::Buffer> allocate(size_t size, gpu::Residence residence) override;
  std::unique_ptr<gpu::Code> load(const Bundle& bundle, const Target& target) override;
  std::unique_ptr<gpu::Stream> open_stream() override;

 private:
  Layer layer_;
  std::string target_;
  std::vector<std::string> capability_names_;
  std::vector<const char*> capabilities_;
  TicLimits limits_;
  std::unique_ptr<gpu::Buffer> zeros_, counts_;
};

struct Pipeline final : gpu::Pipeline {
  Pipeline(Layer& layer, const Task& task);
  ~Pipeline() override;

  Layer& layer;
  std::vector<TicShaderBuffer> buffers;
  TicShader shader{};
  TicHandle handle = 0;
};

std::unique_ptr<gpu::Stream> make_stream(Backend& backend);

}  // namespace tic::rt::graphics
