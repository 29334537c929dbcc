"""Bisimulation of generated systems, from memory and from file to file."""

from functools import partial

from harness import Bench, median_milliseconds, print_table


def reduction(bench: Bench) -> None:
    processes, steps = (9, 6) if bench.backend == "cuda" else (7, 10)
    systems = {
        "Product, three kinds": (processes, 3, steps),
        "Product, all different": (processes, processes, steps),
        "Chain": (100_000,),
        "Branching, three kinds": (processes, 3, steps, "0,3,6"),
        "Branching, all different": (
            processes,
            processes,
            steps,
            ",".join(map(str, range(0, 3 * processes, 3))),
        ),
    }
    source, target = bench.scratch / "system.aut", bench.scratch / "quotient.aut"
    command = ("lts", "reduce", source, "-o", target, "--json", "--backend", bench.backend)
    rows = []
    stages = []
    for name, shape in systems.items():
        ours = bench.call("urchin-bench-reduction", bench.backend, source, *shape)
        equivalence = ("--equivalence", "branching" if ours["internal"] else "strong")
        whole = median_milliseconds(partial(bench.call, "urchin-cli", *command, *equivalence), 3)
        sizes = (f"{ours[key]:,}" for key in ("states", "transitions", "internal", "classes", "rounds"))
        rows.append([name, *sizes, ours["total"], ours["host_alone"], whole])
        stages.append(f"{name}: " + ", ".join(f"{key} {time:.1f}" for key, time in ours["stages"].items()))
    header = (
        "System",
        "States",
        "Transitions",
        "Internal",
        "Classes",
        "Rounds",
        "Loaded",
        "Without rounds",
        "File to file",
    )
    print_table("Bisimulation, ms", header, rows)
    print("", *stages, sep="\n")
