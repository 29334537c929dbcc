"""Writes `urchin/_operations.py`: a typed, documented function for each operation's declaration.

Usage: write_operations.py PACKAGE_FOLDER, which has the native module.
"""

import importlib
import json
import keyword
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HEADER = '''"""Written by the build from the declarations in gpu/operations."""

from collections.abc import Mapping, Sequence
from typing import Literal

from ._arrays import Array, FilePath
from ._cloud import CloudLike
from ._jobs import Backend, Progress
from ._options import Numbers, Rows
from ._perform import Result, perform
'''

# By how a value is written on the command line. Any other form is text.
TYPES = {
    "LENGTH": "float",
    "SIZE": "float",
    "DISTANCE": "float",
    "RATIO": "float",
    "FACTOR": "float | Numbers",
    "N": "int",
    "X,Y,Z": "Numbers",
    "X0,Y0,Z0,X1,Y1,Z1": "Numbers",
    "NUMBERS": "Numbers",
    "LIST": "str | int | Sequence[str | int]",
    "FILE": "FilePath | Array",
    "INDEX:X,Y,Z": "Mapping[int, Numbers]",
    "FIELD:MIN,MAX": "Mapping[str, tuple[float | None, float | None]]",
    "X,Y,Z:X,Y,Z": "tuple[Numbers, Numbers]",
}


@dataclass(frozen=True)
class Keyword:
    name: str
    annotation: str
    default: str | None  # as code; None if it is required
    help: str

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + ("" if self.default is None else f" = {self.default}")


ROWS = Keyword("rows", 'Literal["all"] | Rows', None, '"all", a slice, a mask, or rows counted from 0')
PLACEMENT = (
    Keyword("backend", "Backend", '"auto"', "Where to run; auto is a card if there is one"),
    Keyword(
        "devices", "int | Sequence[int] | None", "None", "A card for each worker; by default the points' own"
    ),
    Keyword("memory_budget", "int | str | None", "None", 'The most memory on each device, as in "8GiB"'),
)
PROGRESS = Keyword(
    "progress",
    "Progress",
    "False",
    "True to print it, or a function of the stage's name and the share that is done",
)


def keyword_of(option: dict[str, Any]) -> Keyword:
    name = option["name"].replace("-", "_")
    name += "_" * keyword.iskeyword(name)
    if option["is_switch"]:
        return Keyword(name, "bool", "False", option["help"])
    forms = option["form"].split("|")
    words = [form for form in forms if form.islower()]
    types = [f"Literal{words!r}"] if words else []
    types += ["int" if ".." in form else TYPES.get(form, "str") for form in forms if form not in words]
    annotation = " | ".join(types)
    if option["repeats"] and "Mapping" not in annotation and "Sequence" not in annotation:
        annotation = f"Sequence[{annotation}]" + ("" if "tuple" in annotation else f" | {annotation}")
    default = option.get("default")
    if option["required"]:
        return Keyword(name, annotation, None, option["help"])
    if default is None:
        return Keyword(name, f"{annotation} | None", "None", option["help"])
    return Keyword(name, annotation, default if default.isdigit() else repr(default), option["help"])


def function_of(declaration: dict[str, Any]) -> str:
    roles = [role.lower() for role in declaration["roles"]] if declaration["takes_reference"] else ["cloud"]
    several = ["*others"] if declaration["takes_several"] else []
    options = {option["name"]: keyword_of(option) for option in declaration["options"]}
    placement = [*PLACEMENT, PROGRESS] if declaration["uses_device"] else [PROGRESS]
    keywords = [*([ROWS] if declaration["takes_rows"] else []), *options.values(), *placement]
    parameters = [
        *(f"{role}: CloudLike" for role in roles + several),
        *([] if several else ["*"]),
        *map(str, keywords),
    ]
    described = [(", ".join(roles + several), "An array of shape (n, 3), a Cloud, a Result or a file")]
    described += [(own.name, own.help) for own in keywords]
    lines = [
        f"def {declaration['name']}(",
        *(f"    {parameter}," for parameter in parameters),
        ") -> Result:",
        f'    """{declaration["help"]}.',
        "",
        "    Args:",
        *(
            textwrap.fill(f"{name}: {text}.", 100, initial_indent=8 * " ", subsequent_indent=12 * " ")
            for name, text in described
        ),
        '    """',
        "    given: dict[str, object] = {}",
    ]
    for flag, own in options.items():
        condition = f"if {own.name} is not None: " if own.default == "None" else ""
        lines.append(f"    {condition}given[{flag!r}] = {own.name}")
    arguments = (
        repr(declaration["name"]),
        f"[{', '.join(roles[-1:] + several)}]",
        f"[{', '.join(roles[:-1])}]",
        "rows" if declaration["takes_rows"] else "None",
        "given",
        "{" + ", ".join(f"{own.name!r}: {own.name}" for own in placement) + "}",
    )
    return "\n".join([*lines, f"    return perform({', '.join(arguments)})"])


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.append(str(package))
    declarations = json.loads(importlib.import_module("_native").declarations())
    names = f"__all__ = {[declaration['name'] for declaration in declarations]!r}"
    parts = [HEADER + "\n" + names, *map(function_of, declarations)]
    (package / "_operations.py").write_text("\n\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
