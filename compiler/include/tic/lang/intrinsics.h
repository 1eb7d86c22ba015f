// What the compiler itself implements. It finds each declaration by its annotation.
#pragma once

#include <tic/math.h>

#ifdef TIC_NATIVE
#include <tic/native/instance.h>
#define TIC_BUILTIN(name)
#else
#define TIC_BUILTIN(name) [[clang::annotate("tic." name)]]
#endif

namespace tic::detail {

#ifndef TIC_NATIVE
// Names a field, an array or a layout node. The compiler resolves it, so it has no run-time form.
struct TIC_BUILTIN("handle") Handle {
  u64 opaque = 0;
};
#endif

constexpr int max_rank = 8;

template <class T>
concept Integer = __is_integral(T) || __is_enum(T);

// Stops a parameter from taking part in template argument deduction.
template <class T>
struct Exactly {
  using Type = T;
};

template <class T, class... Index>
TIC_BUILTIN("element")
T& element(const Handle& storage, Index... index);
template <int Axis>
TIC_BUILTIN("extent")
int extent(const Handle& storage);
template <int Axis>
TIC_BUILTIN("origin")
int origin(const Handle& storage);

// The first element of the list that the indices name.
template <class... Index>
TIC_BUILTIN("list")
char& list(const Handle& storage, Index... index);

// Each is the IR op of the same name.
TIC_BUILTIN("structure") bool is_active(const char& cell);
TIC_BUILTIN("structure") void activate(const char& cell);
TIC_BUILTIN("structure") void deactivate(const char& cell);
TIC_BUILTIN("structure") void deactivate_all(const Handle& node);
TIC_BUILTIN("structure") void deactivate_every_node();
TIC_BUILTIN("structure") int extend_list(const char& list);
TIC_BUILTIN("structure") int check_room(const char& list, int slot);
TIC_BUILTIN("structure") int list_length(const char& list);
TIC_BUILTIN("structure") void clear_list(const char& list);

// Of a texture's storage: the extent that one level 0 takes of its first axis, and how many it holds of each.
enum class StackSize { extent, levels, layers };
template <StackSize Kind, int Rank>
TIC_BUILTIN("texels")
int texture_size(const Handle& texture);

// Marks a texture's uses, so that a parallel loop that samples the part that it stores to can be refused.
template <bool Stores, class... Index>
TIC_BUILTIN("texels")
void note_texture_use(const Handle& texture, Index... part);

// Fails the launch, at the user's line that led here.
template <class... Value>
TIC_BUILTIN("fail")
void fail(const char* format, const Value&... values);

// Four words of key and four of counter, which no other draw of a run shares.
TIC_BUILTIN("draw") void next_draw(u32 (&words)[8]);

}  // namespace tic::detail
