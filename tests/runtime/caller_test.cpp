// Callers in another floating-point mode, on small stacks, and in forked children.
#include <pthread.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <bit>
#include <cfenv>
#include <cstring>
#include <thread>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "support.h"

namespace {

// Rounds upwards, flushes subnormals and traps.
class HostileMode {
 public:
  HostileMode() {
    std::fegetenv(&usual_);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#else
    asm volatile("msr fpcr, %0" : : "r"(controls() | 1 << 24));
#endif
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    set_ = controls();
  }
  ~HostileMode() { std::fesetenv(&usual_); }

  bool still_holds() const { return controls() == set_ && std::fegetround() == FE_UPWARD; }

 private:
  static uint64_t controls() {
#if defined(__x86_64__)
    return _mm_getcsr() & 0xffc0;
#else
    uint64_t fpcr = 0;
    asm volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
#endif
  }

  std::fenv_t usual_;
  uint64_t set_;
};

using Work = std::function<void()>;

void on_small_thread(const Work& work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::max<size_t>(32 << 10, PTHREAD_STACK_MIN));
  auto run = [](void* erased) -> void* {
    (*static_cast<const Work*>(erased))();
    return nullptr;
  };
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run, const_cast<Work*>(&work)) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// Its stack lies inside the thread's own, above bytes that must stay as they are.
void on_small_fiber(const Work& work) {
  constexpr size_t size = 32 << 10, below = 512 << 10;
  std::array<char, below + size> memory{};
  thread_local const Work* current;
  current = &work;
  ucontext_t fiber, back;
  getcontext(&fiber);
  fiber.uc_stack = {.ss_sp = &memory[below], .ss_size = size};
  fiber.uc_link = &back;
  makecontext(&fiber, [] { (*current)(); }, 0);
  swapcontext(&back, &fiber);
  CHECK(std::count(memory.begin(), memory.begin() + below, 0) == below);
}

using Host = void (*)(const Work&);

TicJobSystem jobs_on(Host* host) {
  auto run = [](void* user, void (*job)(void*, int32_t), void* context, int32_t count) {
    (*static_cast<Host*>(user))([&] {
      for (int32_t i = 0; i < count; ++i) job(context, i);
    });
  };
  return {run, static_cast<void*>(host)};
}

// Gives the child's exit status, or -1 if it crashed or hung.
int in_child(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(work() ? 0 : 1);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

TEST_CASE("the caller's floating-point mode changes no result, and is put back", "[device]") {
  const std::vector<float> given = [] {
    std::vector<float> values(tested_target() == "cpu" ? 1 << 18 : 64);
    for (size_t i = 0; i < values.size(); ++i) values[i] = std::array{3e-39f, 2e-38f, 5.0f, 3e38f}[i % 4];
    return values;
  }();
  auto run = [&](const Device& device, std::vector<float>& values) {
    Module module(device, bundle_path("callers"));
    expect_ok(module.launch("divide", array(values), 3.0f));
    expect_ok(module.launch("divide", array(values), 0.25f));
    expect_ok(module.launch("show", std::bit_cast<float>(3)));
    const int count = module.call<int>("count_below", 16777216.0f, 0.5f);
    return module.lines.at(0) + " " + std::to_string(count);
  };
  std::vector<float> usual = given, hostile = given;
  CHECK(run(tested_device(), usual) == "4e-45 216");

  TicDeviceDesc desc = tested_desc();
  desc.threads = 3;
  Host hostile_thread = [](const Work& work) {
    std::jthread([&] {
      const HostileMode mode;
      work();
      CHECK(mode.still_holds());
    });
  };
  if (tested_target() == "cpu" && GENERATE(false, true)) desc.jobs = jobs_on(&hostile_thread);
  {
    const HostileMode mode;
    CHECK(run(unwrap(Device::create(desc)), hostile) == "4e-45 216");
    CHECK(mode.still_holds());
  }
  CHECK(std::memcmp(usual.data(), hostile.data(), usual.size() * sizeof(float)) == 0);
}

TEST_CASE("a small stack is enough to make a device and run a kernel on it", "[device]") {
  int sum = 0;
  on_small_thread([&] {
    const Result<Bundle> bundle = Bundle::load(bundle_path("launches"));
    auto instance = Instance::create(*Device::create(tested_desc()), *bundle);
    sum = *instance->call<int>(*bundle->find_kernel("bump_cells"));
  });
  CHECK(sum == 5000);
}

TEST_CASE(
    "a kernel with all the locals that it may have runs from small threads and fibers, and as their jobs") {
  Host host = GENERATE(as<Host>{}, on_small_thread, on_small_fiber);
  const bool as_jobs = GENERATE(false, true);
  Module module(unwrap(Device::create({.threads = 2, .jobs = as_jobs ? jobs_on(&host) : TicJobSystem{}})),
                bundle_path("large_locals"));
  const TicKernel* kernel = module.kernel("use_locals");
  int total = 0;
  const Work call = [&] { total = *module.instance.call<int>(kernel, 7); };
  as_jobs ? call() : host(call);
  CHECK(total == 34);
}

TEST_CASE("a forked child runs on the CPU, gets a status from a GPU, and can destroy either", "[device]") {
  TicDeviceDesc desc = tested_desc();
  desc.threads = 3;
  Device device = unwrap(Device::create(desc));
  Module module(device, bundle_path("callers"));
  Buffer buffer = unwrap(Buffer::create(device, 4));
  std::vector<float> values(tested_target() == "cpu" ? 1 << 18 : 4, 8);
  const TicKernel* divide = module.kernel("divide");
  expect_ok(module.instance.launch(divide, array(values), 2.0f));
  // The workers fall asleep.
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const bool is_cpu = tested_target() == "cpu";
  CHECK(in_child([&] {
          const TicStatus wanted = is_cpu ? TIC_OK : TIC_DEVICE_LOST;
          float word = 0;
          const bool is_right = module.instance.launch(divide, array(values), 2.0f).code() == wanted &&
                                module.instance.wait().code() == wanted &&
                                buffer.read(0, &word, 4).code() == wanted &&
                                Instance::create(device, module.bundle).code() == wanted &&
                                Device::create(desc).code() == (is_cpu ? TIC_OK : TIC_NO_DEVICE) &&
                                (!is_cpu || values.back() == 2);
          module.instance = {};
          buffer = {};
          device = {};
          return is_right;
        }) == 0);
  expect_ok(module.instance.wait());
  CHECK(values.back() == 4);
}
