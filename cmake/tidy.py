"""Runs clang-tidy on every unit of a configured build, CUDA included."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PREFIX = Path(os.environ["URCHIN_ENV"])
BUILD = Path(sys.argv[1]).resolve()
STUBS = BUILD / "tidy-stubs"
TARGET = "x86_64-conda-linux-gnu"
TOOLCHAIN = [f"--target={TARGET}", f"--gcc-toolchain={PREFIX}", f"--sysroot={PREFIX / TARGET / 'sysroot'}"]
CUDA = ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={PREFIX}/targets/x86_64-linux"]
# Qt Test's functions are slots, which cannot be static.
TEST_CHECKS = "--checks=-readability-convert-member-functions-to-static"


def preprocessor_flags(command: str) -> list[str]:
    """The flags that clang shares with GCC and nvcc: definitions and include paths."""
    flags = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-D", "-I")):
            flags.append(word)
    return flags


def tidy(unit: dict[str, str]) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit["file"]]
    if "/tests/CMakeFiles/" in unit["file"]:
        command.append(TEST_CHECKS)
    command += ["--", "-std=c++20", "-fPIC", *TOOLCHAIN, *preprocessor_flags(unit["command"])]
    if unit["file"].endswith(".cu"):
        command += [*CUDA, f"-I{STUBS}"]
    done = subprocess.run(command, cwd=unit["directory"], capture_output=True, text=True)
    if done.returncode:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def adds_code(unit: Path) -> bool:
    """Portable sources are read as C++. As CUDA too only if they, or headers beside them, differ there."""
    if unit.suffix != ".cu":
        return True
    folders = {Path(name).parent for name in re.findall(r'#include "(.+)"', unit.read_text())}
    return any("__CUDA" in path.read_text() for folder in folders for path in folder.glob("*.*"))


def main() -> int:
    # Clang's CUDA mode includes this cuRAND header, which the environment has no other use for.
    STUBS.mkdir(exist_ok=True)
    (STUBS / "curand_mtgp32_kernel.h").touch()
    units = json.loads((BUILD / "compile_commands.json").read_text())
    units = [unit for unit in units if "/.qt/" not in unit["file"] and adds_code(Path(unit["file"]))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(tidy, units))
    print(f"clang-tidy: {clean} of {len(units)} units are clean")
    return 0 if clean == len(units) else 1


if __name__ == "__main__":
    sys.exit(main())
