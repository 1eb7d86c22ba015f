#include "devices/opengl/properties.h"

#include <algorithm>

#include "bytes.h"
#include "error.h"
#include "gpu/limits.h"

namespace tic::rt::opengl {
namespace {

constexpr TicLimits desktop_minimum{.buffer_size = 1 << 24,
                                    .buffer_count = 8,
                                    .offset_alignment = 256,
                                    .group_size = 1024,
                                    .group_count = 65535,
                                    .push_size = 512};
constexpr TicLimits es_minimum{.buffer_size = 1 << 27,
                               .buffer_count = 4,
                               .offset_alignment = 256,
                               .group_size = 128,
                               .group_count = 65535,
                               .push_size = 512};

TicLimits read_limits(const Functions& gl) {
  auto least_of = [&](std::initializer_list<GLenum> names) {
    // Also the most that a shader's 32-bit addresses reach.
    uint64_t least = UINT32_MAX;
    for (const GLenum name : names) {
      GLint64 value = 0;
      gl.glGetInteger64v(name, &value);
      // Drivers that keep a limit in a signed word give 2 GiB and more as negative.
      least = std::min<uint64_t>(least, value < 0 ? INT32_MAX : value);
    }
    return static_cast<uint32_t>(least);
  };
  auto along_x = [&](GLenum name) {
    GLint value = 0;
    gl.glGetIntegeri_v(name, 0, &value);
    return static_cast<uint32_t>(value);
  };
  return {.buffer_size = least_of({GL_MAX_SHADER_STORAGE_BLOCK_SIZE}),
          .buffer_count =
              least_of({GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS,
                        GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES}),
          .offset_alignment =
              std::max<uint32_t>(least_of({GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT}), word_size),
          .group_size = std::min(least_of({GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS}),
                                 along_x(GL_MAX_COMPUTE_WORK_GROUP_SIZE)),
          .group_count = along_x(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
          // A driver may spend four components on each word of an array, which makes one for each byte.
          .push_size = least_of({GL_MAX_COMPUTE_UNIFORM_COMPONENTS})};
}

std::vector<const char*> read_capabilities(const Functions& gl, const Api& api) {
  if (api.is_es()) return {};
  std::vector<const char*> capabilities{"float64"};  // core since OpenGL 4.0
  // Shaders with 64-bit integers are GLSL 4.50. The version string starts with "major.minor".
  if (gl.string(GL_VERSION) < "4.5" || !gl.has_extension("GL_ARB_gpu_shader_int64")) return capabilities;
  capabilities.push_back("int64");
  if (gl.has_extension("GL_NV_shader_atomic_int64")) capabilities.push_back("int64_atomics");
  return capabilities;
}

}  // namespace

Properties read_properties(const Functions& gl, const Api& api, bool minimum_limits) {
  const TicLimits limits = read_limits(gl);
  return {
      .name = gl.string(GL_RENDERER),
      .driver = concat(gl.string(GL_VENDOR), ", ", gl.string(GL_VERSION)),
      .capabilities = read_capabilities(gl, api),
      .limits = minimum_limits ? gpu::lowered(limits, api.is_es() ? es_minimum : desktop_minimum) : limits};
}

bool is_software(std::string_view renderer) {
  constexpr std::string_view marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Basic Render Driver"};
  return std::ranges::any_of(marks, [&](auto mark) { return renderer.find(mark) != renderer.npos; });
}

}  // namespace tic::rt::opengl
