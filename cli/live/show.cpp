#include "cli/live/show.h"

#include <iomanip>
#include <iostream>

#include "cli/commands/settings.h"
#include "cli/data/bundle.h"
#include "cli/data/texture.h"
#include "cli/live/window.h"

namespace tic::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Between changes of the title, and between looks at the files.
constexpr double refresh_seconds = 0.2;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Picture picture_of(const TicField& field, RunState& state) {
  return to_picture(as_picture(stream_of(field, state)));
}

// Whatever is wrong with the new bundle, the old one goes on. The log names the data that is discarded.
void reload(const Command& command, Watch& watch, RunState& state, Actions& actions, const TicField*& field) {
  try {
    if (const runtime::Bundle loaded = watch.load()) {
      const runtime::Bundle bundle = with_settings(loaded, command.settings);
      Actions planned = plan_steps(bundle, command.steps);
      const size_t shown = shown_field(bundle, command.shown).index;
      require(state.instance.reload(bundle, {.discard = true}));
      state.latest_arrays.clear();
      actions = std::move(planned);
      field = state.instance.fields()[shown];
      std::cerr << "reloaded\n";
      return;
    }
  } catch (const Error& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  std::cerr << "the old code is still running\n";
}

}  // namespace

const TicField& shown_field(const runtime::Bundle& bundle, const std::string& name) {
  return *in_context("--show", [&] {
    const TicField* field = value_of(bundle.find_field(name));
    if (field->format == TIC_FORMAT_NONE) check_png_type(element_of(*field), field->rank, "");
    return field;
  });
}

void show(const runtime::Bundle& bundle, const Command& command, Watch& watch, Actions actions,
          RunState& state) {
  const TicField* field = &shown_field(bundle, command.shown);
  const Picture first = picture_of(*field, state);
  Window window(first.width, first.height);
  Controls& controls = state.controls;
  Clock::time_point refreshed = Clock::now();
  double step_seconds = 0;
  int frames = 0;
  for (; controls.frame != command.frames && window.poll(controls); ++controls.frame) {
    const Clock::time_point began = Clock::now();
    for (const Action& action : actions.each_frame) action(state);
    step_seconds += seconds_since(began);
    window.draw(picture_of(*field, state));
    controls.dt = seconds_since(began);
    controls.time += controls.dt;
    ++frames;
    if (seconds_since(refreshed) < refresh_seconds) continue;
    window.set_title(concat(std::fixed, std::setprecision(1), "tic: ", command.shown, " - ",
                            1e3 * seconds_since(refreshed) / frames, " ms a frame, ",
                            1e3 * step_seconds / frames, " ms in its steps"));
    if (watch.has_changed()) reload(command, watch, state, actions, field);
    refreshed = Clock::now();
    step_seconds = frames = 0;
  }
}

}  // namespace tic::cli
