// What only a host program can do: lend arrays, go on after a failure, and leave a loop early.
#include "reports.tk"

[[tic::kernel]] float scale_rows(Array<float, 2> table, Array<const float> factors) {
  float total = 0;
  for (auto [row, column] : table) total += table[row, column] *= factors[row];
  return total;
}

int main() {
  native::on_failure = [](const char* message) { printf("caught: %s\n", message); };
  native::on_print = [](const char* line) { printf("line: %s\n", line); };

  float table[6] = {1, 2, 3, 4, 5, 6}, factors[2] = {10, 100};
  print("{} {}", scale_rows({table, 2, 3}, Array<float>(factors, 2)), table);
  // A bad read gives zero.
  print("{}", scale_rows({table, 2, 1}, {factors, 1}));

  store[0] = 1;
  for (int i : store)
    if (i == 0) break;
  pages.deactivate(0);
  print("{}", store[0]);
}
