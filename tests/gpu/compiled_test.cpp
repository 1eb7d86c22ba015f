// The executor's commands for what the compiler gives it.
#include <regex>

#include "api/handles.h"
#include "fake_backend.h"
#include "support.h"

namespace {

struct OnFake {
  // Each task becomes a 't', and the copies of control words are left out.
  std::string commands() const {
    return std::regex_replace(std::regex_replace(fake->take_log(), std::regex(R"(\w+ \(\S+\))"), "t"),
                              std::regex(R"(( \|| copy)*$)"), "");
  }

  std::shared_ptr<FakeBackend> fake = std::make_shared<FakeBackend>();
  Device device{new TicDevice{gpu::make_device(fake)}};
};

}  // namespace

TEST_CASE_METHOD(OnFake, "a kernel's tasks have a barrier between them only if one needs the other") {
  Module module(device, bundle_path("hazards"));
  auto commands_of = [&](const char* kernel) {
    fake->take_log();
    expect_ok(module.run(kernel));
    return commands();
  };
  CHECK(commands_of("apart") == "| t t");
  for (const char* kernel : {"read_after_write", "write_after_read", "write_after_write", "both_check",
                             "both_print", "through_a_local", "through_shares"}) {
    CAPTURE(kernel);
    CHECK_THAT(commands_of(kernel), Catch::Matches(R"((\| t ?){2,})"));
  }
}

TEST_CASE_METHOD(OnFake, "arrays that must share a binding are packed with no wait, also in a recording") {
  fake->limits.buffer_count = 4;
  fake->traits.records = true;
  Module module(device, bundle_path("many_arrays"));
  const TicKernel* combine = module.kernel("combine");
  const Buffer buffer = unwrap(Buffer::create(device, 256 * combine->parameter_count));
  std::vector<TicArgument> arguments;
  for (const TicParameter* parameter : std::span(combine->parameters, combine->parameter_count - 1)) {
    arguments.push_back(sized_as(*parameter->type, array<int>(buffer, {1}, 256 * arguments.size())));
    arguments.back().rank = parameter->rank;
    arguments.back().shape[1] = 1;
  }
  const uint8_t bump = 1;
  arguments.push_back(value(bump));

  tic::rt::Instance& instance = tic::rt::instance_of(module.instance.get());
  const bool records = GENERATE(false, true);
  if (records) instance.recording().begin(this, 0);
  fake->waits = 0;
  fake->take_log();
  expect_ok(module.instance.launch_list(combine, arguments.data(), arguments.size()));
  CHECK(fake->waits == 0);
  CHECK_THAT(fake->take_log(), Catch::Matches(R"(\|( copy){20} .*combine.*)"));
  if (!records) return;
  instance.recording().end();
  instance.recording().retire(0);
}
