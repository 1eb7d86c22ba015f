// Checks that a target accepts its seeds, without which fuzzing would end at the first check, and that it
// refuses nonsense. Given a folder, it also writes the seeds there.
#include <fstream>
#include <iostream>

#include "target.h"

int main(int argc, char** argv) {
  using namespace tic::fuzz;
  if (argc < 2) {
    std::cerr << "usage: tic_fuzz_seeds TARGET [FOLDER]\n";
    return 2;
  }
  const Target& target = target_named(argv[1]);
  const Texts seeds = target.seeds();
  expect(!seeds.empty(), "a target has seeds");
  expect(!target.accepts("nonsense that is longer than any header"), "nonsense is refused");
  for (size_t i = 0; i < seeds.size(); ++i) {
    if (!target.accepts(seeds[i])) {
      std::cerr << "seed " << i << " is refused:\n" << seeds[i] << '\n';
      return 1;
    }
    if (argc > 2) std::ofstream(argv[2] + ("/seed-" + std::to_string(i)), std::ios::binary) << seeds[i];
  }
}
