#include "passes/sparse/sparse.h"

#include <algorithm>
#include <ranges>

#include "ir/activity.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"
#include "passes/sparse/accesses.h"
#include "passes/sparse/cell_loops.h"
#include "passes/sparse/deactivation.h"
#include "passes/sparse/domains.h"
#include "passes/sparse/tree_copies.h"

namespace tic::passes {
using namespace ir;
using enum NodeTable;
namespace {

// Up to this size, a bit for every cell of a node's whole shape costs 16 MiB.
constexpr int64_t max_coordinate_marks = int64_t{1} << 27;

class SparseLowering : public Rewriter {
 public:
  SparseLowering(Function& kernel, const TreeCopies& copies) : Rewriter(kernel), copies(copies) {}

 private:
  // What a parallel loop leaves to be done when it ends.
  struct Pending {
    std::set<int> grown, marked, marked_by_coordinate, all_marked, reserved;
  };

  void visit(Instruction& instruction) override {
    if (instruction.op == Op::parallel_for && !tree.is_parallel) return lower_loop(instruction);
    if (&instruction == domain) return replace(instruction, {truth(true)});
    if (is_structure_op(instruction)) return replace(instruction, lower_structure(instruction));
    if (is_place_access(instruction)) {
      const Field* target = field_of(place_of(instruction.reference()), module);
      if (target != nullptr && target->pool)
        return replace(instruction, lower_access(instruction, *target->pool));
    }
    // A loop's changes also come before its own next trip.
    if (instruction.op == Op::loop || instruction.op == Op::parallel_for) {
      locator.forget_looks();
      walk(instruction.body(), [&](const Instruction& inner) {
        if (is_deactivation(inner)) locator.forget_all();
      });
    }
    insert(instruction);
    for (Region& inner : instruction.regions) rewrite(inner);
  }

  Values lower_access(Instruction& access, int pool) {
    for (Region& inner : access.regions) rewrite(inner);
    Place place = accessed_place(access);
    bool is_write = access.has_any(writes);
    int node = field_of(place, module)->node;
    return locator.with_cell(place, is_write ? Walk::activate : Walk::look, [&](const Cell& cell) {
      Value* index = cell.payload;
      // With no branch, the vectoriser can batch the scalars of a scatter.
      if (is_write && may_lose_writes(module, node))
        index = tree.word(index) + select(cell.exists, word(0), word(payload_count(module, node)));
      Value* target = element(field(pool), {index});
      for (const Instruction* step : place.steps)
        target = make(Op::index, ref, {target, step->index()}, step->immediates);
      Cloner cloner(*this);
      cloner.bind(access.reference(), member(target, place.offset));
      return cloner.clone(access).results;
    });
  }

  Values lower_structure(const Instruction& instruction) {
    Place place = place_of(instruction.reference());
    const Field target = *field_of(place, module);
    int node = target.node;
    bool is_list = node != no_node && tree[node].kind == NodeKind::dynamic;
    if (instruction.has_any(on_list) && !is_list)
      throw SourceError(location,
                        "the field '" + target.name + "' has no lists; place it in a 'dynamic' node");
    if (instruction.op == Op::deactivate && is_list)
      throw SourceError(
          location, "a list has no gaps, so one cell of it cannot be deactivated; use the field's 'clear'");
    Values results = lower_structure(instruction, place, node);
    if (is_deactivation(instruction) && (!tree.is_parallel || instruction.op == Op::clear_list))
      locator.forget_all();
    return results;
  }

  Values lower_structure(const Instruction& instruction, const Place& place, int node) {
    auto if_it_exists = [&](Walk walk, const std::function<void(const Cell&)>& action) {
      return locator.with_cell(place, walk, [&](const Cell& cell) {
        when(cell.exists, [&] { action(cell); });
        return Values{};
      });
    };
    switch (instruction.op) {
      case Op::activate:
        if (!is_sparse(module.nodes, node)) return {};
        return if_it_exists(Walk::activate, [](const Cell&) {});
      case Op::deactivate:
        if (!tree.is_parallel)
          return if_it_exists(Walk::look, [&](const Cell& cell) { clear_cell(tree, node, cell); });
        mark(place, node);
        return {};
      case Op::deactivate_all: deactivate_all(node); return {};
      case Op::save_tree:
      case Op::load_tree: copies.lower(*this, instruction); return {};
      case Op::resize_list:
        return if_it_exists(Walk::look, [&](const Cell& cell) {
          tree.set(node, state, cell.container, instruction.count());
        });
      case Op::extend_list: return extend_list(place, node);
      case Op::list_length:
        return locator.with_cell(place, Walk::look, [&](const Cell& cell) {
          return Values{tree.length_of(node, cell.container)};
        });
      case Op::clear_list:
        return if_it_exists(Walk::look,
                            [&](const Cell& cell) { clear_container(tree, node, cell.container); });
      default:
        if (!is_sparse(module.nodes, node)) return {truth(true)};
        return locator.with_cell(place, Walk::look, [&](const Cell& cell) {
          return Values{cell.exists & tree.is_active(node, cell)};
        });
    }
  }

  // The cell of the parent node that holds the place's container.
  Cell find_parent(const Place& place, int node, Walk walk, Values& locals) {
    const std::vector<int64_t> origin = field_of(place, module)->origin;
    Values above;
    for (size_t axis = 0; axis < origin.size(); ++axis) {
      auto [outer, local] = tree.divide(node, axis, tree.word(place.indices[axis]) - origin[axis]);
      above.push_back(outer);
      locals.push_back(local);
    }
    if (walk == Walk::activate) locator.forget_looks();
    return tree.find_parent(node, above, walk);
  }

