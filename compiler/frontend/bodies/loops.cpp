#include "compiler/frontend/bodies/loops.h"

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/statements.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
namespace {

// The parts of one trip, in order. Only `work` is needed.
struct Trip {
  std::function<Value*()> test_first;
  std::function<Exits()> work;
  std::function<void()> step;
  std::function<Value*()> test_last;
};

Exits serial_loop(Body& body, const Trip& trip) {
  Jumps& jumps = body.jumps;
  bool may_return = false;
  body.b.loop({}, [&](const ir::Values&) {
    jumps.enter_serial_loop();
    body.cleanups.scope([&] {
      if (trip.test_first) jumps.leave_loop_if(body.b.invert(trip.test_first()));
      jumps.take_loop_exits(trip.work());
      if (trip.step) trip.step();
      if (trip.test_last) jumps.leave_loop_if(body.b.invert(trip.test_last()));
      return 0;
    });
    may_return = jumps.leave();
    return ir::Values{};
  });
  return may_return ? Exits{returns} : 0;
}

const VarDecl& variable_in(const DeclStmt* statement) { return *cast<VarDecl>(statement->getSingleDecl()); }

// The iterator of a range-based loop, if it is a Cursor or a CellCursor of <tic/lang/ranges.h>, or a
// GroupCursor around one.
class Cursor {
 public:
  Cursor(Body& body, const CXXForRangeStmt& loop) : body(body), variable(variable_in(loop.getBeginStmt())) {}

  bool has_groups() const { return kind_of(variable.getType()) == LibraryKind::groups; }
  bool has_indices() const { return has_cells() || kind_of(plain_type()) == LibraryKind::cursor; }
  bool has_cells() const { return kind_of(plain_type()) == LibraryKind::cells; }
  int64_t rank() const { return integer_argument(plain_type(), "Rank"); }

  Value* member(llvm::StringRef name, int64_t axis = 0) const {
    int64_t offset = body.unit.types.member_named(variable.getType(), name).offset;
    return body.b.member(body.names.variables[&variable], offset + axis * ir::i32.bytes());
  }
  ir::Values load_axes(llvm::StringRef name) const {
    ir::Values values;
    for (int64_t axis = 0; axis < rank(); ++axis) values.push_back(body.b.load(ir::i32, member(name, axis)));
    return values;
  }
  Value* load_storage() const { return body.b.load(ir::ref, member("storage")); }
  ir::Values load_group_size() const {
    if (!has_groups() || integer_argument(variable.getType(), "Sized") == 0) return {};
    return {body.b.load(ir::i32, member("group_size"))};
  }
  // From here on, the variable is another object.
  void renew() const {
    Value* own = body.memory.allocate(variable.getType(), body.here);
    body.names.variables[&variable] = own;
  }

 private:
  QualType plain_type() const {
    return has_groups() ? type_argument(variable.getType(), "Plain") : variable.getType();
  }

