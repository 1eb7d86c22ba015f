// The state of an instance, and what runs its steps. Each group of members says which file has it.
#pragma once

#include <span>

#include "ir/interpreter/code.h"
#include "ir/interpreter/trees.h"

namespace tic::ir::interpreter {

// One activation of a function. Frames are reused, so that a call sets up no constants or locals.
struct Frame {
  uint64_t& operator[](const Value* value) { return slots[code.slot(value)]; }
  // A scalar is the same in every lane.
  uint64_t lane(const Value* value, int lane) const {
    return slots[code.slot(value) + (value->type.is_vector() ? lane : 0)];
  }
  int64_t signed_lane(const Value* value, int k = 0) const {
    return sign_extend(value->type, lane(value, k));
  }

  const Code& code;
  std::vector<uint64_t> slots;
  std::vector<Reference> locals;
};

class Machine {
 public:
  // launch.cpp
  Machine(const Module& module, const Options& options);
  Outcome launch(int kernel, Arguments& arguments);

  OpSet executed{};

 private:
  struct Routine {
    std::optional<Code> code;
    std::deque<Frame> frames;
    std::vector<Frame*> idle;
  };

  struct Deactivation {
    int node;
    std::optional<int64_t> cell;  // without one, all
  };

  struct RunningLoop {
    size_t rank = 0;
    Coordinates index{};
    uint32_t draws = 0;  // in this iteration
    bool has_drawn = false;
    std::optional<std::vector<Coordinates>> cells;  // to visit, if it is over a sparse node
    std::vector<Deactivation> deactivations;
    RunningLoop* group = nullptr;  // the loop that this one is in
  };

  struct Window {
    Reference start = 0;
    int64_t stride = 0, length = 0;

    auto operator<=>(const Window&) const = default;
  };

  // For each scalar and kind of access, the iterations that made it and their sites.
  struct WatchedLoop {
    std::map<std::vector<uint64_t>, std::map<uint64_t, uint32_t>> accesses;
    uint64_t iteration = 0;
  };

  // launch.cpp
  std::vector<size_t> bind_arrays(const std::vector<Array>& arrays, bool is_packed);
  void collect_messages();
  void report(const Step& step, Frame& frame);
  bool has_failed() const { return !outcome.failed_check.empty() || outcome.bad_index; }

  // failures.cpp
  void fail(const Step& step, Frame& frame);
  void check_fixed(const Step& step, Frame& frame);
  uint32_t watch(const Step& step, Frame& frame);

  // machine.cpp
  // Runs up to an `end` or a `wait`, and returns that step.
  const Step* run(Frame& frame, const Step* step);
  void run_to_end(Frame& frame, const Step* first);
  void run_other(const Step& step, Frame& frame);
  void call(const Step& step, Frame& frame);
  Frame& take_frame(int64_t function);
  void give_back(Frame& frame) { routines[frame.code.function.id].idle.push_back(&frame); }
  [[noreturn]] void trap(const Step& step, const std::string& text) const;

  // accesses.cpp
  std::byte* access(const Step& step, Reference reference, int64_t offset, int bytes, bool is_write) {
    const Storage& storage = memory[reference];
    uint64_t start = offset_of(reference) + offset;
    bool is_usual = start < storage.size && start + bytes <= storage.size &&
                    storage.kind <= (is_write ? Storage::Kind::plain : Storage::Kind::constant);
    return is_usual ? storage.data + start : unusual_access(step, reference, start, bytes, is_write);
  }
  std::byte* unusual_access(const Step& step, Reference reference, uint64_t start, int bytes, bool is_write);
  std::byte* nowhere();
  void bad_access(const Step& step, Reference reference);
  void update_atomically(const Step& step, Frame& frame);
  void access_lanes(const Step& step, Frame& frame);
  uint64_t claim_copy(const Step& step);

  // places.cpp
  Reference element(const Step& step, Frame& frame);
  const Grid& grid_of(const Step& step, Reference reference);
  uint64_t describe(const Step& step, Reference reference);
  void check_index(const Step& step, Frame& frame);
  bool activate(int node, int64_t cell);
  void deactivate(const Deactivation& deactivation);
  uint64_t use_structure(const Step& step, Reference reference, int64_t number = 0);
  bool visits(const Step& step, const Grid& grid, int64_t cell);

  // pointers.cpp
  std::byte* access_reference(const Step& step, Reference place, bool is_write);
  uint64_t open_window(Window window);
  uint64_t open_view(uint64_t number, uint64_t skipped, int64_t stride);
  Window window_of(uint64_t number) const;
  Reference pointee(uint64_t number, uint64_t index) const;
  uint32_t apart(uint64_t first, uint64_t second);

  // loops.cpp
  void run_parallel_loop(const Step& step, Frame& frame);
  bool has_draw(const Region& region);
  void draw(const Step& step, Frame& frame);

  // groups.cpp
  struct Groups {
    uint64_t count;
    int size;
    const Step* first;
  };
  void start_task(const Step& step, Frame& frame);
  void run_groups(Frame& frame, const Groups& groups);
  void run_together(std::span<Frame* const> frames, const Step* first);
  uint64_t about_subgroup(Op op) const;

  const Module& module;
  Options options;
  Memory memory;
  Trees trees;
  std::vector<Routine> routines;  // by function
  uint32_t loops_drawn = 0;
  std::map<const Region*, bool> regions_with_draws;
  std::array<std::byte, 8> scratch{};
  std::vector<Window> windows;
  std::map<Window, uint64_t> window_numbers;

  // Of the running launch.
  Outcome outcome;
  bool has_strayed = false;
  std::array<WatchedLoop, 2> watched_loops;  // an outer one and an inner one
  uint64_t steps_left = 0;
  int call_depth = 0;
  std::vector<std::byte> argument_block;
  std::vector<Reference> array_references;  // by slot
  std::deque<Grid> array_grids;
  std::vector<std::byte> array_bytes;
  RunningLoop* loop = nullptr;
  uint64_t group = 0, invocation = 0, group_size = 1, copies_claimed = 0;
};

}  // namespace tic::ir::interpreter
