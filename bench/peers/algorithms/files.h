// Raw arrays in files, and the peers' clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

template <class T>
std::vector<T> read_items(const char* path) {
  std::vector<T> items(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(items.data()), sizeof(T) * items.size());
  return items;
}

template <class T>
void write_items(const char* path, const std::vector<T>& items) {
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(items.data()), sizeof(T) * items.size());
}

void print_least_time(int rounds, auto prepare, auto work) {
  double least = 1e300;
  for (int round = 0; round < rounds; ++round) {
    prepare();
    auto start = std::chrono::steady_clock::now();
    work();
    least = std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%f\n", least);
}
