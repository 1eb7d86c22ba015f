#include "cli/data/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>

#include "cli/data/literal.h"
#include "cli/data/values.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t header_alignment = 64;
constexpr size_t max_numpy_axes = 64;

// One scalar of an item, named by its path in it, such as `.position[1]`.
struct Leaf {
  std::string path;
  size_t offset = 0;
  Scalar scalar;
  bool big_endian = false;

  bool operator==(const Leaf&) const = default;
};

// A dtype, or a type without its axes, as a flat list of scalars.
struct Item {
  std::vector<Leaf> leaves;
  size_t size = 0;

  bool operator==(const Item&) const = default;
};

bool has_kind(const Item& item, Scalar::Kind kind) {
  return std::ranges::any_of(item.leaves, [&](const Leaf& leaf) { return leaf.scalar.kind == kind; });
}

struct Header {
  Item item;
  Shape shape;
  bool fortran_order = false;
};

void add_leaves(const Type& type, const std::string& path, size_t offset, std::vector<Leaf>& leaves) {
  if (type.kind == Type::Kind::scalar) leaves.push_back({path, offset, type.scalar});
  for (size_t i = 0; i < type.count; ++i)
    add_leaves(type.element(), concat(path, "[", i, "]"), offset + i * type.element().size, leaves);
  for (const Member& member : type.members)
    add_leaves(member.type, concat(path, ".", member.name), offset + member.offset, leaves);
}

// A short dtype can repeat its members without end, so the work is bounded by the element that it should fit.
struct Flattening {
  explicit Flattening(const Type& element) : steps_left(4096 + 16 * element.size) {}

  Item item;
  size_t steps_left;
};

void add_dtype(const Literal& dtype, const std::string& path, Flattening& flat);

void add_subarray(const Literal& dtype, const Shape& axes, size_t axis, const std::string& path,
                  Flattening& flat) {
  if (flat.steps_left-- == 0) fail("the dtype has far too many members");
  if (axis == axes.size()) return add_dtype(dtype, path, flat);
  for (size_t i = 0; i < axes[axis]; ++i)
    add_subarray(dtype, axes, axis + 1, concat(path, "[", i, "]"), flat);
}

// A dtype is a string such as '<f4', or a list of (name, dtype) and (name, dtype, shape).
void add_dtype(const Literal& dtype, const std::string& path, Flattening& flat) {
  for (const Literal& member : dtype.items) {
    const Shape axes = member.items.size() > 2 ? parse_shape(member.items[2]) : Shape{};
    if (member.items.size() < 2 || axes.size() > max_numpy_axes) fail("the header has a malformed dtype");
    // A name can come after a title.
    const Literal& name = member.items[0].items.empty() ? member.items[0] : member.items[0].items.back();
    add_subarray(member.items[1], axes, 0, concat(path, ".", name.text), flat);
  }
  if (dtype.is_list()) return;

  Item& item = flat.item;
  const std::string code = dtype.text.substr(dtype.text.find_first_of("<>|=") == 0 ? 1 : 0);
  const bool is_padding = code.starts_with('V') && path.ends_with('.');
  if (is_padding) {
    uint32_t size = 0;
    parse_scalar({Scalar::Kind::unsigned_integer, sizeof size}, code.substr(1),
                 reinterpret_cast<std::byte*>(&size));
    item.size += size;
    return;
  }
  if (code == "O")
    fail("the file holds Python objects (dtype '|O'), as rows of unequal length give; save numbers");
  const std::optional<Scalar> scalar = scalar_with_numpy_code(code);
  if (!scalar)
    fail("the dtype '", dtype.text, "' is not supported; use bool, an integer or float16, 32 or 64");
  item.leaves.push_back({path, item.size, *scalar, dtype.text.starts_with('>')});
  item.size += scalar->size;
}

std::string_view take(std::string_view& file, size_t size) {
  if (file.size() < size) fail("the file is cut short in its header");
  const std::string_view taken = file.substr(0, size);
  file.remove_prefix(size);
  return taken;
}

std::string latin1_to_utf8(std::string_view text) {
  std::string utf8;
  for (const unsigned char c : text) {
    if (c >= 0x80) utf8 += static_cast<char>(0xc0 | c >> 6);
    utf8 += static_cast<char>(c < 0x80 ? c : c & 0xbf);
  }
  return utf8;
}

