"""Every relative link of the manual leads to a file, and to a heading if it names one."""

import unittest

from pages import Page, manual


class Links(unittest.TestCase):
    def test_all_resolve(self):
        if broken := [f"{path.name}: {link}" for path in manual() for link in Page(path).broken_links()]:
            self.fail("these links lead nowhere:\n" + "\n".join(broken))
