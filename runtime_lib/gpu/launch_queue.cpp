#include "gpu/launch_queue.h"

namespace tic::rt::gpu {
namespace {

// A launch waits for earlier ones rather than let the copies of their arrays grow past this.
constexpr size_t array_copy_budget = size_t{256} << 20;

}  // namespace

LaunchQueue::Entry& LaunchQueue::begin(std::span<const ArrayView> arrays) {
  while (!in_flight_.empty() && (must_wait(arrays) || in_flight_.front()->end->wait(false))) retire_oldest();
  if (spare_.empty()) spare_.push_back(std::make_unique<Entry>(encoder_));
  in_flight_.push_back(std::move(spare_.back()));
  spare_.pop_back();
  return *in_flight_.back();
}

void LaunchQueue::finish() {
  while (!in_flight_.empty()) retire_oldest();
}

bool LaunchQueue::must_wait(std::span<const ArrayView> arrays) const {
  if (in_flight_.size() >= max_launches_in_flight) return true;
  if (arrays.empty()) return false;
  size_t allocated = 0;
  for (const auto& earlier : in_flight_) {
    allocated += earlier->arrays.allocated_size();
    // A host array that an earlier launch writes has to come back before it can go in again.
    for (const ArrayView& view : arrays) {
      if (view.host && earlier->arrays.owes(view.extent())) return true;
    }
  }
  return allocated > array_copy_budget;
}

void LaunchQueue::retire_oldest() {
  wait_for(*in_flight_.front()->end);
  std::unique_ptr<Entry> entry = std::move(in_flight_.front());
  in_flight_.erase(in_flight_.begin());
  entry->arrays.deliver();
  entry->arrays.release();
  size_t kept = entry->arrays.allocated_size();
  for (const auto& spare : spare_) kept += spare->arrays.allocated_size();
  if (kept > array_copy_budget) spare_.clear();
  spare_.push_back(std::move(entry));
}

}  // namespace tic::rt::gpu
