// What a reload carries over to an edited program, and what it refuses to lose.
#include <nlohmann/json.hpp>

#include "support.h"

namespace {

// By the argument of `spoil`, from 1.
constexpr const char* losses[] = {"field 'particles', at [3].age: the member is gone",
                                  "field 'particles', at [10]: it is outside the new shape",
                                  "field 'particles', at [3].inner[1].links[1]: the new type is too small",
                                  "field 'particles', at [3].inner[1].links[0]: i8 cannot hold 128",
                                  "field 'particles', at [3].inner[0].kind: the enumerator 'sand' is gone",
                                  "field 'particles', at [3].spin: mat2 cannot become float",
                                  "field 'flags', at []: 3 is no enumerator of Flags",
                                  "field 'ratio', at []: int cannot hold 2.5",
                                  "field 'count', at []: float cannot hold 16777217",
                                  "field 'large', at []: float cannot hold 1e+300",
                                  "field 'line', at [1]: its rank has changed from 1 to 2",
                                  "field 'spare', at [2]: the field is gone",
                                  "field 'shifted', at [-1, 2]: it is outside the new shape",
                                  "field 'thinned', at [8, 8]: the pool of 'thinned_blocks' is full",
                                  "field 'filled', at [2, 12]: it is outside the new shape",
                                  "field 'notes', at [1, 2]: it is outside the new shape",
                                  "node 'marks': some are outside the new shape",
                                  "field 'shades', at [3, 1][1]: the new type is too small"};

Status reload(Module& module, const std::string& folder, const TicReloadDesc& desc = {}) {
  Bundle edited = unwrap(Bundle::load(folder));
  Status status = module.instance.reload(edited, desc);
  if (status) module.bundle = std::move(edited);
  return status;
}

void erase_enumerators(json& value) {
  if (value.is_object()) value.erase("enumerators");
  if (value.is_structured())
    for (json& part : value) erase_enumerators(part);
}

// As format 1 had it, for the CPU alone.
void make_old(json& manifest) {
  manifest["format_version"] = 1;
  manifest["targets"] = {{"cpu", manifest["targets"]["cpu"]}};
  for (json& word : manifest["targets"]["cpu"]["control"])
    if (word.is_object()) word = json(word["offset"]);
  erase_enumerators(manifest);
}

}  // namespace

TEST_CASE("a reload carries values by name, index and number", "[device][64-bit]") {
  Module module("edits_1");
  expect_ok(module.run("fill"));
  expect_ok(reload(module, bundle_path("edits_2")));
  expect_ok(module.run("verify"));
}

TEST_CASE("a reload may drop zeros") {
  Module module("edits_1");
  expect_ok(module.run("spoil", 0));
  expect_ok(reload(module, bundle_path("edits_3")));
  CHECK(module.call<int>("version") == 3);
}

TEST_CASE("a reload that would lose data names it and fails, unless it may discard") {
  const int how = GENERATE(range(1, 1 + static_cast<int>(std::size(losses))));
  Module module("edits_1");
  expect_ok(module.run("spoil", how));
  expect_error(reload(module, bundle_path("edits_3")), TIC_DATA_LOSS, losses[how - 1]);
  CHECK(module.call<int>("version") == 1);

  std::vector<std::string> logged;
  tic_set_log([](void* user, TicLogLevel,
                 const char* text) { static_cast<decltype(logged)*>(user)->emplace_back(text); },
              &logged);
  const Status status = reload(module, bundle_path("edits_3"), {.discard = true});
  tic_set_log(nullptr, nullptr);
  expect_ok(status);
  REQUIRE(logged.size() == 1);
  CHECK_THAT(logged[0], Catch::Contains(losses[how - 1]));
  CHECK(module.call<int>("version") == 3);
}

TEST_CASE("a reload does not guess at the enumerators of a bundle that lists none") {
  ScratchBundle old("edits_1");
  old.edit(make_old);
  Module module(tested_device(), old.path());
  expect_ok(module.run("fill"));
  const Status refused = reload(module, bundle_path("edits_2"));
  expect_error(refused, TIC_DATA_LOSS, "[0].inner[0].kind: one bundle is too old");
  CHECK_THAT(refused.message(), !Catch::Contains("links") && !Catch::Contains("'line'"));
  expect_ok(reload(module, bundle_path("edits_1")));
  expect_ok(reload(module, bundle_path("edits_2")));
  expect_ok(module.run("verify"));
}
