"""What a build server relies on: the same bytes anywhere, the schema, depfiles and diagnostics for machines.

PYTHONPATH=../compiler python3 -m unittest test_ci_bundles
"""

import json
import os
import shlex
import shutil
import string
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, ROOT, build, run

SCHEMA = ROOT / "schema/manifest.schema.json"
PRELUDE = "#include <tic/lang.h>\nusing namespace tic;\n"


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path


class SameBytes(Scratch):
    def test_from_any_folder_path_line_ending_and_core_count(self):
        source = (ROOT / "testdata/engine/awkward.tk").read_text() + (
            '#include <common.h>\n[[tic::kernel]] void where() { tic::print("{}", __FILE__); helper(1); }\n'
        )
        header = self.write("common/common.h", "inline void helper(int x) { tic::check(x > 0); }\n")
        near, far = (
            self.write("a/k.tk", source),
            self.write("b é/c/k.tk", "\ufeff" + source.replace("\n", "\r\n")),
        )
        cubins = ["--cuda-arch", "sm_75"] if shutil.which("ptxas") else []
        for triple in ("x86_64-linux", "x86_64-windows", "aarch64-linux"):
            flags = [
                "--target",
                "all" if triple == "x86_64-linux" else "cpu",
                "--triple",
                triple,
                "--debug",
                "--embed",
            ]
            flags += cubins * (triple == "x86_64-linux")
            subprocess.run([BIN / "tic", "build", "k.tk", "-I../common", *flags], cwd=near.parent, check=True)
            core = str(min(os.sched_getaffinity(0)))
            subprocess.run(
                ["taskset", "-c", core, BIN / "tic", "build", far, "-I", header.parent, *flags],
                cwd="/",
                check=True,
            )
            subprocess.run(["diff", "-r", near.with_suffix(".tic"), far.with_suffix(".tic")], check=True)

    def test_the_date_is_refused(self):
        source = self.write("k.tk", PRELUDE + '[[tic::kernel]] void f() { print("{}", __TIME__); }')
        self.assertIn("not reproducible", run("tic", "check", source, status=1).stderr)

    def test_an_unknown_triple_lists_the_known(self):
        result = run("tic", "check", ROOT / "testdata/shapes/sine.tk", "--triple", "mips-plan9", status=1)
        self.assertRegex(result.stderr, "'mips-plan9'.*aarch64-linux")


class Schema(Scratch):
    def violations(self, manifests):
        instances = [word for manifest in manifests for word in ("-i", manifest)]
        # Debian's package, which is for Debian's Python.
        result = subprocess.run(
            ["/usr/bin/python3", "-m", "jsonschema", *instances, SCHEMA], capture_output=True, text=True
        )
        return result.stdout + result.stderr if result.returncode else ""

    def test_every_test_bundle_follows_it(self):
        build(ROOT / "testdata/arguments/kernels.tk", self.folder, targets="vulkan")
        built = sorted(BIN.parent.glob("tests/*/**/*.tic/manifest.json"))
        self.assertGreater(len(built), 10)
        self.assertEqual(self.violations([*built, self.folder / "manifest.json"]), "")

    def test_it_refuses_what_the_format_does_not_have(self):
        text = (BIN.parent / "tests/engine/effects.tic/manifest.json").read_text()
        for old, new in (('"dispatch"', '"launch"'), ('"push_size"', '"push"'), ('"f32"', '"f31"')):
            self.assertIn(
                "is not valid" if new != '"push"' else "push",
                self.violations([self.write("m.json", text.replace(old, new))]),
            )


