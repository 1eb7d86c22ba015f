// The input and the checksum of these workloads. bench/peers/cuda/cub and checksums.cpp have the same.
#pragma once
#include <tic/algorithms.h>
#include <tic/lang.h>

// Build with -DITEM_COUNT=N.
constexpr int n = ITEM_COUNT;

inline unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

// All 32 bits vary, and most keys occur more than once, so that an unstable sort shows.
inline unsigned key_at(unsigned i) { return scramble(scramble(i) % n); }

// A checksum is the wrapping sum of these, so one wrong or misplaced item changes it.
inline unsigned mark(unsigned i, unsigned item) { return scramble(scramble(i) + item); }