  Values extend_list(const Place& place, int node) {
    Values locals;
    Cell parent = find_parent(place, node, Walk::activate, locals);
    Size room = tree.cells_in(node);
    Value* length = tree.entry(node, state, parent.payload);
    // Testing first keeps the count from growing without end.
    Value* may_fit = parent.exists & (tree.word(load(i32, length)) < room);
    auto count_up = [&] {
      Value* index = atomic(Op::add, length, word(1));
      return Values{select(tree.word(index) < room, index, word(-1))};
    };
    return branch(may_fit, count_up, [&] { return Values{word(-1)}; });
  }

  // The mark must win even over a later write that activates the cell's ancestors.
  void mark(const Place& place, int node) {
    pending.marked.insert(node);
    Cell cell = locator.visit.cell;
    if (!is_visited(locator.visit, place, module)) {
      std::vector<int> pools;
      // A hash node's marks go by slot.
      bool is_hashed = tree[node].is_hashed;
      for (int above = is_hashed ? node : tree[node].parent; above != no_node; above = tree[above].parent)
        if (tree[above].kind == NodeKind::pointer) pools.push_back(above);
      bool reserves = !pools.empty() && pending.grown.contains(pools.front());
      // Reserving would use up a pool that can run out.
      if (reserves && may_lose_writes(module, pools.front()) && !is_under_hash(module.nodes, node) &&
          typical_whole_cell_count(module, node) <= max_coordinate_marks) {
        pending.marked_by_coordinate.insert(node);
        return mark_coordinates(tree, node, place.indices);
      }
      if (reserves) pending.reserved.insert(pools.begin(), pools.end());
      Values locals;
      Walk walk = reserves ? Walk::reserve : Walk::look;
      Cell parent = find_parent(place, node, walk, locals);
      Value* local = tree.flatten(node, locals);
      cell = is_hashed ? tree.step(node, parent, local, walk)
                       : Cell{parent.payload, local, nullptr, parent.exists};
    }
    when(cell.exists, [&] { tree.mark(node, cell); });
  }

  void deactivate_all(int node) {
    if (!tree.is_parallel) return clear_all_cells(tree, node);
    pending.all_marked.insert(node);
    tree.set(node, all_marked, word(0), word(1));
  }

  void lower_loop(Instruction& loop) {
    Region& body = loop.body();
    auto guard = std::ranges::find_if(body.body, is_loop_domain);
    domain = guard != body.body.end() ? *guard : nullptr;
    locator.forget_all();
    locator.visit = domain != nullptr ? visit_of(*domain, module) : Visit{};
    pending = {.grown = grown_nodes(body, locator.visit, module)};
    if (domain != nullptr) {
      visit_active_cells(body);
    } else {
      insert(loop);
      tree.is_parallel = true;
      rewrite(body);
      tree.is_parallel = false;
    }
    locator.forget_all();
    locator.visit = {};
    location = loop.location;
    finish_loop();
  }

  void visit_active_cells(Region& body) {
    Visit& visit = locator.visit;
    int node = visit.node, gate = gate_of(module, node);
    bool needs_snapshot = tree[gate].kind != NodeKind::pointer && pending.grown.contains(gate);
    if (needs_snapshot)
      for_each_word(tree, gate, [&](Value*, Value* index) {
        tree.set(gate, snapshot, index, tree.get(gate, state, index));
      });
    for_each_cell(tree, node, [&](const Cell& cell, const Values& locals) {
      when(tree.is_active(node, cell, needs_snapshot ? snapshot : state), [&] {
        visit.cell = cell;
        visit.locals = locals;
        visit.of_container = tree.container_coordinates(node, cell.container);
        visit.indices = tree.coordinates(node, visit.of_container, locals);
        for (size_t axis = 0; axis < locals.size(); ++axis) {
          visit.indices[axis] = tree.word(visit.indices[axis]) + visit.origin[axis];
          replace(body.arguments[axis], visit.indices[axis]);
        }
        splice(body);
      });
    });
  }

  // A node comes after its ancestors, so in reverse no mark is left in a block that is freed.
  void finish_loop() {
    for (int node : pending.marked_by_coordinate) move_marks_to_cells(tree, node);
    for (int node : std::views::reverse(pending.marked)) clear_marked_cells(tree, node);
    for (int node : pending.reserved) free_reserved_slots(tree, node);
    for (int node : pending.all_marked) {
      when(tree.get(node, all_marked, word(0)) != 0, [&] {
        clear_all_cells(tree, node);
        tree.set(node, all_marked, word(0), word(0));
      });
    }
    for (int node : pending.grown)
      if (tree[node].can_run_out) free_late_slots(tree, node);
  }

  const TreeCopies& copies;
  Module& module = function.module;
  Tree tree{*this};
  Locator locator{tree};
  const Instruction* domain = nullptr;
  Pending pending;
};

}  // namespace

bool lower_sparse(Module& module) {
  bool changed = allocate_pools(module);
  const TreeCopies copies(module);
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    split_loops_by_domain(*kernel);
    refuse_growth_while_testing(*kernel);
    if (!SparseLowering(*kernel, copies).run()) continue;
    changed = true;
    simplify(*kernel);
    // For the new atomics in serial code.
    demote_atomics(*kernel);
  }
  return changed;
}

}  // namespace tic::passes
