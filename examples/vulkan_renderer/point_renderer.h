// Adds the light of points from a vertex buffer to an image.
#pragma once

#include "gpu.h"

class PointRenderer {
 public:
  // Offsets in a vertex of a vec2 position and a vec3 colour.
  struct Layout {
    uint32_t stride, position, color;
  };

  struct Place {
    VkBuffer buffer;
    VkDeviceSize offset;
  };

  PointRenderer(Gpu& gpu, VkFormat format, Layout layout);

  // Drawing clears it, and leaves it in the general layout.
  void set_target(VkImage image, VkExtent2D size);
  // `command` holds a VkDrawIndirectCommand.
  void draw(VkCommandBuffer commands, Place vertices, Place command) const;

 private:
  Gpu& gpu_;
  VkFormat format_;
  VkRenderPass pass_;
  VkPipeline pipeline_;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkExtent2D size_{};
};
