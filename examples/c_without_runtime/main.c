// Calls a kernel's C with nothing of tic's. The macros are numbers and a name from the manifest.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Task(void* captures, int32_t chunk);

struct Launch {
  void* const* buffers;
  void* const* arrays;
  const void* arguments;
  void* pool;
  void (*run_chunks)(void* pool, Task* task, void* captures, int32_t chunks, int32_t loop);
  size_t threads;
  int32_t (*watch)(void* pool, int32_t event, const int32_t* words, int32_t count);
};

void KERNEL(const void* launch);

static void run_in_turn(void* pool, Task* task, void* captures, int32_t chunks, int32_t loop) {
  (void)pool;
  (void)loop;
  for (int32_t chunk = 0; chunk < chunks; ++chunk) task(captures, chunk);
}

static int32_t word_at(const void* buffer, size_t offset) {
  int32_t word;
  memcpy(&word, (const char*)buffer + offset, sizeof word);
  return word;
}

int main(void) {
  int32_t values[] = {2, 0, 2, 5, 2};
  static const size_t sizes[] = {SIZES};
  enum { BUFFER_COUNT = sizeof sizes / sizeof sizes[0] };
  void* buffers[BUFFER_COUNT];
  for (int k = 0; k < BUFFER_COUNT; ++k) buffers[k] = calloc(sizes[k], 1);
  void* array = values;
  // The second launch has an index out of bounds.
  for (int32_t shift = 1; shift <= 2; ++shift) {
    const int32_t arguments[] = {5, shift};
    const struct Launch launch = {buffers, &array, arguments, NULL, run_in_turn, 1, NULL};
    KERNEL(&launch);
    printf("result %d, fault %d\n", word_at(buffers[0], RESULT), word_at(buffers[0], FAULT) != 0);
  }
  for (int k = 0; k < BUFFER_COUNT; ++k) free(buffers[k]);
  return 0;
}
