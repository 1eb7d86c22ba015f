// Parses and verifies IR text, which must then survive printing.
#include <filesystem>
#include <set>

#include "cli/data/files.h"
#include "ir/text/text.h"
#include "ir/verifier.h"
#include "target.h"

namespace tic::fuzz {
namespace {

// The passes' tests, without their comments.
Texts seeds() {
  std::set<std::string> texts;
  for (const auto& entry : std::filesystem::directory_iterator(TIC_FUZZ_PASS_TESTS)) {
    const auto module = ir::parse_module(cli::read_file(entry.path()));
    texts.insert(ir::to_string(*module));
  }
  return {texts.begin(), texts.end()};
}

std::string reprinted(std::string_view text) {
  const auto module = ir::parse_module(text);
  ir::verify(*module);
  return ir::to_string(*module);
}

bool accepts(std::string_view input) {
  std::string printed;
  try {
    printed = reprinted(input);
  } catch (const ir::SourceError&) {
    return false;
  } catch (const ir::InvalidIr&) {
    return false;
  }
  expect(reprinted(printed) == printed, "printed IR reads back as the same module");
  return true;
}

std::string mutate(std::string_view input, Random& random) {
  static const Texts types = {"bool", "i8", "i32", "i64", "f16", "f32", "f64", "ref", "i32x4", "boolx8"};
  static const Texts ops = {
#define OP(enumerator, ...) std::string(ir::info(ir::Op::enumerator).name),
#include "ir/ops.def"
#undef OP
  };
  return mutate_words(input, random() % 3 == 0 ? types : ops, random);
}

}  // namespace

const Target ir_target{"ir", seeds, accepts, mutate};

}  // namespace tic::fuzz
