#include <effects.h>
#include <sparks.h>
#include <tic/vulkan.h>

TicBundle* bundle;
TicDevice* device;
TicVulkanDeviceDesc desc;
VkCommandBuffer commands;
uint64_t frame;
tic::vec2 nozzle;
float dt;
sparks::Instance effect;
effects::Instance instance;
tic::runtime::Status status;
