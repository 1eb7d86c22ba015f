// Launch plans, written by hand into a bundle's manifest.
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "bundle/plan/operations.h"
#include "support.h"

namespace {

uint64_t f32(float x) { return std::bit_cast<uint32_t>(x); }
uint64_t f64(double x) { return std::bit_cast<uint64_t>(x); }
uint64_t i32(int32_t x) { return static_cast<uint32_t>(x); }

struct Case {
  const char *op, *type, *result;
  std::vector<uint64_t> operands;
  uint64_t expected;
};

std::vector<Case> cases() {
  constexpr uint64_t lowest = uint64_t{1} << 63, all = ~uint64_t{0};
  const uint64_t nan = f32(NAN);
  return {
      {"add", "i8", "i8", {200, 100}, 44},
      {"add", "bool", "bool", {1, 1}, 0},
      {"sub", "i16", "i16", {1, 2}, 0xffff},
      {"mul", "i32", "i32", {0x10001, 0x10001}, 0x20001},
      {"mul", "i64", "i64", {all, 3}, all - 2},
      {"and", "i32", "i32", {12, 10}, 8},
      {"or", "i32", "i32", {12, 10}, 14},
      {"xor", "i32", "i32", {12, 10}, 6},
      {"smin", "i8", "i8", {0x80, 1}, 0x80},
      {"smax", "i32", "i32", {i32(-1), 1}, 1},
      {"umin", "i8", "i8", {0x80, 1}, 1},
      {"umax", "i32", "i32", {i32(-1), 1}, i32(-1)},
      {"popcount", "i32", "i32", {i32(-2)}, 31},
      {"clz", "i32", "i32", {5}, 29},
      {"clz", "i32", "i32", {0}, 32},
      {"sdiv", "i32", "i32", {i32(-7), 2}, i32(-3)},
      {"sdiv", "i32", "i32", {7, 0}, 0},
      {"sdiv", "i32", "i32", {i32(INT32_MIN), i32(-1)}, i32(INT32_MIN)},
      {"sdiv", "i64", "i64", {lowest, all}, lowest},
      {"udiv", "i32", "i32", {i32(-2), 2}, INT32_MAX},
      {"udiv", "i64", "i64", {7, 0}, 0},
      {"srem", "i32", "i32", {i32(-7), 2}, i32(-1)},
      {"srem", "i16", "i16", {7, 0}, 0},
      {"srem", "i64", "i64", {lowest, all}, 0},
      {"urem", "i8", "i8", {255, 16}, 15},
      {"urem", "i32", "i32", {7, 0}, 0},
      {"shl", "i32", "i32", {0x80000003, 33}, 6},
      {"shl", "i32", "i64", {1, 40}, uint64_t{1} << 40},
      {"lshr", "i8", "i8", {0x80, 15}, 1},
      {"ashr", "i16", "i16", {0x8000, 18}, 0xe000},
      {"ashr", "i32", "i64", {lowest, 63}, all},
      {"eq", "i64", "bool", {lowest, 0}, 0},
      {"eq", "i32", "bool", {5, 5}, 1},
      {"ne", "i64", "bool", {lowest, 0}, 1},
      {"slt", "i32", "bool", {i32(-1), 0}, 1},
      {"slt", "i32", "bool", {3, 3}, 0},
      {"sle", "i8", "bool", {3, 3}, 1},
      {"sle", "i8", "bool", {3, 0xff}, 0},
      {"ult", "i32", "bool", {0, i32(-1)}, 1},
      {"ult", "i32", "bool", {3, 3}, 0},
      {"ule", "i8", "bool", {3, 3}, 1},
      {"ule", "i8", "bool", {0xff, 3}, 0},
      {"feq", "f32", "bool", {f32(0.0f), f32(-0.0f)}, 1},
      {"feq", "f32", "bool", {nan, nan}, 0},
      {"fne", "f32", "bool", {nan, nan}, 1},
      {"flt", "f64", "bool", {f64(-2), f64(-1)}, 1},
      {"flt", "f64", "bool", {f64(1), f64(1)}, 0},
      {"fle", "f32", "bool", {f32(1), f32(1)}, 1},
      {"fle", "f32", "bool", {nan, f32(1)}, 0},
      {"fadd", "f32", "f32", {f32(16777216), f32(1)}, f32(16777216)},
      {"fadd", "f64", "f64", {f64(0.1), f64(0.2)}, f64(0.1 + 0.2)},
      {"fsub", "f32", "f32", {f32(1), f32(3)}, f32(-2)},
      {"fmul", "f32", "f32", {f32(1e30f), f32(1e30f)}, f32(INFINITY)},
      {"fdiv", "f32", "f32", {f32(1), f32(3)}, f32(1.0f / 3)},
      {"fneg", "f64", "f64", {f64(0)}, f64(-0.0)},
      {"fabs", "f32", "f32", {f32(-2)}, f32(2)},
      {"sqrt", "f32", "f32", {f32(2)}, f32(std::sqrt(2.0f))},
      {"floor", "f32", "f32", {f32(-1.5f)}, f32(-2)},
      {"ceil", "f64", "f64", {f64(1.25)}, f64(2)},
      {"ftrunc", "f32", "f32", {f32(-1.75f)}, f32(-1)},
      {"rint", "f32", "f32", {f32(2.5f)}, f32(2)},
      {"rint", "f64", "f64", {f64(3.5)}, f64(4)},
      {"fmin", "f32", "f32", {f32(2), f32(1)}, f32(1)},
      {"fmin", "f32", "f32", {nan, f32(1)}, nan},
      {"fmax", "f32", "f32", {f32(1), f32(2)}, f32(2)},
      {"fmax", "f32", "f32", {f32(1), nan}, f32(1)},
      {"select", "f64", "f64", {1, f64(2), f64(3)}, f64(2)},
      {"select", "i32", "i32", {0, 2, 3}, 3},
      {"trunc", "i32", "i8", {0x1ff}, 0xff},
      {"zext", "i8", "i32", {0xff}, 0xff},
      {"sext", "i8", "i32", {0xff}, i32(-1)},
      {"sext", "bool", "i64", {1}, all},
      {"bitcast", "f32", "i32", {f32(1)}, 0x3f800000},
      {"fconvert", "f64", "f32", {f64(0.1)}, f32(0.1f)},
      {"fconvert", "f32", "f64", {f32(0.5f)}, f64(0.5)},
      {"stof", "i16", "f64", {0xffff}, f64(-1)},
      // Going through double would round this down to 2^60.
      {"stof", "i64", "f32", {(uint64_t{1} << 60) + (uint64_t{1} << 36) + 1}, f32(0x1.000002p60f)},
      {"utof", "i64", "f32", {all}, f32(0x1p64f)},
      {"ftos", "f32", "i32", {f32(-2.9f)}, i32(-2)},
      {"ftos", "f32", "i32", {f32(0x1p31f)}, INT32_MAX},
      {"ftos", "f64", "i8", {f64(-1000)}, 0x80},
      {"ftos", "f64", "i64", {f64(0x1p63)}, lowest - 1},
      {"ftos", "f32", "i32", {nan}, 0},
      {"ftou", "f32", "i32", {f32(3e9f)}, 3000000000},
      {"ftou", "f32", "i8", {f32(256)}, 255},
      {"ftou", "f64", "i64", {f64(-1)}, 0},
      {"ftou", "f32", "i64", {nan}, 0},
  };
}

json constant(int to, uint64_t bits) { return {{"op", "constant"}, {"to", to}, {"bits", bits}}; }

json compute(const char* op, int to, const std::vector<int>& from, const char* type, const char* result) {
  return {{"op", op}, {"to", to}, {"from", from}, {"type", type}, {"result", result}};
}

// Gives `answer` a u64 parameter and a u64 result, which is register 0 after `steps`.
void set_plan(ScratchBundle& scratch, json steps) {
  scratch.edit([&](json& manifest) {
    manifest["targets"] = {{tested_target(), manifest["targets"][tested_target()]}};
    json& kernel = manifest["kernels"][0];
    kernel["parameters"] = {
        {{"kind", "value"}, {"name", "x"}, {"offset", 0}, {"type", scalar_type("u64", 8)}}};
    kernel["argument_size"] = 8;
    kernel["result"] = scalar_type("u64", 8);
    json& section = manifest["targets"][tested_target()];
    section["buffers"][0] = 1 << 16;
    section["control"]["result"] = {{"buffer", 0}, {"offset", 1 << 15}};
    steps.push_back({{"op", "upload"}, {"from", {0}}, {"buffer", 0}, {"offset", 1 << 15}, {"size", 8}});
    section["kernels"][0] = {{"registers", 4}, {"reads_back", false}, {"plan", steps}};
  });
}

uint64_t run_plan(const json& steps, uint64_t argument = 0) {
  ScratchBundle scratch("answer");
  set_plan(scratch, steps);
  return Module(tested_device(), scratch.path()).call<uint64_t>("answer", argument);
}

}  // namespace

