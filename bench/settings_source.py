"""Rewrites a workload so that the host chooses its fields' extents."""

import re

DECLARATION = re.compile(r"^constexpr (int|float) ([^;{]*);", re.MULTILINE)


def with_settings(text: str) -> str:
    """Each named number in an extent becomes a setting, and each constant that follows from one a macro."""
    extents = " ".join(re.findall(r"\{(.*?)\}", " ".join(re.findall(r"(?m)^(?:Field|Texture)<.*", text))))
    sizes = set(re.findall(r"[a-z_]\w*", extents))
    variable: set[str] = set()

    def declare(kind: str, name: str, value: str) -> str:
        if variable & set(re.findall(r"\w+", value)):
            variable.add(name)
            return f"#define {name} {kind}({value})"
        if name in sizes:
            variable.add(name)
            return f"tic::Setting<{kind}> {name}{{{value}}};"
        return f"constexpr {kind} {name} = {value};"

    def rewrite(found: re.Match[str]) -> str:
        return "\n".join(declare(found[1], *each.split(" = ")) for each in found[2].split(", "))

    return "#include <tic/settings.h>\n" + DECLARATION.sub(rewrite, text)
