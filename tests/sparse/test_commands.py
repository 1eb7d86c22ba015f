"""Sparse fields on the command line: saved states, --debug and `tic inspect`."""

import itertools
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

SOURCE = ROOT / "testdata/sparse/world.tk"
SCENE = ("raise(-8, 0, 5)", "raise(23, 31, 7)", "raise(1, 9, 0)", "give(2, 2, 9)", "give(2, 2, 8)", "turn()")


def calls(*texts):
    return [word for text in texts for word in ("--call", text)]


class Commands(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tic é ")))
        cls.bundle, cls.state = cls.folder / "world.tic", cls.folder / "scene.state"
        build(SOURCE, cls.bundle, "--debug")
        run("tic-run", cls.bundle, "--target", "cpu", *calls(*SCENE), "--save-state", cls.state)

    def steps(self, target, *steps, status=0):
        return run("tic-run", self.bundle, "--target", target, *steps, status=status)

    def test_a_state_is_the_same_file_from_every_target_and_loads_on_each(self):
        after = calls("census()", "at(23, 31)", "kind_at(2, 2, 1)", "turn()", "sink(0, 0)", "census()")
        expected = self.steps("cpu", *calls(*SCENE), *after).stdout.splitlines()[3:]
        self.assertEqual(expected[:3], ["[3, 3, 12, 2, 17]", "7", "8"])
        for target in TARGETS:
            saved = self.folder / target
            self.steps(target, *calls(*SCENE), "--save-state", saved)
            self.assertEqual(saved.read_bytes(), self.state.read_bytes(), target)
            loaded = self.steps(
                target, *calls("raise(-8, 1, 99)", "raise(9, 9, 1)"), "--load-state", self.state, *after
            )
            self.assertEqual(loaded.stdout.splitlines(), expected, target)

    def test_the_state_of_format_1_loads(self):
        loaded = self.steps(
            "cpu", "--load-state", ROOT / "testdata/sparse/format_1.state", *calls("census()")
        )
        self.assertEqual(loaded.stdout, "[3, 3, 12, 2, 17]\n")

    def test_a_state_loads_into_any_pool_that_has_room(self):
        for flag, status, text in (
            ("-DROOM=64", 0, "[3, 3, 12, 2, 17]"),
            ("-DROOM=2", 1, "the pool of 'chunks' is full"),
            ("-DSIDE=8", 1, "it does not have field 'height'"),
        ):
            result = run(
                "tic",
                "run",
                SOURCE,
                flag,
                "--target",
                "cpu",
                "--load-state",
                self.state,
                *calls("census()"),
                status=status,
            )
            self.assertIn(text, result.stdout + result.stderr)

    def test_a_state_is_not_misread_after_things_change_places(self):
        def program(name, members="a, b", kinds="wet, dry", trees=(0, 1)):
            source = self.folder / f"{name}.tk"
            source.write_text(
                f"#include <tic/lang.h>\nusing namespace tic;\nenum Kind {{ {kinds} }};\n"
                f"struct Pair {{ int {members}; }};\nField<Pair> pair;\n"
                "Field<Kind> kind;\nField<int, 1> f0, f1;\n"
                + "".join(f"auto tree{i} = root.pointer(4).dense(2).place(f{i});\n" for i in trees)
                + "[[tic::kernel]] void fill() { f0[0] = 1; f1[7] = 2; }\n"
            )
            return ("tic", "run", source, "--target", "cpu")

        state = self.folder / "twins.state"
        run(*program("first"), *calls("fill()"), "--save-state", state, "--load-state", state)
        for edited, message in (
            (program("members", members="b, a"), "field 'pair'"),
            (program("kinds", kinds="dry, wet"), "field 'kind'"),
            (program("trees", trees=(1, 0)), "sparse nodes"),
        ):
            self.assertIn(message, run(*edited, "--load-state", state, status=1).stderr)

    def test_debug_checks_indices_and_lengths(self):
        cases = {
            "at(24, 0)": "index (24, 0) is out of bounds for 'height' of shape (32, 32) and origin (-8, 0)",
            "kind_at(2, 2, 2)": "index (2, 2, 2) is out of bounds for 'items' of shape (8, 8, 2)",
            "give(8, 0, 1)": "index (8, 0) is out of bounds for 'items' of shape (8, 8)",
            "sink(0, -1)": "index (0, -1) is out of bounds for 'chunks' of shape (8, 8)",
        }
        for target, (call, message) in itertools.product(TARGETS, cases.items()):
            self.assertIn(
                message, self.steps(target, "--load-state", self.state, "--call", call, status=1).stderr
            )

    def test_inspect_lists_and_draws_the_trees(self):
        listing = run("tic", "inspect", self.bundle).stdout
        self.assertRegex(
            listing,
            r"\n  chunks +pointer\(8, 8\)\.capacity\(4\) +1\.1 KiB\n    tiles +bitmasked\(4, 4\) +476 B\n",
        )
        self.assertRegex(listing, r"\n      items +Item +252 B\n")
        drawing = run("tic", "inspect", self.bundle, "--dot").stdout
        self.assertIn(r'n4 [label="bags\ndynamic(3)\n280 B"];', drawing)
        self.assertIn("n1 -> n4;", drawing)