// Leaves only the data in `file`.
Header take_header(std::string_view& file, const Type& element) {
  if (file.starts_with("PK")) fail("this is a .npz archive; write one array with numpy.save");
  if (!file.starts_with(magic)) fail("this is not a .npy file");
  take(file, magic.size());
  const int version = static_cast<unsigned char>(take(file, 2).front());
  if (version < 1 || version > 3) fail(".npy format ", version, " is not supported; formats 1 to 3 are");
  uint32_t size = 0;
  const std::string_view size_bytes = take(file, version == 1 ? 2 : 4);
  std::memcpy(&size, size_bytes.data(), size_bytes.size());

  const std::string text = version < 3 ? latin1_to_utf8(take(file, size)) : std::string(take(file, size));
  const Literal dictionary = in_context("the header is malformed", [&] { return parse_literal(text); });
  const auto entry = [&](const char* key) -> const Literal& {
    const auto found = std::ranges::find(dictionary.items, key, &Literal::label);
    if (found == dictionary.items.end()) fail("the header has no '", key, "'");
    return *found;
  };
  Flattening flat(element);
  add_dtype(entry("descr"), "", flat);
  return {std::move(flat.item), parse_shape(entry("shape")), entry("fortran_order").text == "True"};
}

// The file's leaf for each wanted one.
std::vector<Leaf> match_leaves(const Item& found, const Item& wanted, const Type& base) {
  std::map<std::string_view, const Leaf*> by_path;
  for (const Leaf& leaf : found.leaves) by_path[leaf.path] = &leaf;
  std::vector<Leaf> matches;
  for (const Leaf& leaf : wanted.leaves)
    if (const auto match = by_path.find(leaf.path); match != by_path.end()) matches.push_back(*match->second);
  if (matches.size() == wanted.leaves.size() && matches.size() == found.leaves.size()) return matches;
  const auto describe = [](const Item& item) {
    const bool is_plain = item.leaves.size() == 1 && item.leaves.front().path.empty();
    if (is_plain) return std::string("plain numbers");
    return "a structured dtype with " +
           join(item.leaves, [](const Leaf& leaf) { return leaf.path.substr(1); });
  };
  fail("the file has ", describe(found), ", but ", base.name, " needs ", describe(wanted));
}

void convert_leaf(const Leaf& from_leaf, const char* from, const Leaf& to_leaf, std::byte* to) {
  std::array<std::byte, 8> bits{};
  std::memcpy(bits.data(), from + from_leaf.offset, from_leaf.scalar.size);
  if (from_leaf.big_endian) std::reverse(bits.begin(), bits.begin() + from_leaf.scalar.size);
  store_scalar(to_leaf.scalar, load_scalar(from_leaf.scalar, bits.data()), to + to_leaf.offset);
}

// Which item of the file has this index.
size_t position_in_file(const Header& header, const Shape& index) {
  size_t position = 0;
  for (size_t i = 0; i < index.size(); ++i) {
    const size_t axis = header.fortran_order ? index.size() - 1 - i : i;
    position = position * header.shape[axis] + index[axis];
  }
  return position;
}

void advance(Shape& index, const Shape& shape) {
  for (size_t axis = index.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis]) return;
    index[axis] = 0;
  }
}

// Fills `bytes` with the items from the `first` on, with which `data` starts.
void convert(const Header& header, std::string_view data, const Type& base, size_t first, Bytes& bytes) {
  Item wanted{.size = base.size};
  add_leaves(base, "", 0, wanted.leaves);
  const std::vector<Leaf> sources = match_leaves(header.item, wanted, base);

  // NumPy takes any byte but 0 for true, and a kernel only 1.
  const bool has_bool = has_kind(wanted, Scalar::Kind::boolean);
  if (header.item == wanted && !header.fortran_order && !has_bool) {
    std::copy_n(reinterpret_cast<const std::byte*>(data.data()), bytes.size(), bytes.begin());
    return;
  }
  Shape index(header.shape.size());
  for (size_t axis = index.size(), rest = first; rest > 0 && axis-- > 0; rest /= header.shape[axis])
    index[axis] = rest % header.shape[axis];
  for (size_t at = 0; at < bytes.size(); at += base.size, advance(index, header.shape)) {
    const char* item = data.data() + (position_in_file(header, index) - first) * header.item.size;
    for (size_t i = 0; i < sources.size(); ++i) {
      try {
        convert_leaf(sources[i], item, wanted.leaves[i], &bytes[at]);
      } catch (const Error& error) {
        fail("at [", join(index), "]", sources[i].path, ": ", error.what());
      }
    }
  }
}

