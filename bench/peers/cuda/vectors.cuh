// The arithmetic that CUDA's vector types lack.
#pragma once

#include <cmath>

#define SHARED __host__ __device__ inline

SHARED float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
SHARED float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
SHARED float2 operator*(float2 a, float s) { return {a.x * s, a.y * s}; }
SHARED float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

SHARED float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SHARED float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SHARED float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
SHARED float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SHARED float length(float3 a) { return sqrtf(dot(a, a)); }
__device__ inline float3 normalize(float3 a) { return a * rsqrtf(dot(a, a)); }

template <class T>
SHARED T mix(T a, T b, float t) {
  return a + (b - a) * t;
}

#undef SHARED
