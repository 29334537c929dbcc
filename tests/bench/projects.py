"""Times saving and opening a project, beside the same cloud as binary PLY."""

from harness import Bench, print_table


def projects(bench: Bench) -> None:
    points = bench.sizes[1]
    runs = bench.call("urchin-bench-project", points, bench.scratch)
    keys = ("ply_write_ms", "save_ms", "ply_read_ms", "open_ms")
    rows = [
        [name, *(runs[kind][key] for key in keys), runs[kind]["project_bytes"] / points]
        for kind, name in (("read", "From the file"), ("computed", "Computed"))
    ]
    header = ("Normals", "Write PLY", "Save", "Read PLY", "Open", "Bytes a point")
    print_table(f"A project of {points:,} points, in ms", header, rows)
