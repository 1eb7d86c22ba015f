#include "point_renderer.h"

#include "point_frag.h"
#include "point_vert.h"

namespace {

VkRenderPass make_pass(Gpu& gpu, VkFormat format) {
  const VkAttachmentDescription target{.format = format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  // Frames in flight share the image, which kernels read after each.
  constexpr VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                 compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  constexpr VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const VkSubpassDependency order[] = {
      {VK_SUBPASS_EXTERNAL, 0, output | compute, output, write, write | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT,
       0},
      {0, VK_SUBPASS_EXTERNAL, output, compute, write, VK_ACCESS_SHADER_READ_BIT, 0}};
  return gpu.make(vkCreateRenderPass, vkDestroyRenderPass,
                  {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                   .attachmentCount = 1,
                   .pAttachments = &target,
                   .subpassCount = 1,
                   .pSubpasses = &subpass,
                   .dependencyCount = 2,
                   .pDependencies = order});
}

VkPipeline make_pipeline(Gpu& gpu, VkRenderPass pass, PointRenderer::Layout layout) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      gpu.make_stage(VK_SHADER_STAGE_VERTEX_BIT, point_vert, sizeof point_vert),
      gpu.make_stage(VK_SHADER_STAGE_FRAGMENT_BIT, point_frag, sizeof point_frag)};
  const VkVertexInputBindingDescription binding{0, layout.stride, VK_VERTEX_INPUT_RATE_VERTEX};
  const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32_SFLOAT, layout.position},
                                                          {1, 0, VK_FORMAT_R32G32B32_SFLOAT, layout.color}};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = 2,
      .pVertexAttributeDescriptions = attributes};
  const VkPipelineInputAssemblyStateCreateInfo points{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  const VkPipelineViewportStateCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkDynamicState sized[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = 2,
      .pDynamicStates = sized};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState adding{.blendEnable = VK_TRUE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &adding};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = &input,
      .pInputAssemblyState = &points,
      .pViewportState = &view,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}),
      .renderPass = pass};
  VkPipeline pipeline;
  require(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return gpu.keep(vkDestroyPipeline, pipeline);
}

}  // namespace

PointRenderer::PointRenderer(Gpu& gpu, VkFormat format, Layout layout)
    : gpu_(gpu),
      format_(format),
      pass_(make_pass(gpu, format)),
      pipeline_(make_pipeline(gpu, pass_, layout)) {}

void PointRenderer::set_target(VkImage image, VkExtent2D size) {
  size_ = size;
  VkImageView view = gpu_.make(vkCreateImageView, vkDestroyImageView,
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = format_,
                                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
  framebuffer_ = gpu_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                           {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                            .renderPass = pass_,
                            .attachmentCount = 1,
                            .pAttachments = &view,
                            .width = size.width,
                            .height = size.height,
                            .layers = 1});
}

void PointRenderer::draw(VkCommandBuffer commands, Place vertices, Place command) const {
  const VkClearValue black{};
  const VkRect2D whole{{0, 0}, size_};
  const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = whole,
                                    .clearValueCount = 1,
                                    .pClearValues = &black};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &whole);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &vertices.offset);
  vkCmdDrawIndirect(commands, command.buffer, command.offset, 1, sizeof(VkDrawIndirectCommand));
  vkCmdEndRenderPass(commands);
}
