// Sorting, scans, compaction and temporary fields. See docs/algorithms.md.
#pragma once

#include <tic/algorithms/scan.h>
#include <tic/algorithms/sort.h>
#include <tic/algorithms/temporary.h>
