#include "ir/interpreter/machine.h"

#include <algorithm>

namespace tic::ir::interpreter {
namespace {

// The compiler refuses recursion, but only after the front end.
constexpr int max_call_depth = 2000;
// An odd number divides work unevenly.
constexpr int pretended_threads = 3;

int64_t scaled_index(const Step& step, const uint64_t* slots) {
  auto index = static_cast<uint64_t>(static_cast<int64_t>(slots[step.b] << step.c) >> step.c);
  return static_cast<int64_t>(step.number + index * step.bytes);
}

void compute_lanes(const Step& step, uint64_t* slots) {
  for (int k = 0; k < step.lanes; ++k)
    slots[step.to + k] = step.arithmetic(slots[step.a + k], slots[step.b + k]);
}

void select(const Step& step, uint64_t* slots) {
  for (int k = 0; k < step.lanes; ++k)
    slots[step.to + k] = slots[(slots[step.number + k] != 0 ? step.a : step.b) + k];
}

Reference index(const Step& step, const uint64_t* slots) {
  return slots[step.b] < step.c ? slots[step.a] + slots[step.b] * step.number : slots[step.a] | out_of_bounds;
}

bool is_defined(const Step& step, const uint64_t* slots) {
  for (int k = 0; k < step.lanes; ++k)
    if (!is_defined_on_hardware(step.op, step.source->operands[0]->type, step.source->result()->type,
                                slots[step.a + k], slots[step.b + k]))
      return false;
  return true;
}

}  // namespace

const Step* Machine::run(Frame& frame, const Step* step) {
  const Step* first = frame.code.steps.data();
  uint64_t* slots = frame.slots.data();
  for (const Step* next = step;;) {
    const Step& s = *next++;
    if (steps_left-- == 0)
      trap(s, "the launch takes more than " + std::to_string(options.max_steps) + " steps");
    if (s.source != nullptr) executed[static_cast<int>(s.op)] = true;
    switch (s.action) {
      case Action::compute: slots[s.to] = s.arithmetic(slots[s.a], slots[s.b]); break;
      case Action::compute_lanes: compute_lanes(s, slots); break;
      case Action::require_defined:
        if (!is_defined(s, slots)) trap(s, "hardware has no defined result for these operands");
        break;
      case Action::constant: slots[s.to] = s.number; break;
      case Action::copy:
        slots[s.to] = slots[s.a];
        if (s.lanes > 1) std::copy_n(slots + s.a, s.lanes, slots + s.to);
        break;
      case Action::select: select(s, slots); break;
      case Action::jump: next = first + s.b; break;
      case Action::jump_unless: next = slots[s.a] != 0 ? next : first + s.b; break;
      case Action::local:
        slots[s.to] = frame.locals[s.a];
        std::memset(memory[slots[s.to]].data, garbage, s.number);
        break;
      case Action::member: slots[s.to] = slots[s.a] + s.number; break;
      case Action::index: slots[s.to] = index(s, slots); break;
      case Action::load:
        slots[s.to] = load_bits(access(s, slots[s.a], 0, s.bytes, false), s.bytes);
        if (s.c != 0) slots[s.to] = std::min<uint64_t>(slots[s.to], 1);
        break;
      case Action::store: store_bits(access(s, slots[s.a], 0, s.bytes, true), s.bytes, slots[s.to]); break;
      case Action::load_reference:
        slots[s.to] = load_bits(access_reference(s, slots[s.a], false), s.bytes);
        break;
      case Action::store_reference:
        store_bits(access_reference(s, slots[s.a], true), s.bytes, slots[s.to]);
        break;
      case Action::read:
        slots[s.to] = load_bits(access(s, slots[s.a], scaled_index(s, slots), s.bytes, false), s.bytes);
        break;
      case Action::write:
        store_bits(access(s, slots[s.a], scaled_index(s, slots), s.bytes, true), s.bytes, slots[s.to]);
        break;
      case Action::group: slots[s.to] = group; break;
      case Action::invocation: slots[s.to] = invocation; break;
      case Action::call: call(s, frame); break;
      case Action::repeat_region: next = first + s.b; [[fallthrough]];
      case Action::other: run_other(s, frame); break;
      case Action::wait:
      case Action::end: return &s;
    }
  }
}

void Machine::run_to_end(Frame& frame, const Step* first) {
  const Step* last = run(frame, first);
  if (last->action != Action::end) trap(*last, "there is no group to wait for");
}

void Machine::run_other(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  uint64_t* slots = frame.slots.data();
  uint64_t* result = slots + step.to;
  auto in_frame = [&](int bytes, bool is_write) {
    return access(step, memory.internal(FieldRole::frame), step.number, bytes, is_write);
  };
  switch (step.op) {
    case Op::argument:
      if (step.number < 0 || step.number + step.bytes > std::ssize(argument_block))
        trap(step, "it lies outside the block of arguments");
      *result = load_bits(argument_block.data() + step.number, step.bytes);
      break;
    case Op::size:
      *result = memory.sizes(module.sizes[source.id()]) & source.result()->type.all_ones();
      break;
    case Op::array: *result = array_references.at(step.number); break;
    case Op::element: *result = element(step, frame); break;
    case Op::extent: *result = grid_of(step, slots[step.a]).shape.at(step.number); break;
    case Op::texture_size: {
      const Grid& grid = grid_of(step, slots[step.a]);
      Sizes sizes = grid.is_array ? Sizes{grid.shape.at(0), 1, 1} : stack_sizes(module.fields[grid.id]);
      *result = memory.sizes(sizes[source.kind()]);
      break;
    }
    case Op::window: *result = open_window({slots[step.a], source.stride(), source.length()}); break;
    case Op::view: *result = open_view(slots[step.a], slots[step.b], source.stride()); break;
    case Op::pointee: *result = pointee(slots[step.a], slots[step.b]); break;
    case Op::apart: *result = apart(slots[step.a], slots[step.b]); break;
    case Op::uses_images: *result = 0; break;
    case Op::is_cpu: *result = module.target.has_cpu_caches; break;
    case Op::describe: *result = describe(step, slots[step.a]); break;
    case Op::temporary: *result = memory.add_temporary(static_cast<int>(source.id())); break;
    case Op::shape_temporary: {
      std::vector<int64_t> shape;
      for (const Value* extent : source.values()) shape.push_back(frame.signed_lane(extent));
      return memory.shape_temporary(slots[step.a], shape);
    }
    case Op::origin:
      *result = static_cast<uint32_t>(grid_of(step, slots[step.a]).origin.at(step.number));
      break;
    case Op::atomic:
    case Op::cas:
    case Op::store_piece:
    case Op::update:
    case Op::rmw:
    case Op::rmw_cas: return update_atomically(step, frame);
    case Op::read:
    case Op::write:
    case Op::read_row:
    case Op::write_row:
    case Op::read_strided:
    case Op::write_strided: return access_lanes(step, frame);
    case Op::check:
    case Op::print: return report(step, frame);
    case Op::check_index:
    case Op::check_list: return check_index(step, frame);
    case Op::check_fixed: return check_fixed(step, frame);
    case Op::guard: *result = frame[source.condition()] != 0 ? slots[step.a] : suppressed; break;
    case Op::in_range: *result = slots[step.a] < slots[step.b] ? 1 : 0; break;
    case Op::fail: return fail(step, frame);
    case Op::has_strayed: *result = has_strayed ? 1 : 0; break;
    case Op::watch: *result = watch(step, frame); break;
    case Op::check_room: *result = frame[source.index()]; break;
    case Op::accept_races:
    case Op::in_groups:
    case Op::barrier:
    case Op::name_temporary:
    case Op::prefetch:
    case Op::rarely:
    case Op::texture_use: break;
    case Op::draw: return draw(step, frame);
    case Op::illegal_exit: trap(step, "a jump leaves a parallel loop");
    case Op::visits:
    case Op::is_active:
    case Op::extend_list:
    case Op::list_length: *result = use_structure(step, slots[step.a]); break;
    case Op::activate:
    case Op::deactivate:
    case Op::deactivate_all:
    case Op::clear_list: use_structure(step, slots[step.a]); break;
    case Op::save_tree:
    case Op::load_tree: use_structure(step, slots[step.a], frame.signed_lane(source.index())); break;
    case Op::resize_list: use_structure(step, slots[step.a], frame.signed_lane(source.count())); break;
    case Op::derive: *result = slots[step.a]; break;
    case Op::differentiate:
    case Op::companion:
    case Op::pair_arrays: trap(step, "gradients can be interpreted only from the stage 'differentiate' on");
    case Op::parallel_for: return run_parallel_loop(step, frame);
    case Op::for_groups:
      return run_groups(frame, {frame[source.count()], static_cast<int>(source.group_size()), &step + 1});
    case Op::broadcast: std::fill_n(result, step.lanes, slots[step.a]); break;
    case Op::lane_ids:
      for (int k = 0; k < step.lanes; ++k) result[k] = k;
      break;
    case Op::mask_bits:
      *result = 0;
      for (int k = 0; k < source.operand()->type.lanes; ++k) *result |= slots[step.a + k] << k;
      break;
    case Op::any_lane:
      *result = *std::max_element(slots + step.a, slots + step.a + source.operand()->type.lanes);
      break;
    case Op::pick_lanes:
      for (int k = 0; k < step.lanes; ++k)
        result[k] = slots[step.a + frame.lane(source.index(), k) % step.lanes];
      break;
    case Op::rotate_lanes:
      std::rotate_copy(slots + step.a, slots + step.a + 1, slots + step.a + step.lanes, result);
      break;
    case Op::thread_count: *result = pretended_threads; break;
    case Op::own_copy: *result = claim_copy(step); break;
    case Op::launch:
    case Op::dispatch:
    case Op::dispatch_indirect: return start_task(step, frame);
    case Op::subgroup_id:
    case Op::subgroup_lane:
    case Op::subgroup_count: *result = about_subgroup(step.op); break;
    case Op::upload: {
      int bytes = source.value()->type.bytes();
      return store_bits(in_frame(bytes, true), bytes, slots[step.a]);
    }
    case Op::read_back: *result = load_bits(in_frame(4, false), 4); break;
    default: trap(step, "the interpreter does not know this op");
  }
}

void Machine::call(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  bool is_indirect = step.op == Op::call_indirect;
  int64_t id = is_indirect ? function_named(frame.slots[step.a], step.number != 0) : step.number;
  if (is_indirect &&
      (frame.slots[step.a] < out_of_bounds || id >= std::ssize(routines) || !module.functions[id] ||
       module.functions[id]->body.arguments.size() + 1 != source.operands.size() ||
       module.functions[id]->body.yields.size() != source.results.size()))
    trap(step, "the reference names no such function");
  if (++call_depth > max_call_depth) trap(step, "calls nest too deeply");
  Frame& callee = take_frame(id);
  const Region& body = callee.code.function.body;
  for (size_t k = 0; k < body.arguments.size(); ++k)
    std::copy_n(&frame[source.operands[is_indirect ? k + 1 : k]], body.arguments[k]->type.lanes,
                &callee[body.arguments[k]]);
  run_to_end(callee, callee.code.steps.data());
  for (size_t k = 0; k < source.results.size(); ++k)
    std::copy_n(&callee[body.yields[k]], body.yields[k]->type.lanes, &frame[source.results[k]]);
  give_back(callee);
  --call_depth;
}

Frame& Machine::take_frame(int64_t function) {
  Routine& routine = routines[function];
  if (!routine.idle.empty()) {
    Frame* frame = routine.idle.back();
    routine.idle.pop_back();
    return *frame;
  }
  if (!routine.code) routine.code.emplace(*module.functions[function], options, memory);
  Frame& frame = routine.frames.emplace_back(Frame{*routine.code, routine.code->initial});
  for (uint64_t size : routine.code->local_sizes)
    frame.locals.push_back(
        memory.add({.data = memory.allocate(2 * size), .size = size, .to_references = size}));
  return frame;
}

void Machine::trap(const Step& step, const std::string& text) const {
  if (step.source == nullptr) throw Trap(text);
  Location location;
  for (const Instruction* around = step.source; around != nullptr && !location;
       around = around->parent->owner)
    location = around->location;
  std::string line = location && location.file < module.files.size()
                         ? " at " + module.files[location.file] + ":" + std::to_string(location.line)
                         : "";
  throw Trap("'" + std::string(info(step.op).name) + "'" + line + ": " + text);
}

}  // namespace tic::ir::interpreter
