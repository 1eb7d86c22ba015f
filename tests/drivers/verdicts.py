"""Turns a program's output into counts. Only a line that says so makes a pass."""

import re
from dataclasses import dataclass

# What the runtime says when a device lacks a capability or a limit, and the compiler when a target does.
REFUSAL = re.compile(
    r"' cannot run on '.*': (.*)|error: .* (needs the capability '\w+', which the target .*)"
)
NARROWED = "the device lacks 64-bit types"


@dataclass
class Verdict:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    reason: str = ""  # for those skipped
    output: str = ""  # of those that failed


def judge(names, status, output, left_out=0):
    """`names` are those that should have a line each."""
    verdict = Verdict(skipped=left_out, reason=NARROWED if left_out else "")
    lines = output.splitlines()
    verdict.passed = sum(f"  pass  {name}" in lines for name in names)
    refused = sum(f"  skip  {name}" in lines for name in names)
    has_begun = verdict.passed or refused or any(f"  FAIL  {name}" in lines for name in names)
    if refused and (refusal := REFUSAL.search(output)):
        verdict.skipped += refused
        verdict.reason = refusal[1].split(";")[0]
    wanted = len(names) - (verdict.skipped - left_out)
    if status == 1 and not has_begun and (refusal := REFUSAL.search(output)):
        verdict.skipped += len(names)
        verdict.reason = (refusal[1] or refusal[2]).split(";")[0]
    elif status != (1 if names and not wanted else 0) or verdict.passed != wanted:
        verdict.failed = max(wanted - verdict.passed, 1)
        others = [line for line in lines if not line.startswith("  pass  ")]
        verdict.output = "\n".join([*others[-40:], f"exit status {status}"])
    return verdict


def expect(condition, output):
    return Verdict(passed=1) if condition else Verdict(failed=1, output=output[-3000:])
