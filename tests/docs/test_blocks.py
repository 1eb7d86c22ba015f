"""Every fenced block of the manual compiles or runs. Each page is a test, named after it."""

import unittest

from blocks import Checker
from harness import ROOT
from machine import Machine
from pages import Page, manual


class Blocks(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.machine = cls.enterClassContext(Machine())

    def check(self, path):
        if faults := list(Checker(Page(path), self.machine).faults()):
            self.fail("\n" + "\n\n".join(faults))


for page in manual():
    name = "_".join(page.relative_to(ROOT).with_suffix("").parts)
    setattr(Blocks, f"test_{name}", lambda self, page=page: self.check(page))
