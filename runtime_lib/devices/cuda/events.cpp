#include "devices/cuda/events.h"

namespace tic::rt::cuda {

Marker::Marker(const Context& context, unsigned flags) : context_(context) {
  context.check(context.cuEventCreate(&event_, flags), "make an event");
}

void Marker::place() {
  context_.check(context_.cuEventRecord(event_, context_.stream()), "record an event");
  is_reached_ = false;
}

bool Marker::wait(bool blocks) {
  if (!is_reached_)
    is_reached_ =
        context_.has_reached((blocks ? context_.cuEventSynchronize : context_.cuEventQuery)(event_));
  return is_reached_;
}

double Marker::seconds_since(const Marker& earlier) const {
  float milliseconds = 0;
  context_.check(context_.cuEventElapsedTime(&milliseconds, earlier.event_, event_), "read its clock");
  return milliseconds * 1e-3;
}

void TimedMarkers::write(size_t slot) {
  if (!markers_[slot]) markers_[slot] = std::make_unique<Marker>(context_, 0);
  markers_[slot]->place();
}

}  // namespace tic::rt::cuda
