// Reverses a serial loop: goes back to a checkpoint, runs on to the trip that is due, and sweeps that trip.
#pragma once

#include "passes/analysis/induction.h"
#include "passes/gradients/reverse/sweep.h"

namespace tic::passes {

class LoopReversal {
 public:
  LoopReversal(Sweep& outer, const ir::Instruction& loop);

  void forward(const std::vector<Touch>& writes);
  void reverse();

  // What a trip must run, for its own adjoint and for those after it.
  const Slice slice;
  // Whether its checkpoints are copies of fields. Otherwise they are locals, and marks in an undo log.
  const bool is_coarse;

 private:
  // Storage of which each trip writes another stripe. One copy from the start holds what any trip overwrote.
  struct Striped {
    Copies start;
    size_t axis;
    Affine first;  // the index in trip 0
    int64_t step;
  };
  struct KeptLocal {
    ir::Value *original, *slots;
    std::set<Part> parts;
  };

  void plan_copies(std::vector<Touch> writes);
  bool try_stripes(const std::vector<Touch>& writes);
  void plan_undoing(const std::vector<Touch>& writes);
  void bound_log(const std::vector<const ir::Instruction*>& logged, int bits);
  bool has_checkpoints() const;

  ir::Value* slot_in(ir::Value* slots, int64_t bytes, ir::Value* slot);
  void copy_locals(ir::Value* slot, bool restores);
  void save(ir::Value* slot, const ir::Values& state);
  ir::Values restore(ir::Value* slot);
  void restore_stripes(ir::Value* first_trip, ir::Value* end_trip);

  ir::Value* counter_at(const Counter& counter, ir::Value* trip);
  void enter_trip(ir::Cloner& cloner, ir::Value* trip, const ir::Values& state);
  ir::Values run_trip(ir::Value* trip, const ir::Values& state);
  ir::Values sweep_trip(ir::Value* trip, const ir::Values& state, const ir::Values& sums);
  ir::Values reverse_trips(const ir::Values& sums);

  Sweep& outer;
  Reversal& reversal;
  ir::Builder& b;
  const ir::Instruction& loop;
  const ir::Region& body;
  // Arguments, by position.
  std::map<size_t, Counter> counters;
  std::vector<size_t> kept, active;

  Copies copies;
  std::vector<Striped> striped;
  std::vector<KeptLocal> locals;
  std::optional<UndoLog> log;
  ir::Values kept_slots;  // a local for each kept argument, and one for the log's marks
  int64_t local_slots = 0;
  ir::Value *slots = nullptr, *first_bits = nullptr, *stride_bits = nullptr, *trips = nullptr;
};

}  // namespace tic::passes