TEST_CASE("a plan computes each operation as the bundle format says", "[device][gpu]") {
  std::set<int> covered;
  for (const Case& test : cases()) {
    CAPTURE(test.op, test.type, test.result, test.operands);
    json steps = json::array();
    std::vector<int> from;
    for (const uint64_t operand : test.operands) {
      from.push_back(static_cast<int>(from.size()) + 1);
      steps.push_back(constant(from.back(), operand));
    }
    steps.push_back(compute(test.op, 0, from, test.type, test.result));
    CHECK(run_plan(steps) == test.expected);
    covered.insert(tic::rt::operation_named(test.op).value_or(0));
  }
  CHECK(covered.size() == tic::rt::operation_named("ftou").value_or(0) + size_t{1});
}

TEST_CASE("a plan reads part of an argument, and reads back what it uploaded", "[device][gpu]") {
  const json steps = json::parse(R"([
    {"op": "constant", "to": 1, "bits": -1},
    {"op": "argument", "to": 1, "offset": 2, "size": 2},
    {"op": "upload", "from": [1], "buffer": 0, "offset": 40000, "size": 4},
    {"op": "read_back", "to": 2, "buffer": 0, "offset": 40000},
    {"op": "copy", "to": 0, "from": [2]}])");
  CHECK(run_plan(steps, 0x1122334455667788) == 0x5566);
}

