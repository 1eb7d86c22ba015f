"""Lists the workloads by set, and verifies what their programs print."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from programs import BENCH, Failure

FOLDER = BENCH / "workloads"
RELATIVE_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Workload:
    name: str
    source: Path
    checksum: float

    def array_shapes(self) -> list[list[str]]:
        """The extents of the arrays that `step` takes, from a line such as `// call: step(zeros(4, 3))`."""
        call = re.search(r"^// call: step\((.*)\)$", self.source.read_text(), re.MULTILINE)
        arrays = (
            [re.fullmatch(r"zeros\(([\d, ]+)\)", a) for a in re.split(r"(?<=\)), *", call[1])] if call else []
        )
        if not all(arrays):
            raise Failure(f"the '// call:' line of {self.name} may pass only arrays, each as zeros(...)")
        return [re.findall(r"\d+", array[1]) for array in arrays if array]

    def timer_arguments(self) -> list[str]:
        """The same shapes, as tic-time-bundle takes them."""
        return ["x".join(shape) for shape in self.array_shapes()]

    def checked_time(self, output: str) -> float:
        """The milliseconds that a harness printed, if the checksum before them is right."""
        try:
            checksum, milliseconds = map(float, output.split())
        except ValueError:
            raise Failure(f"it printed {output!r}, not a checksum and a time") from None
        if not abs(checksum - self.checksum) <= RELATIVE_TOLERANCE * abs(self.checksum):
            raise Failure(f"the checksum is {checksum}, not {self.checksum}")
        return milliseconds


def workloads_in(folder: Path) -> dict[str, Workload]:
    checksums = json.loads((folder / "checksums.json").read_text())
    return {name: Workload(name, folder / f"{name}.tk", checksum) for name, checksum in checksums.items()}


STANDARD = workloads_in(FOLDER) | workloads_in(FOLDER / "further")
SETS = {"standard": STANDARD} | {
    file.parent.name: workloads_in(file.parent) for file in sorted(FOLDER.glob("unseen*/checksums.json"))
}
