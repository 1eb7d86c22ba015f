// Records a kernel's launch plan, as docs/bundles.md describes it. Of the computations it has those on 32-bit
// integers, which are what most plans use, and it does not read back.
#pragma once

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "compute_shader.h"

struct PlanRecorder {
  using Json = nlohmann::json;

  // Gives false at a `break`.
  bool record(const Json& steps) {
    for (const Json& step : steps) {
      const std::string op = step["op"];
      if (op == "break") return false;
      if (op == "if") {
        if (!record(step[registers[step["condition"]] != 0 ? "then" : "else"])) return false;
      } else if (op == "loop") {
        while (record(step["body"])) continue;
      } else if (op == "dispatch") {
        dispatch(step);
      } else if (op == "upload") {
        vkCmdUpdateBuffer(commands, buffers.at(step["buffer"]).handle, step["offset"], step["size"],
                          &registers[step["from"][0]]);
        Gpu::barrier(commands);
      } else {
        registers[step["to"]] = evaluate(op, step);
      }
    }
    return true;
  }

  void dispatch(const Json& step) {
    unsigned char push[128] = {};
    for (const Json& part : step["push"])
      std::memcpy(push + part["offset"].get<size_t>(), &registers[part["from"]], part["size"]);
    tasks.at(step["task"]).bind(commands, push);
    if (step.contains("indirect"))
      vkCmdDispatchIndirect(commands, buffers.at(step["indirect"]["buffer"]).handle,
                            step["indirect"]["offset"]);
    else
      vkCmdDispatch(commands, registers[step["groups"]], 1, 1);
    Gpu::barrier(commands);
  }

  uint64_t evaluate(const std::string& op, const Json& step) {
    if (op == "constant") return step["bits"];
    uint64_t bits = 0;
    if (op == "argument") {
      std::memcpy(&bits, &arguments.at(step["offset"]), step["size"]);
      return bits;
    }
    const Json from = step.value("from", Json::array({0}));
    if (op == "copy") return registers[from[0]];
    if (op == "select") return registers[from[registers[from[0]] != 0 ? 1 : 2]];
    const uint32_t a = registers[from.front()], b = registers[from.back()];
    const int32_t signed_a = a, signed_b = b;
    const std::map<std::string, uint32_t> results{{"add", a + b},
                                                  {"sub", a - b},
                                                  {"mul", a * b},
                                                  {"udiv", b == 0 ? 0 : a / b},
                                                  {"urem", b == 0 ? 0 : a % b},
                                                  {"and", a & b},
                                                  {"or", a | b},
                                                  {"xor", a ^ b},
                                                  {"shl", a << b % 32},
                                                  {"lshr", a >> b % 32},
                                                  {"ashr", signed_a >> b % 32},
                                                  {"smin", std::min(signed_a, signed_b)},
                                                  {"smax", std::max(signed_a, signed_b)},
                                                  {"umin", std::min(a, b)},
                                                  {"umax", std::max(a, b)},
                                                  {"eq", a == b},
                                                  {"ne", a != b},
                                                  {"slt", signed_a < signed_b},
                                                  {"sle", signed_a <= signed_b},
                                                  {"ult", a < b},
                                                  {"ule", a <= b}};
    if (!results.contains(op) || (step["type"] != "i32" && step["type"] != "bool"))
      throw std::runtime_error("this example lacks the step " + step.dump());
    return results.at(op);
  }

  VkCommandBuffer commands;
  const std::vector<HostBuffer>& buffers;
  const std::vector<ComputeShader>& tasks;
  const std::vector<unsigned char>& arguments;
  std::map<size_t, uint64_t> registers;
};
