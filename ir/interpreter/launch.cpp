// What the runtime does around a kernel: arguments in, and the result and messages out.
#include <algorithm>

#include "ir/interpreter/machine.h"

namespace tic::ir::interpreter {
namespace {

// The size of a bundle's log.
constexpr size_t max_log_words = 1 << 18;

std::vector<uint32_t> words_in(const Storage& storage) {
  std::vector<uint32_t> words(storage.size / 4);
  std::memcpy(words.data(), storage.data, 4 * words.size());
  return words;
}

}  // namespace

Instance::Instance(const Module& module, const Options& options)
    : machine(std::make_unique<Machine>(module, options)) {}
Instance::~Instance() = default;
Outcome Instance::launch(int kernel, Arguments& arguments) { return machine->launch(kernel, arguments); }
const OpSet& Instance::executed_ops() const { return machine->executed; }

Machine::Machine(const Module& module, const Options& options)
    : module(module),
      options(options),
      memory(module, options),
      trees(module, memory),
      routines(module.functions.size()) {
  if (const Storage& seed = memory[memory.internal(FieldRole::seed)]; seed.size >= 8)
    store_bits(seed.data, 8, options.seed);
}

Outcome Machine::launch(int kernel, Arguments& arguments) {
  std::optional<int> packed = options.uses_packed_plans ? module.functions.at(kernel)->packed : std::nullopt;
  steps_left = options.max_steps;
  has_strayed = false;
  argument_block = arguments.block;
  memory.set_up(*module.functions.at(kernel), argument_block);
  std::vector<size_t> starts = bind_arrays(arguments.arrays, packed.has_value());
  if (const Storage& shared = memory[memory.internal(FieldRole::frame)]; shared.size != 0)
    std::memset(shared.data, garbage, shared.size);

  Frame& frame = take_frame(packed.value_or(kernel));
  run_to_end(frame, frame.code.steps.data());
  give_back(frame);

  for (size_t slot = 0; slot < starts.size(); ++slot) {
    std::vector<std::byte>& bytes = arguments.arrays[slot].bytes;
    std::copy_n(array_bytes.data() + starts[slot], bytes.size(), bytes.begin());
  }
  const Storage& result = memory[memory.internal(FieldRole::result)];
  outcome.result.assign(result.data, result.data + result.size);
  collect_messages();
  return std::exchange(outcome, {});
}

// The arrays lie in one block, as a packed plan wants them. Returns where each starts.
std::vector<size_t> Machine::bind_arrays(const std::vector<Array>& arrays, bool is_packed) {
  std::vector<size_t> starts;
  array_bytes.clear();
  for (const Array& array : arrays) {
    starts.push_back(array_bytes.size());
    array_bytes.insert(array_bytes.end(), array.bytes.begin(), array.bytes.end());
    array_bytes.resize((array_bytes.size() + 7) / 8 * 8);
  }
  array_grids.resize(arrays.size());
  for (size_t slot = 0; slot < arrays.size(); ++slot) {
    const Array& array = arrays[slot];
    array_grids[slot] = {
        array.shape,           std::vector<int64_t>(array.shape.size()), array.element_size, no_node, true,
        static_cast<int>(slot)};
    if (slot == array_references.size()) array_references.push_back(memory.add({}));
    memory[array_references[slot]] = {
        .data = array_bytes.data() + starts[slot], .size = array.bytes.size(), .grid = &array_grids[slot]};
  }
  if (!is_packed) return starts;
  memory[array_references.at(0)].size = array_bytes.size();
  size_t table = (argument_block.size() + 3) / 4 * 4;
  argument_block.resize(table + 4 * starts.size());
  for (size_t slot = 0; slot < starts.size(); ++slot)
    store_bits(&argument_block[table + 4 * slot], 4, starts[slot]);
  return starts;
}

// Once messages are lowered, they are in the fault record and the log.
void Machine::collect_messages() {
  if (const Storage& fault = memory[memory.internal(FieldRole::fault)];
      fault.size != 0 && load_bits(fault.data, 4) != 0) {
    outcome.failed_check = words_in(fault);
    --outcome.failed_check[0];
    store_bits(fault.data, 4, 0);
  }
  if (const Storage& log = memory[memory.internal(FieldRole::log)];
      log.size != 0 && load_bits(log.data, 4) != 0) {
    uint64_t claimed = 4 * load_bits(log.data, 4);
    outcome.log = words_in({log.data + 4, std::min(claimed, log.size - 4)});
    outcome.log_overflowed = claimed > log.size - 4;
    store_bits(log.data, 4, 0);
  }
}

void Machine::report(const Step& step, Frame& frame) {
  bool is_check = step.op == Op::check;
  if (is_check ? frame.slots[step.a] != 0 || has_failed() : outcome.log_overflowed) return;
  std::vector<uint32_t>& record = is_check ? outcome.failed_check : outcome.log;
  size_t start = record.size();
  record.push_back(static_cast<uint32_t>(step.number));
  for (const Value* value : std::span(step.source->operands).subspan(is_check ? 1 : 0)) {
    record.push_back(static_cast<uint32_t>(frame[value]));
    if (value->type.bytes() == 8) record.push_back(static_cast<uint32_t>(frame[value] >> 32));
  }
  if (record.size() <= max_log_words) return;
  record.resize(start);
  outcome.log_overflowed = true;
}

}  // namespace tic::ir::interpreter
