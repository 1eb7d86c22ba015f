#include <algorithm>

#include "devices/graphics/backend.h"
#include "error.h"

namespace tic::rt::graphics {
namespace {

struct Submission final : gpu::Fence {
  explicit Submission(Layer& layer) : layer(layer) {}

  bool wait(bool blocks) override { return layer.has_ended(number, blocks); }

  Layer& layer;
  uint64_t number = 0;
};

TicBufferRange plain(const gpu::Range& range) { return {range.buffer->handle, range.offset, range.size}; }

class CommandStream final : public gpu::Stream {
 public:
  explicit CommandStream(Backend& backend)
      : backend_(backend), layer_(backend.layer()), calls_(layer_.calls) {}

  void barrier() override { layer_.barrier(); }

  void copy(const gpu::Range& from, const gpu::Range& to) override {
    const TicBufferRange source = plain(from), target = plain(to);
    const TicBufferUse use =
        to.buffer->is_callers ? TIC_BUFFER_STORAGE : static_cast<const LayerBuffer*>(to.buffer)->use;
    layer_.command(calls_.copy(calls_.user, &source, &target, use), "copy");
  }

  void copy_image(const gpu::Image& image, const gpu::Range& texels, gpu::Direction direction) override {
    const size_t texel = texel_size(image.shape.format), row = texel * image.shape.width;
    gpu::for_each_part(image.shape, [&](const gpu::ImagePart& part) {
      const TicTextureCopy copy{.texture = image.handle,
                                .level = part.level,
                                .layer = part.layer,
                                .width = part.width,
                                .height = part.height,
                                .depth = part.depth,
                                .buffer = texels.buffer->handle,
                                .offset = texels.offset + part.offset,
                                .texel_size = texel,
                                .row_stride = row,
                                .slice_stride = row * std::max(image.shape.height, 1u),
                                .to_texture = direction == gpu::Direction::to_image};
      layer_.command(calls_.copy_texture(calls_.user, &copy), "copy a texture");
    });
  }

  // Only a recorded frame has another word than zero.
  void fill(const gpu::Range& to, uint32_t /*word*/) override {
    const gpu::Buffer& zeros = backend_.zeros();
    for (size_t done = 0; done < to.size; done += zeros.size) {
      const size_t size = std::min(zeros.size, to.size - done);
      copy({&zeros, 0, size}, to.part(done, size));
    }
  }

  void upload(const gpu::Range& to, const void* data) override {
    const TicBufferRange target = plain(to);
    layer_.command(calls_.upload(calls_.user, &target, data), "upload");
  }

  void dispatch(const gpu::DispatchCommand& command) override {
    const auto& pipeline = static_cast<const Pipeline&>(command.pipeline);
    ranges_.clear();
    for (const gpu::Range& range : command.ranges) ranges_.push_back(plain(range));
    const TicDispatch dispatch{pipeline.handle, &pipeline.shader,
                               ranges_.data(),  command.push.data(),
                               command.groups,  command.indirect.buffer ? counts_for(command) : 0};
    layer_.command(calls_.dispatch(calls_.user, &dispatch), "launch a kernel");
  }

  void submit(gpu::Fence* fence) override {
    const uint64_t number = layer_.submit();
    if (fence) static_cast<Submission*>(fence)->number = number;
  }

  // The layer keeps what its commands use.
  bool abandon() noexcept override { return true; }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<Submission>(layer_); }

 private:
  // Some APIs cannot take the counts from a buffer that the shader binds.
  TicHandle counts_for(const gpu::DispatchCommand& command) {
    if (!calls_.dispatches_indirectly)
      fail(TIC_UNSUPPORTED, "'", layer_.name, "' has no indirect dispatch, which ", command.task.label,
           " uses; build the bundle with --no-indirect");
    const gpu::Buffer& counts = backend_.counts();
    barrier();
    copy(command.indirect, {&counts, 0, command.indirect.size});
    barrier();
    return counts.handle;
  }

  Backend& backend_;
  Layer& layer_;
  const TicGraphicsDesc& calls_;
  std::vector<TicBufferRange> ranges_;
};

}  // namespace

std::unique_ptr<gpu::Stream> make_stream(Backend& backend) {
  return std::make_unique<CommandStream>(backend);
}

}  // namespace tic::rt::graphics
