// The caller's allocator, log and job system.
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <thread>

#include "engine.h"

namespace {

size_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       std::filesystem::directory_iterator());
}

struct Heap {
  TicAllocator allocator() {
    return {[](void* user, size_t size, size_t alignment) -> void* {
              Heap& heap = *static_cast<Heap*>(user);
              if (size > heap.limit) return nullptr;
              heap.live += size;
              return std::memset(std::aligned_alloc(alignment, size), 0xcd, size);
            },
            [](void* user, void* memory, size_t size, size_t) {
              static_cast<Heap*>(user)->live -= size;
              std::free(memory);
            },
            this};
  }

  size_t live = 0, limit = SIZE_MAX;
};

}  // namespace

TEST_CASE("fields and buffers come from the allocator, start at zero, and go back to it") {
  Heap heap;
  {
    const Device device = unwrap(Device::create({.allocator = heap.allocator()}));
    effects::Instance instance = effects_on(device);
    const size_t for_fields = heap.live;
    CHECK(for_fields >= unwrap(effects::load_bundle()).targets()[0]->memory);
    CHECK(unwrap(effects::count(instance, 1).result()) == 1);
    const Buffer buffer = unwrap(Buffer::create(device, 4096));
    CHECK(heap.live == for_fields + 4096);
    heap.limit = 0;
    expect_error(Instance::create(device, unwrap(effects::load_bundle())), TIC_OUT_OF_MEMORY,
                 "allocator refused");
  }
  CHECK(heap.live == 0);
  expect_error(Device::create({.allocator = {heap.allocator().allocate}}), TIC_INVALID_ARGUMENT, "both");
}

TEST_CASE("loops run on the caller's jobs, and tic starts no thread") {
  effects::Instance usual = effects_on(device_for("cpu"));
  int jobs = 0;
  auto run = [](void* user, void (*job)(void*, int32_t), void* context, int32_t count) {
    *static_cast<int*>(user) += count;
    const std::jthread helper([&] {
      for (int32_t i = count - 1; i >= count / 2; --i) job(context, i);
    });
    for (int32_t i = 0; i < count / 2; ++i) job(context, i);
  };
  const size_t threads = thread_count();
  effects::Instance instance = effects_on(unwrap(Device::create({.threads = 8, .jobs = {run, &jobs}})));
  CHECK(thread_count() <= threads);
  CHECK(unwrap(effects::sum_below(instance, 1 << 22).result()) ==
        unwrap(effects::sum_below(usual, 1 << 22).result()));
  CHECK(jobs > 1);
}

TEST_CASE("the log gets printed lines and failures") {
  effects::Instance instance = effects_on(device_for("cpu"));
  Log log;
  const Status status = effects::report(instance, -3);
  expect_error(status, TIC_CHECK_FAILED, "it is -3");
  CHECK(log.lines[TIC_LOG_PRINT] == std::vector<std::string>{"value -3"});
  CHECK(log.lines[TIC_LOG_ERROR] == std::vector{status.message()});
}

TEST_CASE("destroying an instance delivers its arrays and lines, and logs its failed check") {
  EACH_TARGET(target);
  Log log;
  std::vector<float> scaled(1);
  effects::Instance instance = effects_on(device_for(target));
  (void)effects::report(instance, -3);
  expect_ok(effects::scale(instance, std::vector<float>{2}, scaled, 4));
  instance = {};
  CHECK(scaled[0] == 8);
  CHECK(log.lines[TIC_LOG_PRINT] == std::vector<std::string>{"value -3"});
  REQUIRE(log.lines[TIC_LOG_ERROR].size() == 1);
  CHECK_THAT(log.lines[TIC_LOG_ERROR][0], Catch::Contains("it is -3"));
}

TEST_CASE("without a log, a check that only destroying finds goes to stderr") {
  effects::Instance instance = effects_on(device_for("cuda"), {.print = [](void*, const char*) {}});
  expect_ok(effects::report(instance, -3));
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const int usual = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  instance = {};
  dup2(usual, STDERR_FILENO);
  close(ends[1]);
  char text[256] = "";
  CHECK(read(ends[0], text, sizeof text - 1) > 0);
  CHECK_THAT(text,
             Catch::StartsWith("tic: error: when an instance of 'effects' was destroyed: effects.tk:") &&
                 Catch::EndsWith("it is -3\n"));
  close(ends[0]);
  close(usual);
}

TEST_CASE("a log callback may make a call that fails") {
  int calls = 0;
  tic_set_log(
      [](void* user, TicLogLevel, const char*) { *static_cast<int*>(user) += tic_wait(nullptr) != TIC_OK; },
      &calls);
  CHECK(tic_wait(nullptr) == TIC_INVALID_ARGUMENT);
  tic_set_log(nullptr, nullptr);
  CHECK(calls == 1);
}
