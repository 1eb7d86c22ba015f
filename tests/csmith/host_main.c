// Runs Csmith's program.c, once as it is and then from other starting values of its globals, which take other
// paths through it. Each run prints a line: the starting values, then Csmith's checksum and the count of loop
// tests, or "endless".
#include <csmith.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { most_loop_tests = 1000000 };
static int loop_tests;

static int count_loop_test(void) {
  if (++loop_tests < most_loop_tests) return 0;
  puts("endless");
  exit(0);
}

static uint64_t starting_value(uint64_t original, int run) {
  uint64_t bits = (uint64_t)random() << 42 ^ (uint64_t)random() << 21 ^ (uint64_t)random();
  const uint64_t choices[] = {original, original,      0,
                              bits,     bits % 16 - 4, (1ULL << (8 << bits % 4) - 1) - bits / 4 % 2};
  return run == 0 ? original : choices[random() % 6];
}

// A loop's first test counts too. Members lose their `const` so that they can be set.
#define for(...)               \
  if (count_loop_test()) {     \
  } else                       \
    for (__VA_ARGS__)          \
      if (count_loop_test()) { \
      } else
#define const
#define main csmith_main
#include "program.c"
#undef main
#undef for

int main(int, char** arguments) {
  for (int run = 0; run < atoi(arguments[1]); ++run) {
    if (fork() == 0) {
      srandom(run + 1);
#define CONSTANT(scalar) printf("%lu ", (uint64_t)(scalar))
#define VARIABLE(scalar) CONSTANT(scalar = starting_value(scalar, run))
#include "scalars.h"
      csmith_main();
      printf("loops = %d\n", loop_tests);
      return 0;
    }
    int status = 0;
    if (wait(&status) < 0 || status != 0) return 1;
  }
}
