"""Examines a file's shaders in one format, or runs its test_* kernels on that format's device.

PYTHONPATH=../compiler formats.py check vulkan|opengl|gles|hlsl|msl FILE.tk [FLAG]...
PYTHONPATH=../compiler formats.py run opengl|gles FILE.tk [FLAG]...
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import require, run, skip


def tool(program, *arguments):
    if not shutil.which(program):
        skip(program, "is not installed")
    result = subprocess.run([program, *arguments], capture_output=True, text=True)
    require(result.returncode == 0, f"{program} {arguments}\n{result.stdout}{result.stderr}")
    return result.stdout


def require_equal(path, found, expected):
    require(found == expected, f"{path.name} has {found}, not {expected}")


def numbered_bindings(task, read_only, writable):
    return [
        (writable if binding["writable"] else read_only).format(k=k)
        for k, binding in enumerate(task["bindings"])
        if binding["kind"] == "buffer"
    ]


def check_spirv(path, task):
    tool("spirv-val", "--target-env", "vulkan1.1", path)
    text = tool("spirv-dis", path)
    # A buffer may have several views.
    bindings = sorted(set(map(int, re.findall(r"Binding (\d+)", text))))
    require_equal(path, bindings, list(range(len(task["bindings"]))))


def check_glsl(path, task, version="430"):
    tool("glslangValidator", path)
    text = path.read_text()
    if "uint64_t" in text:
        version = "450"
    require_equal(path, text.splitlines()[0], f"#version {version}")
    require(f"local_size_x = {task['group_size']}," in text, f"{path.name} has another group size")
    blocks = re.findall(r"layout\((.*)\) (readonly |)buffer", text.replace("coherent ", ""))
    require_equal(
        path,
        sorted(", ".join(block) for block in blocks),
        sorted(numbered_bindings(task, "binding = {k}, std430, readonly ", "binding = {k}, std430, ")),
    )
    words = task["push_size"] // 4
    expected = [f"layout(location = 0) uniform uint arguments[{words}];"] if words else []
    require_equal(path, re.findall(r".*\buniform uint\b.*", text), expected)
    units = re.findall(r"layout\(binding = (\d+).*\) uniform .*(?:sampler|image)\dD", text)
    images = sum(binding["kind"] == "image" for binding in task["bindings"])
    require_equal(path, sorted(map(int, units)), list(range(images)))
    require_equal(path, len(re.findall(r"\buniform\b", text)), len(expected) + images)
    require_equal(path, task["entry"], "main")
    if version == "430":
        require_equal(path, re.findall("#extension.*", text), [])


def check_gles(path, task):
    check_glsl(path, task, "310 es")
    require_equal(path, re.findall("mediump|lowp", path.read_text()), [])


def check_hlsl(path, task):
    tool("glslangValidator", "-D", "-V", "-Od", "-S", "comp", "-e", task["entry"], "-o", f"{path}.spv", path)
    text = path.read_text()
    require(f"[numthreads({task['group_size']}, 1, 1)]" in text, f"{path.name} has another group size")
    expected = numbered_bindings(
        task,
        "ByteAddressBuffer binding{k} : register(t{k})",
        "RWByteAddressBuffer binding{k} : register(u{k})",
    )
    words = task["push_size"] // 4
    expected += ["cbuffer Arguments : register(b0)"] * (words > 0)
    images = [
        ("u" if binding["use"] == "storage" else "t") + str(k)
        for k, binding in enumerate(task["bindings"])
        if binding["kind"] == "image"
    ]
    require_equal(path, re.findall(r"Texture\dD.* register\((\w+)\)", text), images)
    found = re.findall(r".*[Bb]uffer .*register\(.*\)", text.replace("globallycoherent ", ""))
    require_equal(path, sorted(found), sorted(expected))
    offsets = [f"c{word // 4}{('', '.y', '.z', '.w')[word % 4]}" for word in range(words)]
    require_equal(path, re.findall(r"uint \w+ : packoffset\((.*)\)", text), offsets)
    # A second declaration compiles, but hides the first from whatever reads it later.
    declarations = Counter(re.findall(r"\b(?:uint|float|bool) (\w+)", text[text.index("void main") :]))
    require_equal(path, [name for name, count in declarations.items() if count > 1], [])


def check_msl(path, task):
    """Nothing here can compile MSL, so this reads only the signature."""
    text = path.read_text()
    signature = re.search(rf"^kernel void {task['entry']}\((.*)\)$", text, re.MULTILINE)
    require(signature, f"{path.name} has no kernel named {task['entry']}")
    buffer = "device Binding{k}& binding{k} [[buffer({k})]]"
    expected = numbered_bindings(task, f"const {buffer}", buffer)
    words = task["push_size"] // 4
    expected += [f"constant Arguments& arguments [[buffer({len(expected)})]]"] * (words > 0)
    found = [
        parameter
        for parameter in signature[1].replace("volatile ", "").split(", ")
        if "[[buffer" in parameter
    ]
    require_equal(path, sorted(found), sorted(expected))
    require_equal(path, re.findall(r"uint word(\d+);", text), [str(word) for word in range(words)])
    require("math_mode(safe)" in text, f"{path.name} allows fast math")


CHECKS = {
    "vulkan": check_spirv,
    "opengl": check_glsl,
    "gles": check_gles,
    "hlsl": check_hlsl,
    "msl": check_msl,
}


def main(action, target, source, *flags):
    with tempfile.TemporaryDirectory() as folder:
        run("tic", "build", source, "--target", target, "-o", folder, *flags)
        manifest = json.loads(Path(folder, "manifest.json").read_text())
        if action == "run":
            count = sum(kernel["name"].startswith("test_") for kernel in manifest["kernels"])
            output = run("tic-run", "test", folder, "--target", target).stdout
            require(count and f"{count} passed, 0 failed" in output.splitlines(), output)
            return
        tasks = manifest["targets"][target]["tasks"]
        require(tasks, "there are no tasks")
        for task in tasks:
            CHECKS[target](Path(folder, task["code"]), task)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("check", "run"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
