"""The command line seeds and reads NAME.grad and NAME.tangent as it does any field."""

import json

from harness import TARGETS
from support import BundleTest

INPUTS = ("--set", "points=[[1, 2], [3, 4]]", "--set", "weights=[1, 10]")
REVERSE = (*INPUTS, "--set", "loss.grad=2", "--call", "reverse()")


class Companions(BundleTest):
    source = "fit.tk"

    def expect(self, name, values, *steps):
        for target in TARGETS:
            with self.subTest(target=target):
                self.assertEqual(self.saved(target, name, *steps), values)

    def test_gradients(self):
        self.expect("points.grad", [4, 2, 80, 60], *REVERSE)

    def test_tangents(self):
        self.expect(
            "loss.tangent", [32], *INPUTS, "--set", "points.tangent=[[1, 0], [0, 1]]", "--call", "forward()"
        )

    def test_gradients_add_up_over_launches_until_they_are_cleared(self):
        self.expect("points.grad", [8, 4, 160, 120], *REVERSE, "--call", "reverse()")
        self.expect("points.grad", [0, 0, 0, 0], *REVERSE, "--call", "forget()")

    def test_only_named_and_intermediate_fields_have_companions(self):
        names = {field["name"] for field in json.loads((self.bundle / "manifest.json").read_text())["fields"]}
        companions = {
            f"{name}.{kind}" for name in ("points", "areas", "loss") for kind in ("grad", "tangent")
        }
        self.assertEqual({name for name in names if "." in name}, companions)
        self.assertIn("weights.grad", self.steps("cpu", "--set", "weights.grad=1", status=1).stderr)
