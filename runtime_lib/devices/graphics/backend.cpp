#include "devices/graphics/backend.h"

#include <bit>

#include "api/handles.h"
#include "bundle/capabilities.h"

namespace tic::rt::graphics {
namespace {

constexpr size_t zeros_size = size_t{1} << 20, counts_size = 4 * word_size;

void require_complete(const TicGraphicsDesc& desc) {
#define TIC_REQUIRE(member) required(desc.member != nullptr, "TicGraphicsDesc::" #member)
  TIC_REQUIRE(target);
  TIC_REQUIRE(name);
  TIC_REQUIRE(create_buffer);
  TIC_REQUIRE(destroy_buffer);
  TIC_REQUIRE(read_buffer);
  TIC_REQUIRE(create_pipeline);
  TIC_REQUIRE(destroy_pipeline);
  TIC_REQUIRE(upload);
  TIC_REQUIRE(copy);
  TIC_REQUIRE(dispatch);
  TIC_REQUIRE(submit);
  TIC_REQUIRE(poll);
  if (desc.capability_count > 0) TIC_REQUIRE(capabilities);
#undef TIC_REQUIRE
  if (desc.limits.offset_alignment != 0 && !std::has_single_bit(desc.limits.offset_alignment))
    fail(TIC_INVALID_ARGUMENT, "TicLimits::offset_alignment must be 0 or a power of two");
  constexpr std::string_view targets[] = {"vulkan", "hlsl", "msl", "opengl", "gles"};
  if (std::ranges::count(targets, desc.target) == 0)
    fail(TIC_INVALID_ARGUMENT, "a graphics layer cannot take the code of '", desc.target, "'; give one of ",
         comma_list(targets));
}

TicLimits with_defaults(const TicLimits& given) {
  auto or_else = [](auto value, decltype(value) least) { return value != 0 ? value : least; };
  return {.buffer_size = or_else(given.buffer_size, 1 << 27),
          .buffer_count = or_else(given.buffer_count, 4),
          .offset_alignment = or_else(given.offset_alignment, gpu::only_offset_zero),
          .group_size = or_else(given.group_size, 128),
          .group_count = or_else(given.group_count, 65535),
          .push_size = or_else(given.push_size, max_push_size)};
}

class Shaders final : public gpu::Code {
 public:
  Shaders(Layer& layer, const Target& target) : layer_(layer), target_(target) {}

  std::unique_ptr<gpu::Pipeline> compile(size_t task) override {
    return std::make_unique<Pipeline>(layer_, target_.tasks[task]);
  }

 private:
  Layer& layer_;
  const Target& target_;
};

}  // namespace

Pipeline::Pipeline(Layer& layer, const Task& task) : layer(layer) {
  for (const Binding& each : task.bindings)
    buffers.push_back({{each.slot.set, each.slot.number}, each.writable});
  const Slot arguments = task.uniform_arguments.value_or(Slot{});
  shader = {.code = task.code.data(),
            .code_size = task.code.size(),
            .bytecode = task.bytecode.data(),
            .bytecode_size = task.bytecode.size(),
            .entry = task.entry.c_str(),
            .label = task.label.c_str(),
            .group_size = task.group_size,
            .buffers = buffers.data(),
            .buffer_count = static_cast<uint32_t>(buffers.size()),
            .argument_size = task.push_size,
            .has_uniform_arguments = task.uniform_arguments.has_value(),
            .arguments = {arguments.set, arguments.number}};
  layer.check(layer.calls.create_pipeline(layer.calls.user, &shader, &handle),
              concat("compile ", task.label));
}

Pipeline::~Pipeline() {
  layer.clean_up([&] { layer.calls.destroy_pipeline(layer.calls.user, handle); });
}

Backend::Backend(const TicGraphicsDesc& desc) : layer_(desc), limits_(with_defaults(desc.limits)) {
  require_complete(desc);
  layer_.name = desc.name;
  target_ = desc.target;
  for (const char* name : std::span(desc.capabilities, desc.capability_count))
    capability_names_.emplace_back(required(name, "a capability"));
  for (const std::string& name : capability_names_) {
    if (!is_known_capability(name))
      fail(TIC_INVALID_ARGUMENT, "'", name, "' is not a capability that a bundle can ask for");
    capabilities_.push_back(name.c_str());
  }
  info = {.target = target_.c_str(),
          .name = layer_.name.c_str(),
          .driver = "an engine's graphics layer",
          .is_software = desc.is_software,
          .capabilities = capabilities_.data(),
          .capability_count = capabilities_.size(),
          .limits = &limits_};
  traits = {.is_adopted = true,
            .orders_commands = !desc.barrier,
            .tracks_buffers = true,
            .takes_binding_sets = true};
}

const gpu::Buffer& Backend::zeros() {
  if (zeros_) return *zeros_;
  auto buffer = std::make_unique<LayerBuffer>(layer_, zeros_size, TIC_BUFFER_STORAGE);
  const TicBufferRange all{buffer->handle, 0, zeros_size};
  layer_.command(layer_.calls.upload(layer_.calls.user, &all, std::vector<std::byte>(zeros_size).data()),
                 "upload");
  layer_.barrier();
  return *(zeros_ = std::move(buffer));
}

const gpu::Buffer& Backend::counts() {
  if (!counts_) counts_ = std::make_unique<LayerBuffer>(layer_, counts_size, TIC_BUFFER_COUNTS);
  return *counts_;
}

std::unique_ptr<gpu::Buffer> Backend::allocate(size_t size, gpu::Residence residence) {
  return std::make_unique<LayerBuffer>(
      layer_, size, residence == gpu::Residence::host ? TIC_BUFFER_READ_BACK : TIC_BUFFER_STORAGE);
}

std::unique_ptr<gpu::Code> Backend::load(const Bundle&, const Target& target) {
  return std::make_unique<Shaders>(layer_, target);
}

std::unique_ptr<gpu::Stream> Backend::open_stream() { return make_stream(*this); }

}  // namespace tic::rt::graphics
