"""Gets the machine code that AMD's and NVIDIA's compilers make of a task, with no GPU."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import Failure, attempt

AMD = {"VK_ICD_FILENAMES": "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json", "RADV_FORCE_FAMILY": "navi21"}
AMD_LACKS = "float_atomics"
AMD_MEMORY = ("buffer_", "tbuffer_", "global_", "flat_", "scratch_", "image_", "ds_")
NVIDIA_ARCHITECTURE = "sm_90"


def tasks_of(bundle: Path, target: str) -> list[dict[str, Any]]:
    tasks: list[dict[str, Any]] = json.loads((bundle / "manifest.json").read_text())["targets"][target][
        "tasks"
    ]
    return tasks


def tasks_on_amd(bundle: Path) -> list[dict[str, Any]]:
    """The Vulkan tasks, each with the code that the runtime would choose."""
    return [
        task | next((v for v in task.get("variants", []) if AMD_LACKS not in v["capabilities"]), {})
        for task in tasks_of(bundle, "vulkan")
    ]


def amd_instructions(driver: Path, shader: Path, *binding_kinds: str) -> list[str]:
    """Their names. `driver` is tic-driver-code."""
    code = attempt(driver, shader, *binding_kinds, environment=AMD)
    names = [name for name in re.findall(r"^\s+([a-z]+_\w+)", code, re.MULTILINE) if name != "s_code_end"]
    if not names:
        raise Failure(f"the driver gave no code for {shader.name}")
    return names


@dataclass(frozen=True)
class Sass:
    address: int
    text: str


def nvidia_instructions(nvdisasm: Path, cubin: Path, function: str) -> list[Sass]:
    """Those of the function whose symbol contains `function`, up to its last exit."""
    sections = attempt(nvdisasm, "--print-code", "--no-dataflow", cubin).split(
        "//--------------------- .text."
    )
    code = next((text for text in sections[1:] if function in text.split(maxsplit=1)[0]), None)
    if code is None:
        raise Failure(f"{cubin.name} has no function {function}")
    labels = dict(re.findall(r"^(\.L_x_\d+):\s+/\*([0-9a-f]+)\*/", code, re.MULTILINE))
    found = [
        Sass(
            int(address, 16),
            re.sub(r"`\((\.L_x_\d+)\)", lambda label: "0x" + labels.get(label[1], "0"), text),
        )
        for address, text in re.findall(r"/\*([0-9a-f]{4,})\*/\s+(.*?) ?;", code)
    ]
    return found[: max(k for k, each in enumerate(found) if "EXIT" in each.text) + 1]


def length_of_trip(code: list[Sass], marker: str) -> float:
    """The fewest instructions for each `marker` in any loop, so that unrolling counts as the gain it is."""
    lengths = []
    for end in code:
        if (jump := re.search(r"\bBRA\b.*0x([0-9a-f]+)", end.text)) and int(jump[1], 16) < end.address:
            body = [each for each in code if int(jump[1], 16) <= each.address <= end.address]
            if trips := sum(marker in each.text for each in body):
                lengths.append(len(body) / trips)
    if not lengths:
        raise Failure(f"no loop has a {marker}")
    return min(lengths)