  Body& body;
  const VarDecl& variable;
};

Exits range_body(Body& body, const CXXForRangeStmt& source) {
  return body.cleanups.scope([&] {
    statement(body, source.getLoopVarStmt());
    return statement(body, source.getBody());
  });
}

// Runs the loop's body, unless the cursor is at an inactive cell of a sparse field or node.
Exits visit_cell(Body& body, const CXXForRangeStmt& source, bool is_parallel) {
  ir::Builder& b = body.b;
  Cursor cursor(body, source);
  if (!cursor.has_cells()) return range_body(body, source);
  Value* storage = cursor.load_storage();
  Value* cell = b.element(storage, cursor.load_axes("at"));
  Exits exits = 0;
  b.when(b.make(Op::visits, ir::boolean, {cell}, {is_parallel ? 1 : 0}),
         [&] { exits = range_body(body, source); });
  return exits;
}

void parallel_loop(Body& body, const CXXForRangeStmt& source) {
  ir::Builder& b = body.b;
  Cursor cursor(body, source);
  Value* storage = cursor.has_cells() ? cursor.load_storage() : nullptr;
  ir::Values lows = cursor.load_axes("low"), group_size = cursor.load_group_size();
  bool is_outer = body.nesting == Nesting::serial, has_groups = is_outer && cursor.has_groups();
  ir::Region& iteration = b.emit(Op::parallel_for, ir::joined(lows, cursor.load_axes("high"))).body();
  b.inside(iteration, [&] {
    if (body.racy_loops.contains(&source)) b.emit(Op::accept_races, {});
    if (has_groups) b.emit(Op::in_groups, group_size);
    cursor.renew();
    for (int64_t axis = 0; axis < cursor.rank(); ++axis)
      b.store(cursor.member("at", axis), b.function.add_argument(iteration, ir::i32));
    if (storage != nullptr) b.store(cursor.member("storage"), storage);
    body.jumps.enter_parallel_loop();
    llvm::SaveAndRestore nesting(body.nesting, has_groups ? Nesting::group : Nesting::parallel);
    visit_cell(body, source, is_outer);
    body.jumps.leave();
  });
}

bool walks_an_array(const CXXForRangeStmt& source) {
  QualType type = variable_in(source.getRangeStmt()).getType().getNonReferenceType();
  // Each standard library has a name of its own for the one member.
  if (is_std_class(type, "array")) type = type->getAsCXXRecordDecl()->field_begin()->getType();
  return type->isConstantArrayType() ||
         isa<CXXStdInitializerListExpr>(source.getRangeInit()->IgnoreImplicit());
}

// C++ walks a fixed array, a std::array or a braced list with pointers. An index takes their place, and needs
// no checks.
Exits array_loop(Body& body, const CXXForRangeStmt& source) {
  ir::Builder& b = body.b;
  const VarDecl& range = variable_in(source.getRangeStmt());
  QualType type = range.getType().getNonReferenceType();
  Value* array = nullptr;
  if (const auto* list = dyn_cast<CXXStdInitializerListExpr>(source.getRangeInit()->IgnoreImplicit())) {
    type = list->getSubExpr()->getType();
    body.cleanups.full_expression([&] { array = place(body, list->getSubExpr()); });
  } else {
    if (is_std_class(type, "array")) type = type->getAsCXXRecordDecl()->field_begin()->getType();
    declare(body, range);
    array = body.names.variables[&range];
  }
  Value* counter = b.local(ir::i32.bytes());
  b.store(counter, b.word(0));
  int64_t count = body.unit.types.elements(type).second;
  auto index = [&] { return ir::Int(b, b.load(ir::i32, counter)); };
  auto visit = [&] {
    Value* element = body.memory.element(array, type, index());
    body.names.array_cursors[&variable_in(source.getBeginStmt())] = element;
    return range_body(body, source);
  };
  return serial_loop(body, {.test_first = [&] { return index() < count; },
                            .work = visit,
                            .step = [&] { b.store(counter, index() + 1); }});
}

}  // namespace

Exits lower_loop(Body& body, const WhileStmt& source) {
  auto test = [&] { return condition(body, *source.getCond(), source.getConditionVariableDeclStmt()); };
  return serial_loop(body,
                     {.test_first = test, .work = [&] { return substatement(body, source.getBody()); }});
}

Exits lower_loop(Body& body, const DoStmt& source) {
  return serial_loop(body, {.work = [&] { return substatement(body, source.getBody()); },
                            .test_last = [&] { return condition(body, *source.getCond()); }});
}

Exits lower_loop(Body& body, const ForStmt& source) {
  statement(body, source.getInit());
  auto test = [&] {
    if (source.getCond() == nullptr) return body.b.truth(true);
    return condition(body, *source.getCond(), source.getConditionVariableDeclStmt());
  };
  return serial_loop(body, {.test_first = test,
                            .work = [&] { return substatement(body, source.getBody()); },
                            .step = [&] { statement(body, source.getInc()); }});
}

Exits lower_loop(Body& body, const CXXForRangeStmt& source) {
  statement(body, source.getInit());
  if (walks_an_array(source)) return array_loop(body, source);
  for (const DeclStmt* part : {source.getRangeStmt(), source.getBeginStmt(), source.getEndStmt()})
    declare(body, variable_in(part));
  bool has_indices = Cursor(body, source).has_indices();
  const VarDecl& index = *source.getLoopVariable();
  if (has_indices && index.getType().getNonReferenceType()->isFloatingType() &&
      kind_of(source.getRangeInit()->getType()) != LibraryKind::none)
    body.unit.refuse(
        index.getLocation(),
        "a loop over a field or an array yields indices, not elements; write 'for (int i : data)' "
        "and use 'data[i]'");
  if (has_indices && body.nesting != Nesting::parallel) {
    parallel_loop(body, source);
    return 0;
  }
  if (has_indices)
    body.b.function.module.remark(body.b.location, "this loop is serial, since a parallel one is around it");
  return serial_loop(body, {.test_first = [&] { return condition(body, *source.getCond()); },
                            .work = [&] { return visit_cell(body, source, false); },
                            .step = [&] { statement(body, source.getInc()); }});
}

}  // namespace tic::compiler
