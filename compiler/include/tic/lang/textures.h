// Textures: a field or an array of texels, stored as (y, x) and addressed as (x, y). Filtering is ordinary
// code, because hardware filters differ in precision and in the formats that they take.
#pragma once

#include <tic/lang/fields.h>
#include <tic/lang/texels.h>

namespace tic {

// Options of `sample`, joined with |.
enum class Sampling { linear = 0, clamp = 0, nearest = 1, repeat = 2 };
constexpr Sampling operator|(Sampling a, Sampling b) { return Sampling(int(a) | int(b)); }

namespace detail {

// The two texels around a coordinate on one axis, and the weight of the second.
struct Taps {
  int first, second;
  float weight;
};

inline Taps taps_at(float coordinate, int extent, bool is_nearest, bool repeats) {
  float unit = repeats ? coordinate - floor(coordinate) : coordinate;
  // Written so that a NaN becomes 0.
  unit = unit > 0 ? min(unit, 1.0f) : 0.0f;
  float position = unit * float(extent) - (is_nearest ? 0.0f : 0.5f);
  float below = floor(position);
  int last = extent - 1, first = min(int(below), last), second = first + 1;
  if (repeats) return {first < 0 ? last : first, second > last ? 0 : second, position - below};
  return {max(first, 0), min(second, last), position - below};
}

// Exact at a texel's centre, whatever its neighbour holds, and between equal texels, infinite ones included.
inline vec4 blend(vec4 a, vec4 b, float weight) {
  for (int k = 0; k < 4; ++k) a[k] = weight == 0 || a[k] == b[k] ? a[k] : a[k] * (1 - weight) + b[k] * weight;
  return a;
}

}  // namespace detail

template <Format format, int Rank>
class TIC_BUILTIN("texture") Texture {
  static_assert(Rank >= 1 && Rank <= 3, "a texture has 1, 2 or 3 axes");
  using Codec = detail::TexelOf<format>;
  using Index = vec<int, Rank>;

 public:
  using Texel = typename Codec::OnHost;
  static_assert(sizeof(Texel) == sizeof(typename Codec::Bits));

  Texture() = delete ("a global texture needs extents, as in Texture<Format::rgba8, 2> name{width, height}");
  template <detail::Integer... Extent>
  constexpr explicit Texture(Extent... extent) : declared_rank(Rank), declared_extents{i64(extent)...} {
    static_assert(sizeof...(Extent) == Rank, "a texture takes one extent per axis: width, height, depth");
  }

  // A copy names the same texels.
  Texture(const Texture&) = default;
  Texture& operator=(const Texture&) = delete (
      "a texture cannot be assigned as a whole; use 'fill', copy it in a loop, or choose one with '?:'");

  TIC_INDEXES int shape(int axis) const { return extents(detail::Axes<Rank>())[axis]; }
  auto shape() const {
    if constexpr (Rank == 1)
      return shape(0);
    else
      return extents(detail::Axes<Rank>());
  }

  // Neighbouring iterations get neighbours in x, which are neighbours in memory.
  detail::Cursor<Rank, true> begin() const {
    detail::Cursor<Rank, true> cursor{};
    for (int axis = 0; axis < Rank; ++axis) cursor.high[axis] = shape(Rank - 1 - axis);
    return cursor;
  }
  detail::CursorEnd end() const { return {}; }

  // Missing channels read as (0, 0, 0, 1).
  vec4 load(Index texel) const {
    vec4 color(0, 0, 0, 1);
    bool is_done = for_each_float(texel, [&](int k, auto& channel) { color[k] = float(channel); });
    return is_done ? color : Codec::decode(at<typename Codec::Bits>(texel, detail::Axes<Rank>()));
  }
  void store(Index texel, vec4 color) {
    detail::note_store(handle);
    bool is_done =
        for_each_float(texel, [&](int k, auto& channel) { channel = typename Codec::Channel(color[k]); });
    if (!is_done) at<typename Codec::Bits>(texel, detail::Axes<Rank>()) = Codec::encode(color);
  }
  void fill(vec4 color) {
    for (auto texel : *this) store(texel, color);
  }

  // `uv` runs from 0 to 1 across the texture, so texel k's centre is at (k + 0.5) / extent.
  vec4 sample(vec<float, Rank> uv, Sampling how = Sampling::linear) const {
    detail::note_sample(handle);
    bool is_nearest = (int(how) & int(Sampling::nearest)) != 0;
    detail::Taps taps[Rank];
    Index corner;
    for (int axis = 0; axis < Rank; ++axis) {
      taps[axis] =
          detail::taps_at(uv[axis], shape(axis), is_nearest, (int(how) & int(Sampling::repeat)) != 0);
      corner[axis] = taps[axis].first;
    }
    return is_nearest ? load(corner) : Codec::normalised(filter<Rank - 1>(corner, taps));
  }

  // One axis takes plain numbers.
  template <detail::Integer Integer>
    requires(Rank == 1)
  vec4 load(Integer x) const {
    return load(Index(x));
  }
  template <detail::Integer Integer>
    requires(Rank == 1)
  void store(Integer x, vec4 color) {
    store(Index(x), color);
  }
  vec4 sample(float u, Sampling how = Sampling::linear) const
    requires(Rank == 1)
  {
    return sample(vec<float, 1>(u), how);
  }

  template <class... Any>
  void operator[](Any...) const = delete ("a texture has no subscript; use 'load', 'store' or 'sample'");

 private:
  template <int... Axis>
  Index extents(detail::AxisList<int, Axis...>) const {
    return Index(detail::extent<Rank - 1 - Axis>(handle)...);
  }

  template <class Stored, int... Axis>
  Stored& at(Index texel, detail::AxisList<int, Axis...>) const {
    return detail::element<Stored>(handle, int(texel[Rank - 1 - Axis])...);
  }

  // Bits carry no derivative, so a file with gradients moves float channels as floats. Gives whether it did.
  bool for_each_float([[maybe_unused]] Index texel, [[maybe_unused]] auto visit) const {
    bool is_done = false;
#ifdef __TIC__
    if constexpr (Codec::channel_bits > 8)
      detail::if_differentiated([&] {
        auto& channels = at<vec<typename Codec::Channel, Codec::channels>>(texel, detail::Axes<Rank>());
        for (int k = 0; k < Codec::channels; ++k) visit(k, channels[k]);
        is_done = true;
      });
#endif
    return is_done;
  }

  // Bytes are not yet normalised.
  template <int Axis>
  vec4 filter(Index corner, const detail::Taps (&taps)[Rank]) const {
    if constexpr (Axis >= 0) {
      vec4 first = filter<Axis - 1>(corner, taps);
      corner[Axis] = taps[Axis].second;
      vec4 second = filter<Axis - 1>(corner, taps);
      // Between bytes the plain formula is as exact.
      float weight = taps[Axis].weight;
      return Codec::channel_bits == 8 ? first + (second - first) * weight
                                      : detail::blend(first, second, weight);
    } else if constexpr (Codec::channel_bits == 8) {
      return Codec::unpack(at<typename Codec::Bits>(corner, detail::Axes<Rank>()));
    } else {
      return load(corner);
    }
  }

  detail::Handle handle;
  // Read by the compiler from the declaration's constant value.
  int declared_rank;
  i64 declared_extents[3];
#ifdef TIC_NATIVE
  bool is_allocated = detail::serial::allocate(handle, sizeof(Texel), Rank, declared_extents, true);
#endif
};

}  // namespace tic
