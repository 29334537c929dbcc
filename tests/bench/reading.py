"""Learns a book's font from one page's lines, and reads other pages with it."""

import shutil
import subprocess
from pathlib import Path

from harness import Bench, print_table


def edit_distance(read: str, truth: str) -> int:
    costs = list(range(len(truth) + 1))
    for character in read:
        diagonal, costs[0] = costs[0], costs[0] + 1
        for index, wanted in enumerate(truth):
            cost = min(costs[index] + 1, costs[index + 1] + 1, diagonal + (character != wanted))
            diagonal, costs[index + 1] = costs[index + 1], cost
    return costs[-1]


def percent_wrong(texts: list[str], truths: list[Path]) -> float:
    wanted = [path.read_text().strip() for path in truths]
    errors = sum(edit_distance(text.strip(), truth) for text, truth in zip(texts, wanted, strict=True))
    return 100 * errors / sum(map(len, wanted))


def tesseract(image: Path, mode: int) -> str:
    command = ["tesseract", str(image), "-", "-l", "Fraktur", "--psm", str(mode)]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return "\n".join(line for line in text.splitlines() if line.strip())


def reading(bench: Bench) -> None:
    book, font = bench.data / "print", bench.scratch / "book.urchinfont"
    if not book.exists():
        print(f"\n{book} is absent, so reading was not measured.")
        return
    options = ("--backend", bench.backend, "--json")
    learned = bench.call("urchin-cli", "print", "learn", book / "train", "-o", font, *options)
    has_peer = shutil.which("tesseract") and "Fraktur" in subprocess.getoutput("tesseract --list-langs")
    lines = sorted((book / "test").glob("*.png"))
    cases = [("The lines of test", lines, [line.with_suffix(".gt.txt") for line in lines], 7)]
    cases += [
        (f"Page {n}, whole", [book / f"pages/p{n}.jpg"], [book / f"pages/p{n}.txt"], 3) for n in (21, 22)
    ]
    rows = []
    for name, images, truths, mode in cases:
        errors = []
        for chosen in ((), ("--font", font)):
            runs = [
                bench.call("urchin-cli", "print", "read", i, "--lines", "find", *chosen, *options)
                for i in images
            ]
            errors.append(
                percent_wrong(["\n".join(line["text"] for line in run["lines"]) for run in runs], truths)
            )
        peer = percent_wrong([tesseract(image, mode) for image in images], truths) if has_peer else "-"
        rows.append([name, *errors, peer, sum(run["total_ms"] for run in runs) / len(runs)])
    print_table("Character errors, %", ("Read", "Starter font", "Learned", "Tesseract", "ms an image"), rows)
    print(f"\nLearning from {learned['lines']} lines takes {learned['total_ms'] / 1000:.1f} s.")
    if not has_peer:
        print("\nTesseract with its Fraktur model is not installed, so it was not measured.")