// Gives the element without its axes.
const Type& check_shape(const Header& header, size_t data_size, const Type& element, Shape expected) {
  const Type& base = strip_axes(element, expected);
  if (!shape_matches(header.shape, expected))
    fail("the file has shape ", format_shape(header.shape), ", but must have ", format_shape(expected));
  if (const size_t needed = byte_count(header.shape, header.item.size); data_size < needed)
    fail("the file is cut short: it has ", data_size, " of its ", needed, " bytes of data");
  return base;
}

std::string read_at(std::ifstream& file, size_t offset, size_t size) {
  std::string bytes(size, '\0');
  if (!file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)))
    fail("the file can no longer be read");
  return bytes;
}

std::string format_dtype(const Type& base) {
  if (base.kind == Type::Kind::scalar)
    return concat(base.size == 1 ? "'|" : "'<", numpy_code(base.scalar), "'");
  std::vector<std::string> entries;
  size_t end = 0;
  const auto pad_to = [&](size_t offset) {
    if (offset > end) entries.push_back(concat("('', '|V", offset - end, "')"));
  };
  for (const Member& member : base.members) {
    pad_to(member.offset);
    Shape axes;
    const std::string dtype = format_dtype(strip_axes(member.type, axes));
    entries.push_back(
        concat("('", member.name, "', ", dtype, axes.empty() ? "" : ", " + format_shape(axes), ")"));
    end = member.offset + member.type.size;
  }
  pad_to(base.size);
  return concat("[", join(entries), "]");
}

}  // namespace

NpySummary summarize_npy(std::string_view file) {
  const Header header = take_header(file, {});
  return {header.shape, has_kind(header.item, Scalar::Kind::real)};
}

Tensor decode_npy(std::string_view file, const Type& element, const Shape& expected) {
  const Header header = take_header(file, element);
  const Type& base = check_shape(header, file.size(), element, expected);
  Tensor tensor{header.shape, Bytes(byte_count(header.shape, base.size))};
  convert(header, file, base, 0, tensor.bytes);
  tensor.shape.resize(expected.size());
  return tensor;
}

Stream open_npy(const std::filesystem::path& path, const Type& element, const Shape& shape) {
  const auto file = std::make_shared<std::ifstream>(open_file(path));
  const size_t size = std::filesystem::file_size(path);
  const std::string start = read_at(*file, 0, std::min(size, rt::slab_size));
  std::string_view rest = start;
  const Header header = take_header(rest, element);
  if (header.fortran_order)
    return stream_of(std::make_shared<Tensor>(decode_npy(read_at(*file, 0, size), element, shape)), element);
  const size_t data_offset = start.size() - rest.size();
  const Type base = check_shape(header, size - data_offset, element, shape);
  const size_t items = element.size / base.size, stride = items * header.item.size;
  Stream stream{element, shape, [=](Piece& piece) {
                  const std::string data =
                      read_at(*file, data_offset + piece.position * stride, piece.box.count() * stride);
                  convert(header, data, base, piece.position * items, piece.bytes);
                }};
  stream.for_each_piece([](const Piece&) {});
  return stream;
}

void encode_npy(const Stream& array, const Output& output) {
  Shape shape = array.shape;
  const std::string dtype = format_dtype(strip_axes(array.element, shape));
  std::string header =
      concat("{'descr': ", dtype, ", 'fortran_order': False, 'shape': ", format_shape(shape), ", }");

  // Format 1 is the one that every reader knows. Format 3 adds UTF-8 names and long headers.
  const bool is_ascii = std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; });
  const bool is_format_1 = is_ascii && header.size() + header_alignment <= UINT16_MAX;
  const size_t size_bytes = is_format_1 ? 2 : 4;
  std::string file = concat(magic, is_format_1 ? '\1' : '\3', '\0');
  const size_t unpadded_size = file.size() + size_bytes + header.size();
  header.append(header_alignment - 1 - unpadded_size % header_alignment, ' ');
  header += '\n';

  const size_t header_size = header.size();
  file.append(reinterpret_cast<const char*>(&header_size), size_bytes);
  output(file + header);
  array.for_each_piece([&](const Piece& piece) {
    output({reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size()});
  });
}

}  // namespace tic::cli
