// Calls a kernel as a plain function, for a debugger to step through.
#include "drift.tk"

int main() {
  const vec2 wind[] = {{3, 4}, {0, 2}, {-6, 8}, {1, 0}};
  print("travelled {}", drift({wind, 4}, 0.5f));
}
