// Prints the milliseconds in which all threads cast rays at a mesh with Embree, and writes their depths.
// Usage: embree VERTICES CORNERS ORIGINS DIRECTIONS DEPTHS ROUNDS
#include <embree3/rtcore.h>

#include <array>
#include <cmath>
#include <cstring>

#include "files.h"

int main(int, char** arguments) {
  using Point = std::array<float, 3>;
  const auto vertices = read_items<Point>(arguments[1]), origins = read_items<Point>(arguments[3]),
             directions = read_items<Point>(arguments[4]);
  const auto corners = read_items<std::array<int, 3>>(arguments[2]);
  RTCDevice device = rtcNewDevice(nullptr);
  RTCScene scene = rtcNewScene(device);
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, vertices.size()),
              vertices.data(), 12 * vertices.size());
  std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, corners.size()),
              corners.data(), 12 * corners.size());
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene, mesh);
  rtcCommitScene(scene);

  std::vector<float> depths(origins.size());
  print_least_time(std::stoi(arguments[6]), [] {}, [&] {
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t i = 0; i < origins.size(); ++i) {
      RTCIntersectContext context;
      rtcInitIntersectContext(&context);
      RTCRayHit query{};
      query.ray = {origins[i][0], origins[i][1], origins[i][2], 0, directions[i][0], directions[i][1], directions[i][2],
                   0, INFINITY, ~0u, 0, 0};
      query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      rtcIntersect1(scene, &context, &query);
      depths[i] = query.hit.geomID != RTC_INVALID_GEOMETRY_ID ? query.ray.tfar : -1;
    }
  });
  write_items(arguments[5], depths);
}
