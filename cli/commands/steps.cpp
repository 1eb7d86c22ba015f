#include "cli/commands/steps.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <memory>
#include <set>

#include "cli/commands/settings.h"
#include "cli/data/array_file.h"
#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/data/literal.h"
#include "cli/data/npy.h"
#include "cli/data/texture.h"
#include "cli/data/values.h"
#include "cli/error.h"
#include "cli/live/progress.h"

namespace tic::cli {
namespace {

namespace fs = std::filesystem;

// A value or an array. It is read while planning, unless it changes with the controls or is in a file that
// the run has saved.
using Input = std::function<std::shared_ptr<const Tensor>(const RunState&)>;

Input ready(Tensor tensor) {
  return [shared = std::make_shared<const Tensor>(std::move(tensor))](const RunState&) { return shared; };
}

std::shared_ptr<const Tensor> take(const Input& input, RunState& state) {
  std::shared_ptr<const Tensor> tensor = input(state);
  state.has_read_16_bit_picture |= tensor->is_from_16_bit_picture;
  return tensor;
}

fs::path in_full(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

void save(const Step& step, RunState& state, const std::function<void(const fs::path&)>& write) {
  const fs::path path = step.is_in_frames ? numbered(step.value, state.controls.frame) : step.value;
  fs::path own = path;
  if (!state.file_tag.empty()) write(own.replace_extension(state.file_tag) += path.extension());
  if (state.is_last_device) write(path);
  state.own_files[in_full(path)] = std::move(own);
}

bool has_saved(const RunState& state, const fs::path& path) {
  return state.own_files.contains(in_full(path));
}

// A device reads what it has saved itself, and never what another has.
fs::path to_read(const fs::path& path, const RunState& state) {
  const auto own = state.own_files.find(in_full(path));
  return own == state.own_files.end() ? path : own->second;
}

rt::Coordinates first_index(const Piece& piece, const TicField& field) {
  rt::Coordinates first = piece.box.first;
  for (size_t axis = 0; axis < field.rank; ++axis) first[axis] += field.origin[axis];
  return first;
}

void write_field(const TicField& field, const Stream& values, RunState& state) {
  values.for_each_piece([&](const Piece& piece) {
    require(state.instance.write_region(&field, first_index(piece, field).data(), piece.box.extents.data(),
                                        piece.bytes.data(), piece.bytes.size()));
  });
}

Input literal_input(const Literal& literal, const std::function<Tensor(const Literal&)>& encode) {
  // Fractions, so that a control that is no whole number is refused for an integer before anything runs.
  Literal sample = literal;
  const bool changes = substitute(sample, {.time = 0.5, .mouse_x = 0.5, .mouse_y = 0.5});
  Input fixed = ready(encode(sample));
  if (!changes) return fixed;
  return [literal, encode](const RunState& state) {
    Literal value = literal;
    substitute(value, state.controls);
    return std::make_shared<const Tensor>(encode(value));
  };
}

// An array goes into a buffer, so that it stays on the device between repeats and can be saved later.
TicArgument bind_argument(const TicParameter& parameter, const Tensor& input, RunState& state) {
  TicArgument argument{.struct_size = sizeof argument, .size = parameter.type->size};
  if (parameter.kind == TIC_PARAMETER_VALUE) {
    argument.data = input.bytes.data();
    return argument;
  }
  RunState::Array& array = state.latest_arrays[&parameter];
  array = {value_of(runtime::Buffer::create(state.device, input.bytes.size(), input.bytes.data())),
           input.shape};
  argument.kind = TIC_ARGUMENT_BUFFER_ARRAY;
  argument.buffer = array.buffer.get();
  argument.rank = input.shape.size();
  std::ranges::copy(input.shape, argument.shape);
  return argument;
}

void call(const TicKernel& kernel, const std::vector<Input>& inputs, uint64_t repeat, RunState& state) {
  std::vector<TicArgument> arguments;
  arguments.reserve(inputs.size());
  // A value's argument points into its tensor.
  std::vector<std::shared_ptr<const Tensor>> tensors(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    tensors[i] = take(inputs[i], state);
    arguments.push_back(bind_argument(*kernel.parameters[i], *tensors[i], state));
  }

  const Type result_type = kernel.result == nullptr ? Type() : to_type(*kernel.result);
  Bytes result(result_type.size);
  Progress progress("call", repeat);
  for (uint64_t i = 0; i < repeat; ++i) {
    require(state.instance.launch_list(&kernel, arguments.data(), arguments.size()));
    // Waiting each time makes a GPU stop at the same failed check as the CPU, and keeps its log from filling.
    require(state.instance.wait());
    if (kernel.result != nullptr) {
      require(state.instance.read_result(&kernel, result.data(), result.size()));
      Progress::erase();
      std::cout << format_value(result_type, result.data()) << '\n';
    }
    std::cout.flush();
    progress.show(i + 1);
  }
}

Stream stream_of(const RunState::Array& array, const Type& element) {
  return {element, array.shape, [&array, size = element.size](Piece& piece) {
            require(array.buffer.read(piece.position * size, piece.bytes.data(), piece.bytes.size()));
          }};
}

class Planner {
 public:
  Planner(const runtime::Bundle& bundle, bool may_resize) : bundle(bundle), may_resize(may_resize) {}

  Action plan(const Step& step) {
    if (step.kind == Step::Kind::set) return plan_set(step);
    if (step.kind == Step::Kind::load_state)
      return [path = step.value](RunState& state) { require(state.instance.load(to_read(path, state))); };
    if (step.kind == Step::Kind::resize)
      return [values = parse_settings(bundle, step.settings)](RunState& state) {
        require(state.instance.resize(values));
      };
    if (step.kind == Step::Kind::save_state) return plan_save_state(step);
    if (step.kind == Step::Kind::hash) return plan_hash();
    if (step.kind == Step::Kind::snapshot || step.kind == Step::Kind::restore) return plan_rollback(step);
    return step.kind == Step::Kind::call ? plan_call(step) : plan_save(step);
  }

 private:
  Action plan_set(const Step& step) const {
    const TicField* field = value_of(bundle.find_field(step.name));
    if (!may_resize || !field->follows_settings) return plan_set(step, field, files_saved);
    // Its shape is known only when the step's turn comes.
    return [step, index = field->index, saved = files_saved](RunState& state) {
      plan_set(step, state.instance.fields()[index], saved)(state);
    };
  }

  static Action plan_set(const Step& step, const TicField* field, const std::set<fs::path>& files_saved) {
    const Type element = element_of(*field);
    const Shape shape = shape_of(*field);
    if (can_stream(step.value, element) && !files_saved.contains(in_full(step.value)))
      return [=, path = step.value, file = open_npy(step.value, element, shape)](RunState& state) {
        write_field(*field, has_saved(state, path) ? open_npy(to_read(path, state), element, shape) : file,
                    state);
      };
    const auto encode = element.is_texel() ? encode_texture_global : encode_field;
    const Input input = is_array_file(step.value)
                            ? file_input(step.value, element, shape, files_saved)
                            : literal_input(parse_literal(step.value), [=](const Literal& value) {
                                return Tensor{shape, encode(value, element, shape)};
                              });
    return [field, input, element](RunState& state) {
      write_field(*field, cli::stream_of(take(input, state), element), state);
    };
  }

  Action plan_call(const Step& step) {
    const Literal literal = parse_literal(step.value);
    if (literal.text.empty() || (literal.is_list() && literal.bracket != '('))
      fail("expected KERNEL(ARGUMENTS)");
    const TicKernel* kernel = value_of(bundle.find_kernel(literal.text));
    if (literal.items.size() != kernel->parameter_count)
      fail(signature(*kernel), " takes ", count_of(kernel->parameter_count, "argument"), ", not ",
           literal.items.size());

    std::vector<Input> inputs;
    for (const TicParameter* parameter : runtime::parameters(*kernel)) {
      const Literal& argument = literal.items[inputs.size()];
      inputs.push_back(in_context(concat("argument '", parameter->name, "'"),
                                  [&] { return argument_input(*parameter, argument); }));
      if (parameter->kind == TIC_PARAMETER_ARRAY) {
        arrays_passed[parameter->name] = parameter;
        arrays_passed[concat(kernel->name, ".", parameter->name)] = parameter;
      }
    }
    return [kernel, inputs, repeat = step.repeat](RunState& state) { call(*kernel, inputs, repeat, state); };
  }

  Action plan_save(const Step& step) {
    const fs::path path = step.value;
    const auto field = bundle.find_field(step.name.starts_with("::") ? step.name.substr(2) : step.name);
    const auto array = arrays_passed.find(step.name);
    const TicParameter* parameter = array == arrays_passed.end() ? nullptr : array->second;
    if (field && parameter != nullptr)
      fail("'", step.name, "' is both a field and an array argument; write ::", step.name, " or KERNEL.",
           step.name);
    if (!field && parameter == nullptr) fail(field.message(), array_hint(step.name));

    const Type element = field ? element_of(**field) : element_of(*parameter);
    check_array_file(path, element, field ? (*field)->rank : parameter->rank);
    check_writable(step.is_in_frames ? numbered(path, 0) : step.value);
    files_saved.insert(in_full(path));
    return [field = *field, parameter, element, step](RunState& state) {
      const Stream values = field != nullptr ? cli::stream_of(*field, state)
                                             : stream_of(state.latest_arrays.at(parameter), element);
      save(step, state,
           [&](const fs::path& to) { write_array_file(to, values, state.has_read_16_bit_picture); });
    };
  }

  static Action plan_save_state(const Step& step) {
    check_writable(step.is_in_frames ? numbered(step.value, 0) : step.value);
    return [step](RunState& state) {
      save(step, state, [&](const fs::path& to) { require(state.instance.save(to)); });
    };
  }

  Action plan_hash() const {
    if (!bundle.find_kernel("tic::state_hash"))
      fail("the bundle cannot hash its state; build it with --exact or --state-hash");
    return [](RunState& state) {
      const uint64_t hash = value_of(state.instance.state_hash());
      Progress::erase();
      std::cout << concat(std::hex, std::setfill('0'), std::setw(16), hash) << '\n' << std::flush;
    };
  }

  Action plan_rollback(const Step& step) {
    if (step.kind == Step::Kind::snapshot) {
      snapshots_taken.insert(step.name);
      return [name = step.name](RunState& state) { require(state.instance.take(state.snapshots[name])); };
    }
    if (!snapshots_taken.contains(step.name)) fail("no earlier --snapshot has that name");
    return [name = step.name](RunState& state) { require(state.instance.restore(state.snapshots[name])); };
  }

  std::string array_hint(const std::string& name) const {
    for (const TicKernel* kernel : bundle.kernels())
      for (const TicParameter* parameter : runtime::parameters(*kernel))
        if (parameter->kind == TIC_PARAMETER_ARRAY && parameter->name == name)
          return concat("; to save the argument of that name, call '", kernel->name, "' first");
    return "";
  }

  Input argument_input(const TicParameter& parameter, const Literal& literal) const {
    if (!literal.label.empty()) fail("arguments go by position, without names");
    const Type type = element_of(parameter);
    if (parameter.kind == TIC_PARAMETER_VALUE)
      return literal_input(literal,
                           [type](const Literal& value) { return Tensor{{}, encode_value(value, type)}; });
    if (!literal.is_list() && is_array_file(literal.text))
      return file_input(literal.text, type, Shape(parameter.rank, any_extent), files_saved);
    return literal_input(literal, [type, rank = parameter.rank](const Literal& value) {
      return (type.is_texel() ? encode_texture_argument : encode_array)(value, type, rank);
    });
  }

  static Input file_input(const fs::path& path, const Type& element, const Shape& shape,
                          const std::set<fs::path>& files_saved) {
    const bool is_saved_first = files_saved.contains(in_full(path));
    if (is_saved_first) check_array_file(path, element, shape.size());
    const Input at_start = is_saved_first ? nullptr : ready(read_array_file(path, element, shape));
    return [=](const RunState& state) {
      if (at_start && !has_saved(state, path)) return at_start(state);
      return std::make_shared<const Tensor>(read_array_file(to_read(path, state), element, shape));
    };
  }

  const runtime::Bundle& bundle;
  bool may_resize;
  // By `parameter` and by `kernel.parameter`; a later call replaces an earlier one.
  std::map<std::string, const TicParameter*> arrays_passed;
  std::set<fs::path> files_saved;
  std::set<std::string> snapshots_taken;
};

}  // namespace

Stream stream_of(const TicField& field, RunState& state) {
  return {
      element_of(field), shape_of(*state.instance.fields()[field.index]), [&](Piece& piece) {
        require(state.instance.read_region(&field, first_index(piece, field).data(), piece.box.extents.data(),
                                           piece.bytes.data(), piece.bytes.size()));
      }};
}

Actions plan_steps(const runtime::Bundle& bundle, const std::vector<Step>& steps) {
  Planner planner(bundle, std::ranges::any_of(steps, [](const Step& step) {
                    return step.kind == Step::Kind::resize || step.kind == Step::Kind::load_state;
                  }));
  Actions actions;
  for (const Step& step : steps) {
    const Action action = in_context(step.label, [&] { return planner.plan(step); });
    (step.is_in_frames ? actions.each_frame : actions.once)
        .emplace_back(
            [action, label = step.label](RunState& state) { in_context(label, [&] { action(state); }); });
  }
  return actions;
}

}  // namespace tic::cli
