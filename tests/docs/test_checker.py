"""The checks of the manual accept a new page as it is, and find what is wrong in a bad one."""

import unittest

from blocks import Checker
from machine import Machine
from pages import Fault, Page

WHOLE = "#include <tic/lang.h>\nusing namespace tic;\nField<float, 1> x{8};\n[[tic::kernel]] void run() {}"

RIGHT = (
    ("cpp", WHOLE),
    ("cpp", "[[tic::kernel]] void run() { x.fill(1); }"),
    ("cpp", "x[0] = 1;\nreturn x[1];"),
    ("cpp", "Field<float> sum;\n\nfor (int i : x) sum[] += x[i];"),
    ("sh", "A=1 build/bin/tic run k.tk -O0 --target cpu \\\n  --call 'f(1)' | grep --count 1  # it's --fine"),
    ("", "a -> b"),
)

WRONG = (
    (
        "cpp",
        WHOLE + "\nint mutable_global;\n[[tic::kernel]] void k() { ++mutable_global; }",
        "mutable_global",
    ),
    ("cpp", "y[0] = 1;", "undeclared identifier 'y'\n    2 | y[0]"),
    ("cpp", "for (int i : range(4)) break;", "parallel loop"),
    ("cpp", "[[tic::kernel]] float k(float a) { return a * 0.1; }", "warning"),
    ("cpp", "#include <effects.h>\nauto kernel = effects::absent;", "absent"),
    ("cpp", "// k.tk, continued", "no earlier block"),
    ("c", "absent(1);", "absent"),
    ("cmake", "find_package(tic REQUIRED)\ntic_add_kernels(k FILE k.tk)", "does not know"),
    ("console", "$ echo 1\n2", "printed:\n1"),
    ("console", "$ false", "ended with 1"),
    ("console", "$ echo error\nerror", "ended with 0"),
    ("diff", "-absent\n+present", "0 times"),
    ("sh", "if true; then", "syntax error"),
    ("sh", "true && tic build k.tk --call 'f()'", "'tic build' has no option --call"),
    ("sh", "tic-run k.tic --debug", "'tic-run run' has no option --debug"),
    ("sh", "tic compile k.tk", "no subcommand"),
    ("sh", "scripts/absent", "there is no"),
    ("sh", "build/bin/absent", "makes no"),
    ("", "$ tic doctor --absent\noutput", "no option"),
    ("", 'kernel 0 "k" {\n  %x:f32 = absent\n}', "tic-opt says"),
    ("", "int x = 1;", "looks like code"),
    ("json", "{1}", "property name"),
    ("yaml", "a: [", "expected"),
    ("python", "def", "invalid syntax"),
    ("rust", "fn main() {}", "nothing checks"),
)


class Checks(unittest.TestCase):
    def setUp(self):
        self.machine = self.enterContext(Machine())

    def page(self, text):
        path = self.machine.new_folder() / "page.md"
        path.write_text(text)
        return Page(path)

    def faults(self, *blocks):
        page = self.page("".join(f"```{tag}\n{text}\n```\n" for tag, text in blocks))
        return "\n".join(Checker(page, self.machine).faults())

    def test_a_new_page_needs_no_context(self):
        self.assertEqual(self.faults(*RIGHT), "")

    def test_each_kind_of_block_can_fail(self):
        for tag, text, message in WRONG:
            with self.subTest(text):
                self.assertIn(message, self.faults((tag, text)))

    def test_fences(self):
        page = self.page("- item\n\n  ```sh\n  a\n  ```\n\n~~~c\nb\n~~~\n````text\n```\n````\n")
        self.assertEqual(page.blocks, [(3, "sh", "a\n"), (7, "c", "b\n"), (10, "text", "```\n")])
        self.assertRaises(Fault, self.page, "```cpp\n")

    def test_links(self):
        page = self.page(
            "# C++\n# C\n## `tic` doctor\n```sh\n# comment\n```\n`f[i](x)` [a](#c) [b](page.md#c-1)\n"
            "[c\nd](#tic-doctor) [e](https://example.com) [f](#comment) ![g](absent.png)\n"
        )
        self.assertEqual(list(page.broken_links()), ["#comment", "absent.png"])
