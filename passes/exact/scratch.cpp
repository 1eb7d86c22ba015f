#include "passes/exact/scratch.h"

namespace tic::passes {
using namespace ir;

int add_scratch(Module& module, FieldRole role, const Sizes& shape, int64_t element_bytes,
                Location location) {
  const int id = static_cast<int>(module.fields.size());
  module.fields.push_back({.name = "exact sums " + std::to_string(id),
                           .role = role,
                           .element_size = element_bytes,
                           .element_alignment = element_bytes == 8 ? 8 : 4,
                           .smallest_scalar = element_bytes,
                           .shape = shape,
                           .origin = std::vector<int64_t>(shape.size()),
                           .location = location});
  return id;
}

void SumScratch::start_kernel() {
  std::erase_if(fields, [&](int id) { return is_per_launch(module.fields[id]); });
}

int SumScratch::take(const Sizes& shape, int64_t element_bytes, Location location) {
  for (int id : fields) {
    const Field& field = module.fields[id];
    if (field.shape == shape && field.element_size == element_bytes && taken.insert(id).second) return id;
  }
  int id = fields.emplace_back(add_scratch(module, FieldRole::scratch, shape, element_bytes, location));
  taken.insert(id);
  return id;
}

}  // namespace tic::passes
