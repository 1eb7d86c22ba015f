"""`tic build` and `tic check`: options, faulty sources, and the care taken of the output folder."""

import os
import re
import shutil

from harness import DATA, NO_GPU, TARGETS, CommandTest, manifest, snapshot

SOURCE = DATA / "options.tk"
FAULTY = "#include <tic/lang.h>\n[[tic::kernel]] int answer() { return missing; }\n"


class BuildTest(CommandTest):
    def build(self, *options, source=SOURCE, target="cpu", **expectations):
        self.bundle = self.folder / "out.tic"
        return self.tic("build", *options, source, "--target", target, "-o", "out.tic", **expectations)

    def answer(self):
        return self.run_steps("--call", "answer()")


class Options(BuildTest):
    def test_the_default_bundle_lies_beside_the_source(self):
        self.write("src/demo.v2.tk", SOURCE.read_text())
        result = self.tic("build", "src/demo.v2.tk", "--target", "cpu")
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        self.assertEqual(manifest(self.folder / "src/demo.v2.tic")["name"], "demo.v2")

    def test_targets_build_without_a_driver(self):
        both = ["cpu", "vulkan"]
        for target, expected in (
            ("cpu,cpu", ["cpu"]),
            ("vulkan", ["vulkan"]),
            ("vulkan,cpu", both),
            ("all", ["cpu", "cuda", "opengl", "vulkan"]),
            ("all,hlsl", ["cpu", "cuda", "hlsl", "opengl", "vulkan"]),
        ):
            self.build(target=target, env=NO_GPU)
            self.assertEqual(sorted(manifest(self.bundle)["targets"]), expected)

    def test_defines_and_include_folders(self):
        include = DATA / "include"
        cases = [
            ((), "1"),
            (("-DANSWER=5",), "5"),
            (("-D", "ANSWER=(1, 2) + 4", "-D", "UNUSED"), "6"),
            (("-DUSE_HEADER", f"-I{include}"), "42"),
            (("-I", self.folder, "-I", include, "-D", "USE_HEADER"), "42"),
        ]
        for options, expected in cases:
            self.build(*options)
            self.assertEqual(self.answer(), [expected])
        self.build("-DUSE_HEADER", status=1, error="answer.h")

    def test_optimisation_options_reach_the_bundle(self):
        cases = [
            ((), False, True),
            (("--fast-math",), True, True),
            (("--exact",), False, True),
            (("-O0",), False, False),
            (("-O2",), False, True),
        ]
        for options, fast_math, optimize in cases:
            self.build(*options)
            self.assertEqual(
                manifest(self.bundle)["options"],
                {
                    "fast_math": fast_math,
                    "exact": "--exact" in options,
                    "optimize": optimize,
                    "debug": False,
                    "unchecked": False,
                },
            )
        self.assertIn("--exact", self.build("--exact", "--fast-math", status=2).stderr)

    def test_print_ir(self):
        # The source follows the flag directly, and must not be taken for the name of a pass.
        emitted = self.build("--print-ir").stdout
        self.assertIn("shuffle", emitted)
        self.assertEqual(self.answer(), ["1"])
        after_every_pass = self.build("--print-ir=all").stdout
        a_pass = re.search(r"one of ([\w-]+)", self.build("--print-ir=?", status=2).stderr)[1]
        after_one_pass = self.build(f"--print-ir={a_pass}").stdout
        self.assertIn("shuffle", after_one_pass)
        self.assertGreater(len(after_every_pass), max(len(emitted), len(after_one_pass)))

    def test_remarks_name_source_lines(self):
        self.assertRegex(self.build("--remarks").stderr, r"options\.tk:17:.*remark")


