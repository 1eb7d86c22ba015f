"""The engine's own types, structs of arrays and instances of templates in a generated header.

PYTHONPATH=../compiler python3 -m unittest test_engine_types
"""

import subprocess

from harness import BIN, ROOT, build, run
from test_ci_bundles import PRELUDE, Scratch
from test_headers import CPP, C, errors_of

BAD_BUNDLE = 4
THINGS = """#pragma once
#include <array>
namespace game {
enum Mood { calm, wild };
struct Base { float weight; };
struct alignas(16) Thing : Base {
  explicit Thing(int id) : Base{1}, bits(0), mood(wild), id(id) {}
  union { float real; unsigned bits; };
  Mood mood;
#ifdef SWAPPED
  int second = 0; float first = 0;
#else
  float first = 0; int second = 0;
#endif
  int number() const { return id; }
 private:
  int id;
};
struct Flags { int low : 5, high : 9; };
}
"""
KERNELS = """#include "things.h"
struct Inputs { Array<const float> weights[2]; std::array<int, 2> offsets; };
struct Work { Inputs inputs; Array<game::Thing> things; Texture<Format::r32f, 2> image; };
Field<game::Flags> flags;
[[tic::kernel]] game::Thing weigh(Work work, game::Mood mood) {
  for (int i : work.things) {
    work.things[i].weight = work.inputs.weights[i % 2][i] + work.inputs.offsets[1] +
                            work.image.load({1, 0}).x;
    work.things[i].mood = mood;
  }
  return work.things[1];
}
template <class T> [[tic::kernel]] T total(Array<const T> items) {
  T sum = 0;
  for (int i : items) sum += items[i];
  return sum;
}
template int total(Array<const int>);
[[tic::kernel]] constexpr auto total_floats = total<float>;
[[tic::kernel]] int spread(game::Flags given) { flags[] = given; return given.high - given.low; }
"""
HOST = """#include <k.h>
#include <cstdio>
static_assert(std::is_same_v<k::game_Thing, game::Thing> && std::is_same_v<k::game_Mood, game::Mood>);
int main(int, char** arguments) {
  auto device = tic::runtime::Device::create("cpu");
  auto bundle = k::load_bundle(arguments[1]);
  auto instance = k::Instance::create(*device, *bundle);
  std::vector<game::Thing> things{game::Thing(7), game::Thing(8)};
  std::vector<float> even{1, 2}, odd{10, 20};
  float texels[2] = {0, 0.5f};
  k::Work work;
  work.inputs = {{even, odd}, {0, 100}};
  work.things = things;
  work.image = {texels, 2, 1};
  game::Thing second = *k::weigh(*instance, work, game::calm).result();
  std::printf("%g %g %d %d ", things[0].weight, second.weight, second.number(), second.mood);
  std::printf("%d %g ", *k::total_int(*instance, std::vector{1, 2}).result(),
              *k::total_floats(*instance, odd).result());
  std::printf("%d ", *k::spread(*instance, {-3, 200}).result());
  std::printf("%d\\n", k::flags.get(*instance)->low);
}
"""
C_HOST = """#include <k.h>
TicStatus call(k_Instance instance, const float* data) {
  k_weigh_work work = {.inputs = {.weights = {{.data = data, .shape = {2}}}}, .image = {.extents = {2, 1}}};
  return k_weigh(instance, work, k_game_Mood_calm, NULL);
}
"""


