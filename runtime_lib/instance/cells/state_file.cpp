#include "instance/cells/state_file.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "bundle/files.h"
#include "bundle/settings.h"
#include "error.h"

namespace tic::rt {
namespace {

constexpr std::string_view magic = "ticstate";
constexpr uint64_t state_format = 2;
constexpr size_t max_name_size = 4096;
constexpr int hash_offset = 16, hashed_from = 24;

uint64_t hash_of(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

// Empty for a dense layout, whose order in memory does not show in the file.
std::string describe_path(const TicNode* node) {
  std::string text;
  for (node = node && node->is_sparse ? node : nullptr; node; node = node->parent) {
    text += concat("/", static_cast<int>(node->kind));
    for (int64_t extent : std::span(node->extents, node->rank)) text += concat(",", extent);
  }
  return text;
}

uint64_t signature_of(const Bundle& bundle, const TicField& field) {
  std::string text = concat(bundle.field(field.index).signature, describe_path(field.node));
  for (int64_t first : std::span(field.origin, field.rank)) text += concat("@", first);
  for (int64_t extent : std::span(field.shape, field.follows_settings ? field.rank : 0))
    text += concat("#", extent);
  if (const Code* code = bundle.field(field.index).code)
    text += concat("~", code->spelling(), code->range_bits);
  return hash_of(text);
}

std::vector<const Node*> gates_of(const Bundle& bundle) {
  std::vector<const Node*> gates;
  for (const TicNode* node : std::span(bundle.nodes, bundle.node_count))
    if (node->kind != TIC_NODE_DENSE) gates.push_back(&internal(node));
  return gates;
}

std::string describe_paths(const std::vector<const Node*>& gates) {
  std::string text;
  for (const Node* node : gates) text += describe_path(node) + ";";
  return text;
}

// Nodes with the same path could change places unseen, so they are told apart by what is under them. So could
// members with the same name.
std::string describe_twins(const Bundle& bundle, const std::vector<const Node*>& gates) {
  std::string text;
  for (const TicField* field : std::span(bundle.fields, bundle.field_count))
    text += describe_bases(*field->type);
  for (const Node* node : gates) {
    const std::string path = describe_path(node);
    if (std::ranges::count(gates, path, describe_path) == 1) continue;
    std::string fields;
    for (const TicField* field : std::span(bundle.fields, bundle.field_count))
      for (const TicNode* above = field->node; above; above = above->parent)
        if (above == node) fields += concat(field->name, ",");
    text += concat(fields.empty() ? node->name : fields, ";");
  }
  return text;
}

// Room for any one slab or element of the bundle's.
size_t buffer_size_for(const Bundle& bundle) {
  size_t size = max_name_size;
  for (const TicField* field : std::span(bundle.fields, bundle.field_count))
    size = std::max({size, field->type->size, std::min(field->size, slab_size)});
  return size;
}

class Writer {
 public:
  Writer(const char* path, size_t room) : file_(path), buffer_(room) {
    const uint64_t version_and_hash[] = {state_format, 0};
    file_.write(magic.data(), magic.size());
    file_.write(version_and_hash, sizeof version_and_hash);
    XXH64_reset(&hash_, 0);
  }

  // The caller fills it before the next call.
  std::byte* extend(size_t size) {
    if (size > buffer_.size() - used_) drain();
    return buffer_.data() + std::exchange(used_, used_ + size);
  }
  void number(uint64_t value) { store(extend(sizeof value), value); }

  void commit() {
    drain();
    const uint64_t hash = XXH64_digest(&hash_);
    file_.seek(hash_offset);
    file_.write(&hash, sizeof hash);
    file_.commit();
  }

 private:
  void drain() {
    XXH64_update(&hash_, buffer_.data(), used_);
    file_.write(buffer_.data(), std::exchange(used_, 0));
  }

  FileReplacement file_;
  std::vector<std::byte> buffer_;
  size_t used_ = 0;
  XXH64_state_t hash_;
};

// Reads what follows the hash, as often as it is rewound.
class Reader {
 public:
  Reader(const char* path, size_t room)
      : size_(open_file(file_, utf8_path(path), "it", TIC_BAD_STATE)), buffer_(room) {
    char start[hashed_from] = {};
    file_.read(start, sizeof start);
    if (!std::string_view(start, sizeof start).starts_with(magic))
      fail(TIC_BAD_STATE, "it is not a state that tic saved");
    if (!file_ || size_ < hashed_from) fail(TIC_BAD_STATE, "it ends too soon");
    version_ = load<uint64_t>(start + magic.size());
    if (version_ < 1 || version_ > state_format)
      fail(TIC_BAD_STATE, "its format is version ", version_, ", but this runtime reads versions up to ",
           state_format);
    expected_hash_ = load<uint64_t>(start + hash_offset);
    rewind();
  }

  bool has_settings() const { return version_ > 1; }
  void reserve(size_t room) { buffer_.resize(std::max(buffer_.size(), room)); }

  void rewind() {
    file_.seekg(hashed_from);
    unread_ = size_ - hashed_from;
    next_ = end_ = 0;
    XXH64_reset(&hash_, 0);
  }
  uint64_t left() const { return unread_ + (end_ - next_); }

  // Valid until the next call.
  const std::byte* take(size_t size) {
    if (size > left()) fail(TIC_BAD_STATE, "it ends too soon");
    if (size > end_ - next_) refill();
    return buffer_.data() + std::exchange(next_, next_ + size);
  }
  uint64_t number() { return load<uint64_t>(take(sizeof(uint64_t))); }

  // Skips the rest.
  void check_hash() {
    while (left() > 0) take(std::min<uint64_t>(left(), buffer_.size()));
    if (XXH64_digest(&hash_) != expected_hash_) fail(TIC_BAD_STATE, "it is damaged or cut short");
  }

 private:
  void refill() {
    const size_t kept = end_ - next_, added = std::min<uint64_t>(unread_, buffer_.size() - kept);
    std::memmove(buffer_.data(), buffer_.data() + next_, kept);
    if (!file_.read(reinterpret_cast<char*>(&buffer_[kept]), static_cast<std::streamsize>(added)))
      fail(TIC_BAD_STATE, "cannot read all of it");
    XXH64_update(&hash_, &buffer_[kept], added);
    unread_ -= added;
    next_ = 0;
    end_ = kept + added;
  }

  std::ifstream file_;
  uint64_t size_, version_ = 0, unread_ = 0, expected_hash_ = 0;
  std::vector<std::byte> buffer_;
  size_t next_ = 0, end_ = 0;
  XXH64_state_t hash_;
};

uint64_t hash_of_enumerators(const TicSetting& setting) {
  std::string text;
  for (const auto& [name, bits] : internal(setting.type).enumerators) text += concat(name, "=", bits, ",");
  return hash_of(text);
}

void write_settings(Writer& out, const Instance& instance) {
  out.number(instance.bundle().setting_count);
  for (const TicSetting* setting : std::span(instance.bundle().settings, instance.bundle().setting_count)) {
    const std::string_view name = std::string_view(setting->name).substr(0, max_name_size);
    const TicSettingValue value = value_of(*setting, instance.settings().bits[setting->index]);
    out.number(name.size());
    std::memcpy(out.extend(name.size()), name.data(), name.size());
    out.number(hash_of_enumerators(*setting));
    out.number(value.scalar);
    out.number(value.integer | std::bit_cast<int64_t>(value.real));
  }
}

// Starts from the beginning. A setting that the bundle no longer has is passed over, and one that the file
// lacks keeps its value.
void read_settings(Reader& in, const Bundle& bundle, Settings* settings) {
  in.rewind();
  for (uint64_t left = in.has_settings() ? in.number() : 0; left > 0; --left) {
    const uint64_t size = in.number();
    if (size > max_name_size) fail(TIC_BAD_STATE, "it has a setting whose name is too long");
    const auto* letters = reinterpret_cast<const char*>(in.take(size));
    const std::string name(letters, settings ? size : 0);
    const uint64_t enumerators = in.number(), scalar = in.number(), bits = in.number();
    if (!settings) continue;
    if (scalar < TIC_BOOL || scalar > TIC_F64) fail(TIC_BAD_STATE, "its setting '", name, "' has no type");
    const bool is_real = scalar >= TIC_F16;
    try {
      if (enumerators != hash_of_enumerators(find_setting(bundle, name)))
        fail(TIC_BAD_STATE, "its setting '", name, "' has other enumerators");
      give_setting(bundle,
                   {name.c_str(), static_cast<TicScalar>(scalar), is_real ? 0 : static_cast<int64_t>(bits),
                    is_real ? std::bit_cast<double>(bits) : 0},
                   *settings);
    } catch (const Error& error) {
      if (error.status != TIC_NOT_FOUND) fail(TIC_BAD_STATE, error.message);
    }
  }
}

RandomState read_header(Reader& in, const Bundle& bundle, const std::vector<const Node*>& gates) {
  read_settings(in, bundle, nullptr);
  if (const uint64_t count = in.number(); count != bundle.field_count)
    fail(TIC_BAD_STATE, "it has ", count, " fields, and '", bundle.name, "' has ", bundle.field_count);
  for (const TicField* field : std::span(bundle.fields, bundle.field_count))
    if (in.number() != signature_of(bundle, *field))
      fail(TIC_BAD_STATE, "it does not have field '", field->name,
           "' in this order, with this type, shape, sparse layout and code");
  const std::string paths = describe_paths(gates);
  // Release 0.1 did not tell twins apart.
  if (const uint64_t hash = in.number();
      hash != hash_of(paths + describe_twins(bundle, gates)) && hash != hash_of(paths))
    fail(TIC_BAD_STATE, "it has other sparse nodes, or has them in another order");
  return {in.number(), static_cast<uint32_t>(in.number())};
}

void read_structure(Reader& in, const std::vector<const Node*>& gates, Cells& cells) {
  cells.deactivate_all();
  for (const Node* node : gates) {
    cells.for_each_active(node->parent, [&](size_t container, const Coordinates&) {
      if (node->kind == TIC_NODE_HASH) {
        for (uint64_t left = in.number(); left > 0; --left) {
          const uint64_t local = in.number();
          if (local >= node->cells) fail(TIC_BAD_STATE, "it has a cell outside '", node->name, "'");
          cells.require_room(cells.activate_child(*node, container, local));
        }
        return;
      }
      int mask = 0;
      for (size_t local = 0; local < node->cells; ++local, mask >>= 1) {
        if (local % 8 == 0) mask = std::to_integer<int>(*in.take(1));
        if (mask & 1) cells.require_room(cells.activate_child(*node, container, local));
      }
    });
  }
}

// Finds all that could be wrong with the file, in a draft that is thrown away.
void rehearse(Instance& instance, Reader& in, const std::vector<const Node*>& gates) {
  const Bundle& bundle = instance.bundle();
  read_header(in, bundle, gates);
  Cells cells = instance.cells();
  read_structure(in, gates, cells);
  uint64_t size = 0;
  for (const TicField* field : std::span(bundle.fields, bundle.field_count))
    size += is_sparse(*field) ? cells.count_active(*field->node) * field->type->size : field->size;
  if (in.left() != size)
    fail(TIC_BAD_STATE, in.left() < size ? "it ends too soon" : "it goes on after the last field");
}

void restore(Instance& instance, Reader& in, const std::vector<const Node*>& gates) {
  const std::span fields(instance.bundle().fields, instance.bundle().field_count);
  const RandomState random = read_header(in, instance.bundle(), gates);
  Cells cells = instance.cells(Writes::streamed);
  cells.reserve();
  std::vector<FieldCopy> dense;
  for (const TicField* field : fields)
    if (cells.is_plain(*field)) dense.emplace_back(cells.dense(*field)).reserve();
  // The instance changes only from here on, and nothing more is allocated.
  try {
    cells.zero_active();
    read_structure(in, gates, cells);
    auto copy = dense.begin();
    for (const TicField* field : fields) {
      const size_t size = field->type->size;
      if (is_sparse(*field)) {
        cells.for_each_active(field->node, [&](size_t payload, const Coordinates&) {
          cells.write(*field, payload, in.take(size));
        });
        continue;
      }
      cells.draft.commit();
      const bool is_plain = cells.is_plain(*field);
      for_each_slab(whole(*field), size, [&](const Box& slab) {
        const std::byte* elements = in.take(slab.count() * size);
        is_plain ? copy->write(slab, elements) : cells.write(*field, slab, elements);
      });
      if (is_plain) ++copy;
    }
    cells.draft.commit();
    in.check_hash();
  } catch (const Error& error) {
    if (error.status != TIC_BAD_STATE && error.status != TIC_POOL_FULL) throw;
    fail(TIC_SYSTEM_ERROR,
         "it changed or could no longer be read after it was checked, and the fields now "
         "hold a part of it; load a state again");
  }
  instance.set_random_state(random);
}

void load_fields(Instance& instance, Reader& in) {
  const std::vector<const Node*> gates = gates_of(instance.bundle());
  in.reserve(buffer_size_for(instance.bundle()));
  rehearse(instance, in, gates);
  restore(instance, in, gates);
}

std::unique_ptr<Instance> load_all(Instance& instance, const char* path) {
  Reader in(path, buffer_size_for(instance.bundle()));
  in.check_hash();
  Settings settings = instance.settings();
  read_settings(in, instance.bundle(), &settings);
  std::optional<std::vector<uint64_t>> sizes;
  try {
    sizes = instance.sizes_in_place(settings);
  } catch (const Error& error) {
    fail(error.status == TIC_INVALID_ARGUMENT ? TIC_BAD_STATE : error.status, error.message);
  }
  if (sizes) {
    load_fields(instance, in);
    instance.take_settings(std::move(settings), *std::move(sizes));
    return nullptr;
  }
  std::unique_ptr<Instance> next = instance.successor(std::move(settings));
  load_fields(*next, in);
  return next;
}

}  // namespace

void save_state(Instance& instance, const char* path) {
  const Bundle& bundle = instance.bundle();
  const std::span fields(bundle.fields, bundle.field_count);
  const std::vector<const Node*> gates = gates_of(bundle);
  Cells cells = instance.cells();
  cells.reserve();
  Writer out(path, buffer_size_for(bundle));
  write_settings(out, instance);
  out.number(fields.size());
  for (const TicField* field : fields) out.number(signature_of(bundle, *field));
  out.number(hash_of(describe_paths(gates) + describe_twins(bundle, gates)));
  const RandomState random = instance.random_state();
  out.number(random.seed);
  out.number(random.counter);
  for (const Node* node : gates) {
    cells.for_each_active(node->parent, [&](size_t container, const Coordinates&) {
      if (node->kind == TIC_NODE_HASH) {
        const std::span<const uint64_t> numbers = cells.hashed_cells(*node, container);
        out.number(numbers.size());
        for (const uint64_t number : numbers) out.number(number % node->cells);
        return;
      }
      std::byte* mask = nullptr;
      for (size_t local = 0; local < node->cells; ++local) {
        if (local % 8 == 0) *(mask = out.extend(1)) = {};
        if (cells.child(*node, container, local)) *mask |= std::byte{1} << local % 8;
      }
    });
  }
  for (const TicField* field : fields) {
    const size_t size = field->type->size;
    if (is_sparse(*field))
      cells.for_each_active(field->node, [&](size_t payload, const Coordinates&) {
        cells.read(*field, payload, out.extend(size));
      });
    else
      for_each_slab(whole(*field), size,
                    [&](const Box& slab) { cells.read(*field, slab, out.extend(slab.count() * size)); });
  }
  out.commit();
}

std::unique_ptr<Instance> load_state(Instance& instance, const char* path) {
  instance.wait();
  try {
    return load_all(instance, path);
  } catch (const Error& error) {
    fail(error.status, "cannot load the state '", path, "': ", error.message);
  }
}

}  // namespace tic::rt