class Depfile(Scratch):
    def test_make_reads_awkward_paths_as_they_are(self):
        header = self.write("my $dir #1/é.h", "constexpr int n = 1;\n")
        source = self.write("k.tk", PRELUDE + '#include "é.h"\n[[tic::kernel]] int f() { return n; }')
        build(
            source,
            self.folder / "out",
            "-I",
            header.parent,
            "--depfile",
            self.folder / "k.d",
            targets="vulkan",
        )
        self.write("Makefile", f"{self.folder}/out/manifest.json:\n\ttrue\ninclude k.d\n")
        for change, status in (
            (lambda: None, 0),
            (lambda: os.utime(header, (2e9, 2e9)), 1),
            (header.unlink, 1),
        ):
            change()
            self.assertEqual(subprocess.run(["make", "-sq"], cwd=self.folder).returncode, status)

    def check_rebuilds(self, headers, is_stale):
        """`is_stale` asks the build tool."""
        self.assertFalse(is_stale())
        for header in headers:
            os.utime(header, (2e9, 2e9))
            self.assertTrue(is_stale(), header)
            os.utime(header, (1e9, 1e9))
        self.assertFalse(is_stale())

    def including(self, folders):
        headers = [self.write(f"{folder}/h{i}.h", "") for i, folder in enumerate(folders)]
        includes = "".join(f"#include <h{i}.h>\n" for i in range(len(folders)))
        source = self.write("k.tk", includes + "[[tic::kernel]] void f() {}")
        return headers, [source, "--target", "vulkan", *(f"-I{header.parent}" for header in headers)]

    def test_make_and_ninja_follow_a_header_in_any_folder(self):
        headers, arguments = self.including([f"a{mark}b" for mark in string.punctuation + " \t\né"])
        self.folder /= "50%"
        command = shlex.join(map(str, [BIN / "tic", "build", *arguments, "-o", "out", "--depfile", "k.d"]))
        self.write("build.sh", command + "\n")
        self.write("Makefile", "out/manifest.json:\n\tsh build.sh\ninclude k.d\n")
        self.write(
            "build.ninja", "rule r\n command = sh build.sh\n depfile = k.d\nbuild out/manifest.json: r\n"
        )
        subprocess.run(
            ["ninja", "--quiet"], cwd=self.folder, env=os.environ | {"TMPDIR": str(self.folder)}, check=True
        )
        self.check_rebuilds(headers, lambda: subprocess.run(["make", "-sq"], cwd=self.folder).returncode)
        self.check_rebuilds(
            headers, lambda: b"no work" not in subprocess.check_output(["ninja", "-n"], cwd=self.folder)
        )

    def test_make_reads_a_depfile_whose_own_folder_is_awkward(self):
        top = self.folder
        for name in ("50% #$:=|'\"&(x)y", "50 #$:*?[]=|"):
            self.folder = top / name
            self.check_own_folder()

    def test_a_target_that_make_would_take_for_a_pattern_is_an_error(self):
        _, arguments = self.including(["inner"])
        options = "-o", self.folder / "50%*", "--depfile", self.folder / "k.d"
        self.assertIn("both a '%' and a wildcard", run("tic", "build", *arguments, *options, status=1).stderr)

    def check_own_folder(self):
        headers, arguments = self.including(["inner"])
        run("tic", "build", *arguments, "-o", self.folder / "out", "--depfile", self.folder / "k.d")
        self.write("Makefile", "include k.d\n%.json:\n\ttrue\n")

        def is_stale():
            # Make never takes a target with a '%' for its default goal.
            status = subprocess.run(
                ["make", "-sq", self.folder / "out/manifest.json"], cwd=self.folder
            ).returncode
            self.assertIn(status, (0, 1))
            return status

        self.check_rebuilds(headers, is_stale)
        headers[0].unlink()
        self.assertTrue(is_stale())

    def test_a_path_that_no_rule_can_hold_is_an_error_before_anything_is_written(self):
        source = self.write("a\nb/k.tk", PRELUDE + "[[tic::kernel]] void f() {}")
        arguments = ("build", source, "--target", "vulkan", "--depfile", self.folder / "k.d")
        self.assertIn("line break", run("tic", *arguments, status=1).stderr)
        self.assertFalse(source.with_suffix(".tic").exists())


class Diagnostics(Scratch):
    BREAKS = (
        PRELUDE
        + "[[tic::kernel]] float f(float x) {\n  for (int i : range(3)) break;\n  return x * 0.5;\n}\n"
    )

    def document(self, source, form, *flags, status=1):
        return json.loads(run("tic", "check", source, f"--diagnostics={form}", *flags, status=status).stderr)

    def test_json_has_clangs_and_the_passes_messages(self):
        source = self.write("k.tk", self.BREAKS)
        found = self.document(source, "json")["diagnostics"]
        self.assertCountEqual(
            [(d["severity"], d["file"], d["line"]) for d in found],
            [("warning", str(source), 5), ("error", str(source), 4)],
        )
        self.assertIn("serial", next(d for d in found if d["severity"] == "error")["notes"][0]["message"])

    def test_sarif(self):
        [result] = [
            r
            for r in self.document(self.write("é k.tk", self.BREAKS), "sarif")["runs"][0]["results"]
            if r["level"] == "error"
        ]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], f"file://{self.folder}/%C3%A9%20k.tk")
        self.assertEqual(place["region"], {"startLine": 4, "startColumn": 26})
        self.assertEqual(len(result["relatedLocations"]), 1)

    def test_there_is_one_document_whatever_happens(self):
        sine = ROOT / "testdata/shapes/sine.tk"
        self.assertEqual(self.document(sine, "json", status=0), {"diagnostics": []})
        self.assertEqual(
            self.document(sine, "json", "--remarks", status=0)["diagnostics"][0]["severity"], "remark"
        )
        self.assertIn(
            "does not exist", self.document(self.folder / "no.tk", "json")["diagnostics"][0]["message"]
        )
        self.assertIn(
            "not found",
            self.document(self.write("k.tk", "#include <no.h>"), "json")["diagnostics"][0]["message"],
        )


class NoReadback(unittest.TestCase):
    def test_it_names_the_loop_that_would_wait(self):
        source = ROOT / "testdata/engine/effects.tk"
        line = next(n for n, text in enumerate(source.read_text().splitlines(), 1) if "while" in text)
        for target in ("vulkan", "cuda"):
            errors = run(
                "tic", "check", source, "--target", target, "--no-readback", status=1
            ).stderr.splitlines()
            self.assertEqual(len(errors), 1)
            self.assertRegex(errors[0], f"effects.tk:{line}:.*'count_up_to'.*--no-readback")
        run("tic", "check", source, "--target", "cpu", "--no-readback")