TEST_CASE("a break leaves the innermost loop", "[device][gpu]") {
  // for (; x != 0; --x) { loop { total += x; break; } }
  const json steps = json::parse(R"([
    {"op": "argument", "to": 1, "offset": 0, "size": 8},
    {"op": "constant", "to": 2, "bits": 1},
    {"op": "loop", "body": [
      {"op": "ule", "to": 3, "from": [2, 1], "type": "i64", "result": "bool"},
      {"op": "if", "condition": 3, "else": [{"op": "break"}], "then": [
        {"op": "loop", "body": [
          {"op": "add", "to": 0, "from": [0, 1], "type": "i64", "result": "i64"},
          {"op": "break"}]}]},
      {"op": "sub", "to": 1, "from": [1, 2], "type": "i64", "result": "i64"}]}])");
  CHECK(run_plan(steps, 0) == 0);
  CHECK(run_plan(steps, 100) == 5050);
}

TEST_CASE("a plan that asks for too many groups fails, and the instance goes on", "[device][gpu]") {
  ScratchBundle scratch("answer");
  set_plan(scratch, json::parse(R"([
    {"op": "argument", "to": 1, "offset": 0, "size": 8},
    {"op": "upload", "from": [1], "buffer": 0, "offset": 40000, "size": 4},
    {"op": "dispatch", "task": 0, "push": [], "groups": 1},
    {"op": "constant", "to": 0, "bits": 9}])"));
  Module module(tested_device(), scratch.path());
  expect_error(module.launch("answer", uint64_t{65536}), TIC_BAD_BUNDLE, "65536 groups");
  CHECK(module.call<uint64_t>("answer", uint64_t{0}) == 9);
}

TEST_CASE("a wrong step is refused when the bundle loads", "[device][gpu]") {
  const auto [step, cause] = GENERATE(table<const char*, const char*>({
      {R"({"op": "sing", "to": 0})", "not an operation"},
      {R"({"op": "break"})", "break outside a loop"},
      {R"({"op": "constant", "to": 4, "bits": 0})", "plan[0].to must be from 0 to 3"},
      {R"({"op": "copy", "to": 0, "from": [9]})", "from[0] must be from 0 to 3"},
      {R"({"op": "add", "to": 0, "from": [1], "type": "i32", "result": "i32"})", "must have length 2"},
      {R"({"op": "fadd", "to": 0, "from": [1, 1], "type": "i32", "result": "f32"})", "not a type that"},
      {R"({"op": "argument", "to": 0, "offset": 6, "size": 4})", "outside the argument block"},
      {R"({"op": "argument", "to": 0, "offset": 0, "size": 3})", "power of two"},
      {R"({"op": "upload", "from": [0], "buffer": 0, "offset": 65532, "size": 8})", "outside buffer 0"},
      {R"({"op": "read_back", "to": 0, "buffer": 0, "offset": 2})", "multiple of 4"},
      {R"({"op": "dispatch", "task": 99, "push": [], "groups": 0})", "task must be from"},
      {R"({"op": "dispatch", "task": 0, "push": [], "indirect": {"buffer": 0, "offset": 65528}})",
       "outside buffer 0"},
      {R"({"op": "dispatch", "task": 0, "push": [{"from": 0, "offset": 128, "size": 4}], "groups": 0})",
       "outside the push constants"},
  }));
  ScratchBundle scratch("answer");
  set_plan(scratch, json::array({json::parse(step)}));
  expect_error(Bundle::load(scratch.path()), TIC_BAD_BUNDLE, cause);
}

TEST_CASE("a task cannot bind an array that its kernel does not take") {
  ScratchBundle scratch("answer");
  scratch.edit([](json& manifest) {
    manifest["targets"]["vulkan"]["tasks"][0]["bindings"][0] = {
        {"kind", "buffer"}, {"array", 0}, {"writable", true}};
  });
  expect_error(Bundle::load(scratch.path()), TIC_BAD_BUNDLE, "binds an array which the kernel does not take");
}
