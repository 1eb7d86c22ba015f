// A bundle's compute pipelines on one device: made on first use, and shared by its instances.
#pragma once

#include "bundle/bundle.h"
#include "vulkan/context.h"

namespace tic::rt::vulkan {

struct Pipeline {
  Owned<VkDescriptorSetLayout, &Functions::vkDestroyDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout, &Functions::vkDestroyPipelineLayout> layout;
  Owned<VkPipeline, &Functions::vkDestroyPipeline> handle;
};

class Pipelines {
 public:
  Pipelines(const Context& context, const Target& target, bool fast_math)
      : context_(context), target_(target), fast_math_(fast_math), pipelines_(target.tasks.size()) {}

  // Safe to call from several threads.
  const Pipeline& of_task(size_t task);

 private:
  const Context& context_;
  const Target& target_;
  bool fast_math_;
  std::mutex mutex_;
  std::vector<Pipeline> pipelines_;
};

}  // namespace tic::rt::vulkan