class EngineTypes(Scratch):
    def built(self, header=THINGS, kernels=KERNELS, flags=()):
        self.write("src/things.h", header)
        build(self.write("src/k.tk", PRELUDE + kernels), self.folder / "out/k.tic", *flags, targets="cpu")
        return self.folder / "out/k.tic"

    def linked(self, host, folders, *flags):
        program, library = self.folder / "host", BIN.parent / "lib"
        includes = [
            f"-I{each}" for each in (ROOT / "runtime_lib/include", ROOT / "compiler/include", *folders)
        ]
        linking = [f"-L{library}", f"-Wl,-rpath,{library}", "-ltic_runtime", "-o", program]
        compiling = ["g++", *CPP, "-Wall", "-Wextra", "-Werror", *flags, *includes, "-"]
        subprocess.run([*compiling, *linking], input=host, text=True, check=True)
        return program

    def test_a_host_passes_and_gets_its_own_types(self):
        bundle = self.built()
        program = self.linked(HOST, [bundle, self.folder / "src"])
        self.assertEqual(
            subprocess.check_output([program, bundle], text=True), "101.5 120.5 8 0 3 30 203 -3\n"
        )
        called = run("tic-run", bundle, "--target", "cpu", "--call", "total<int>([4, 5])")
        self.assertEqual(called.stdout, "9\n")

        found, lost = [bundle, self.folder / "src"], [bundle]
        self.assertEqual(errors_of("clang-22", CPP, HOST, found), "")
        self.assertIn(
            "'game::Thing' has another layout", errors_of("clang-22", (*CPP, "-DSWAPPED"), HOST, found)
        )
        self.assertEqual(errors_of("clang-22", CPP, "#include <k.h>\nk::game_Thing copy{};\n", lost), "")
        self.assertEqual(errors_of("clang-22", C, C_HOST, found), "")

    def test_a_header_that_a_host_could_not_include_gives_a_copy(self):
        kernels = '#include "things.h"\n[[tic::kernel]] int get(Item item) { return item.n; }\n'
        item = "struct Item { int n; };\n"
        for reason, header in {
            "no guard": item,
            "the kernel language": f"#pragma once\n#include <tic/lang.h>\n{item}",
            "a name from the source": "#pragma once\nstruct Item { i32 n; };\n",
            "a definition": f"#pragma once\n{item}int helper() {{ return 1; }}\n",
            "another layout": "#pragma once\nstruct Item { int n;\n#ifdef __TIC__\nint more;\n#endif\n};\n",
        }.items():
            with self.subTest(reason):
                self.assertNotIn("things.h", (self.built(header, kernels) / "k.h").read_text())

    def test_a_header_is_included_only_with_the_macros_and_the_standard_that_it_needs(self):
        header = "#pragma once\ntemplate <class T> concept Any = true;\nstruct Item { int n[COUNT]; };\n"
        kernels = '#include "things.h"\n[[tic::kernel]] int get(Item item) { return item.n[0]; }\n'
        folders = [self.built(header, kernels, ["-DCOUNT=2", "-DUNUSED"]), self.folder / "src"]
        copy, own = "#include <k.h>\nstruct Item;\n", "#include <k.h>\nstatic_assert(sizeof(::Item) == 8);\n"
        self.assertEqual(errors_of("clang-22", CPP, copy, folders), "")
        self.assertEqual(errors_of("clang-22", (*CPP, "-DCOUNT=2"), copy, folders), "")
        self.assertEqual(errors_of("clang-22", (*CPP, "-DCOUNT=2", "-std=c++20"), own, folders), "")

    def test_a_host_with_other_private_members_enumerators_or_bit_fields_is_refused(self):
        header = """#pragma once
#ifndef CHANGED
#define CHANGED 0
#endif
enum class Kind { air = CHANGED == 1, rock };
struct Base { int id; };
struct Item : Base {
  Kind kind;
  unsigned low : CHANGED == 2 ? 6 : 5, high : 9;
  [[deprecated]] int id;
  void operator&() const = delete;
  int sum() const { return first + second; }
 private:
#if CHANGED == 3
  int second, first;
#else
  int first, second;
#endif
};
"""
        kernels = '#include "things.h"\n[[tic::kernel]] Item same(Item item) { return item; }\n'
        host = """#include <k.h>
auto call(k::Instance& instance, const ::Item& item) { return k::same(instance, item).result(); }
int main(int, char** arguments) { return k::load_bundle(arguments[1]).code(); }
"""
        bundle = self.built(header, kernels)
        folders = [bundle, self.folder / "src"]
        for change in (1, 3):
            self.assertIn("another layout", errors_of("g++", (*CPP, f"-DCHANGED={change}"), host, folders))
        for change, status in ((0, 0), (2, BAD_BUNDLE)):
            program = self.linked(host, folders, f"-DCHANGED={change}")
            self.assertEqual(subprocess.call([program, bundle]), status)

    def test_names_that_the_engine_shares_with_the_bundle(self):
        kernels = '#include "things.h"\n[[tic::kernel]] int get(Item item) { return item.n; }\n'
        item = "#pragma once\nstruct Item { int n; };\n"
        for clash in ("namespace k { struct Instance; }", "namespace k { enum { get }; }", "struct k;"):
            with self.subTest(clash):
                folders = [self.built(item + clash, kernels), self.folder / "src"]
                self.assertEqual(errors_of("clang-22", CPP, "#include <k.h>\nk::Item copy;\n", folders), "")

    def test_the_header_beside_the_source_is_found_among_others_of_its_name(self):
        self.write("other/things.h", "#error the wrong one\n")
        self.write("src/k.h", "#pragma once\nstruct Named { char c; };\n")
        kernels = """#include "k.h"
#include "things.h"
template <int N> [[tic::kernel]] int get(Item item, Named, Array<const char>) { return N * item.n; }
template int get<-2>(Item, Named, Array<const char>);
"""
        bundle = self.built("#pragma once\nstruct Item { int n; };\n", kernels, ["--locate-headers"])
        host = """#include <k.h>
auto call(k::Instance& k, std::vector<char> text) { return k::get_minus_2(k, ::Item{}, ::Named{}, text); }
"""
        self.assertEqual(errors_of("clang-22", CPP, host, [bundle, self.folder / "other"]), "")
