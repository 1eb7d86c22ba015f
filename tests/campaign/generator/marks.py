"""Generated text carries marks around each piece that can be simplified with the program staying defined.

A statement may be removed. A piece may give way to one of the same tag inside it, and an expression, whose
tag is its type, also to 0 or 1.
"""

import re

OPEN, TAG_END, CLOSE = "\x01", "\x02", "\x03"
STATEMENT = "statement"


def mark(tag, text):
    return f"{OPEN}{tag}{TAG_END}{text}{CLOSE}"


def removable(text):
    return mark(STATEMENT, text + "\n")


def plain(text):
    """Text that is used twice must be plain, or its copies could shrink apart."""
    return re.sub(f"{OPEN}[^{TAG_END}]*{TAG_END}|{CLOSE}", "", text)