class Sources(BuildTest):
    def test_a_fault_is_reported_at_its_place(self):
        self.write("bad.tk", FAULTY)
        for verb in ("build", "check", "run", "test"):
            self.tic(verb, "bad.tk", "--target", "cpu", status=1, error="bad.tk:2:39: error:")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["bad.tk"])

    def test_a_missing_source_is_named(self):
        for verb in ("build", "check", "run", "test"):
            self.tic(verb, "absent.tk", "--target", "cpu", status=1, error="'absent.tk' does not exist")
        self.tic("build", self.folder, "--target", "cpu", status=1, error="is a folder")

    def test_check_writes_nothing_and_takes_the_options_of_build(self):
        self.write("good.tk", SOURCE.read_text())
        self.assertEqual(self.tic("check", "good.tk").stdout, "")
        self.tic("check", "good.tk", "--target", "vulkan", "-DUSE_HEADER", "-I", DATA / "include")
        self.tic("check", "good.tk", "-DANSWER=missing", status=1, error="missing")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["good.tk"])

    def test_a_programs_macros_do_not_reach_the_language_headers(self):
        source = "#define T 5\n#include <tic/lang.h>\n[[tic::kernel]] int sum() { return N + T + Rank; }\n"
        self.write("macros.tk", source)
        result = self.tic("run", "macros.tk", "--target", "cpu", "-DN=8", "-DRank=20", "--call", "sum()")
        self.assertEqual(result.stdout, "33\n")

    def test_windows_line_ends_and_byte_order_mark_change_nothing(self):
        self.build(target="all")
        expected = snapshot(self.bundle)
        text = SOURCE.read_bytes().replace(b"\n", b"\r\n")
        self.build(source=self.write("options.tk", b"\xef\xbb\xbf" + text), target="all")
        self.assertEqual(snapshot(self.bundle), expected)

    def test_utf_16_is_named(self):
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            source = self.write("wide.tk", SOURCE.read_text().encode(encoding))
            self.build(source=source, status=1, error=("wide.tk", "UTF-16"))
        self.write("answer.h", (DATA / "include/answer.h").read_text().encode("utf-16"))
        self.build("-DUSE_HEADER", "-I.", status=1, error=("answer.h", "UTF-16"))

    def test_latin_1_is_harmless_in_comments_and_file_names_and_is_named_in_code(self):
        self.build(source=self.write(os.fsdecode(b"caf\xe9.tk"), b"// caf\xe9\n" + SOURCE.read_bytes()))
        self.assertEqual(self.answer(), ["1"])
        source = self.write("bad.tk", SOURCE.read_bytes() + b"int caf\xe9();\n")
        self.build(source=source, status=1, error="not valid UTF-8")

    def test_names_and_text_in_any_script(self):
        self.write("größe.h", b"\xef\xbb\xbf" + "tic::Field<int> 数;\r\n".encode())
        kernel = '[[tic::kernel]] int réponse(int é) { tic::print("привет {}", é); return 数[] + é; }\n'
        self.build(
            source=self.write("a.tk", f'#include <tic/lang.h>\n#include "größe.h"\n{kernel}'), target="all"
        )
        for target in TARGETS:
            lines = self.run_steps("--set", "数=4", "--call", "réponse(3)", target=target)
            self.assertEqual(lines, ["привет 3", "7"])

    def test_paths_with_spaces_and_accents(self):
        self.write("mes données/première étape.tk", SOURCE.read_text())
        self.tic("build", "mes données/première étape.tk", "--target", "all")
        self.bundle = self.folder / "mes données/première étape.tic"
        for target in ("cpu", "vulkan"):
            self.assertEqual(self.run_steps("--call", "answer()", target=target), ["1"])

    def test_two_folders_give_the_same_bytes(self):
        first, second = self.folder / "a", self.folder / "deeper/b c"
        shutil.copytree(DATA, first)
        shutil.copytree(DATA, second)
        options = ("--target", "all", "-DWRONG")
        self.tic("build", "tests.tk", *options, cwd=first)
        self.tic("build", second / "tests.tk", *options, "-o", "other name")
        self.assertIn("cpu/kernels.so", snapshot(first / "tests.tic"))
        self.assertEqual(snapshot(first / "tests.tic"), snapshot(self.folder / "other name"))


class OutputFolder(BuildTest):
    def test_a_faulty_source_leaves_an_earlier_bundle_as_it_was(self):
        self.build(target="all")
        source = self.write("bad.tk", FAULTY)
        before = snapshot(self.folder)
        self.build(source=source, status=1)
        self.assertEqual(snapshot(self.folder), before)

    def test_stale_files_go_and_the_users_files_stay(self):
        self.build(target="all")
        users_files = {"notes.txt": b"mine", "vulkan/extra.spv": b"mine too", "art/logo.png": b"and this"}
        for name, contents in users_files.items():
            self.write(f"out.tic/{name}", contents)
        self.build("-DANSWER=2")
        files = snapshot(self.bundle)
        self.assertEqual(set(files), {"manifest.json", *manifest(self.bundle)["files"], *users_files})
        self.assertLessEqual(users_files.items(), files.items())
        self.assertEqual(self.answer(), ["2"])

    def test_files_that_tic_did_not_write_are_never_overwritten(self):
        for name in ("out.tic", "out.tic/manifest.json", "out.tic/cpu", "out.tic/cpu/kernels.so"):
            with self.subTest(name):
                self.setUp()
                self.write(name, '{"name": "my web app", "files": {}}')
                before = snapshot(self.folder)
                self.build(status=1, error=name)
                self.assertEqual(snapshot(self.folder), before)

    def test_building_into_the_sources_own_folder_keeps_it(self):
        source = self.write("options.tk", SOURCE.read_text())
        for _ in range(2):
            self.tic("build", "options.tk", "--target", "cpu", "-o", ".")
        self.assertEqual(source.read_text(), SOURCE.read_text())
        self.assertEqual(manifest(self.folder)["name"], "options")

    def test_missing_parent_folders_are_made(self):
        self.tic("build", SOURCE, "--target", "cpu", "-o", "a/b/out.tic/")
        self.assertEqual(manifest(self.folder / "a/b/out.tic")["name"], "options")

    def test_running_a_source_leaves_nothing_behind(self):
        self.write("options.tk", SOURCE.read_text())
        (self.folder / "tmp").mkdir()
        run = ("run", "options.tk", "--target", "cpu")
        env = {"TMPDIR": str(self.folder / "tmp")}
        self.assertEqual(self.tic(*run, "-DANSWER=3", "--call", "answer()", env=env).stdout, "3\n")
        self.tic(*run, "--call", "absent()", env=env, status=1)
        self.tic(*run, "-DANSWER=missing", env=env, status=1)
        self.assertEqual(sorted(path.name for path in self.folder.rglob("*")), ["options.tk", "tmp"])

    def test_run_keeps_the_bundle_if_asked(self):
        self.tic("run", SOURCE, "--target", "cpu", "-DANSWER=4", "-o", "kept.tic", "--call", "answer()")
        self.assertEqual(self.tic("run", "kept.tic", "--target", "cpu", "--call", "answer").stdout, "4\n")
