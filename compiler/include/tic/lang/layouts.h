// Layout trees. The compiler reads the calls that build them from the initialisers of globals; none of them
// runs.
#pragma once

#include <tic/lang/fields.h>

namespace tic {
namespace detail {

template <int Rank>
struct IndexOf : Exactly<vec<int, Rank>> {};
template <>
struct IndexOf<1> : Exactly<int> {};

// Of what <tic/quantized.h> makes of a field.
struct QuantizedBase {};
template <class... Placed>
concept SomeQuantized = (__is_base_of(QuantizedBase, Placed) || ...);

template <int Rank>
class TIC_BUILTIN("node") Node : public Indexed<Rank> {
 public:
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node dense(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node pointer(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node bitmasked(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node hash(Extent... extent) const;
  template <Integer Length>
  TIC_BUILTIN("layout")
  Node<Rank + 1> dynamic(Length length) const;
  template <Integer Count>
  TIC_BUILTIN("layout")
  Node capacity(Count cells) const;

  template <class... T, int... FieldRank>
  TIC_BUILTIN("layout")
  Node place(Field<T, FieldRank>&... fields) const;

  template <class... T, int... FieldRank>
  TIC_BUILTIN("layout")
  Node place_split(Field<T, FieldRank>&... fields) const;

  template <class... T, int... FieldRank>
  TIC_BUILTIN("layout")
  Node place_at(typename IndexOf<Rank>::Type origin, Field<T, FieldRank>&... fields) const;

  template <class... Placed>
    requires SomeQuantized<Placed...>
  TIC_BUILTIN("layout")
  Node place(const Placed&... fields) const;
  template <class... Placed>
    requires SomeQuantized<Placed...>
  TIC_BUILTIN("layout")
  Node place_split(const Placed&... fields) const;
  template <class... Placed>
    requires SomeQuantized<Placed...>
  TIC_BUILTIN("layout")
  Node place_at(typename IndexOf<Rank>::Type origin, const Placed&... fields) const;

  // Unlike the calls above, these run in kernels. They take the node's own coordinates, which start at 0.
  template <class... Index>
  bool is_active(Index... index) const {
    return detail::is_active(this->template at<char>(index...));
  }
  template <class... Index>
  void activate(Index... index) const {
    detail::activate(this->template at<char>(index...));
  }
  template <class... Index>
  void deactivate(Index... index) const {
    detail::deactivate(this->template at<char>(index...));
  }
  void deactivate_all() const { detail::deactivate_all(this->handle); }
};

struct TIC_BUILTIN("root") Root {
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node<sizeof...(Extent)> dense(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node<sizeof...(Extent)> pointer(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node<sizeof...(Extent)> bitmasked(Extent... extent) const;
  template <Integer... Extent>
  TIC_BUILTIN("layout")
  Node<sizeof...(Extent)> hash(Extent... extent) const;
  template <Integer Length>
  TIC_BUILTIN("layout")
  Node<1> dynamic(Length length) const;

  // Of every sparse node. A field under dense nodes alone keeps its values, as one without a layout does.
  void deactivate_all() const { detail::deactivate_every_node(); }
};

}  // namespace detail

inline constexpr detail::Root root;

}  // namespace tic
