"""Times the real window, on the display that there is and the best device."""

import os

from harness import Bench, print_table


def has_display() -> bool:
    found = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    if not found:
        print("\nThe window needs a display: use xvfb-run -s '-screen 0 1920x1080x24'.")
    return found


def drawing(bench: Bench) -> None:
    if not has_display():
        return
    rows = []
    for points in (10_000_000, 50_000_000, 200_000_000) if bench.backend == "cuda" else (1_000_000,):
        own = bench.call("urchin-bench-drawing", points)
        peer = bench.call("urchin-bench-drawing", points, "vtk")["drawing_ms"] if points <= 50_000_000 else ""
        for view in ("whole", "close", "on_foot"):
            times = (own[view][key] for key in ("kernels_ms", "drawing_ms", "frame_ms"))
            rows.append([f"{points:,}", view, *times, own["bytes_a_point"], peer if view == "whole" else ""])
    titles = ("Points", "View", "Kernels", "With OpenGL", "On the display", "Bytes a point", "VTK")
    print_table("Every point at 1920x1080, ms a frame", titles, rows)


def window(bench: Bench) -> None:
    if not has_display():
        return
    sizes = (1_000_000, 50_000_000) if bench.backend == "cuda" else (1_000_000,)
    runs = [bench.call("urchin-bench-window", points) for points in sizes]
    figures = {
        "Frame while turning": lambda run: run["turn"]["frame_ms"]["median"],
        "The same, 95th percentile": lambda run: run["turn"]["frame_ms"]["p95"],
        "Points in such a frame": lambda run: f"{run['turn']['points_in_a_frame']:,}",
        "Frame with normals, links and tree": lambda run: run["turn_with_lines"]["frame_ms"]["median"],
        "From letting go until every point is drawn": lambda run: run["turn"]["until_still"]["total_ms"],
        "Click until the point is described": lambda run: run["pick"]["answer_ms"]["median"],
        "Click until it is drawn": lambda run: run["pick"]["on_screen_ms"]["median"],
        "Find Similar: the first click until it is drawn": lambda run: run["similar"]["first_ms"],
        "Find Similar: a later click until its heatmap is drawn": lambda run: run["similar"]["on_screen_ms"][
            "median"
        ],
        "Points flipped": lambda run: f"{run['flip']['points']:,}",
        "Flip or undo until it is drawn": lambda run: run["flip"]["on_screen_ms"]["median"],
        "Bytes of history for it": lambda run: f"{run['flip']['history_bytes']:,}",
        "Longest stall while loading": lambda run: run["load"]["longest_stall_ms"],
        "Longest stall while computing": lambda run: max(
            run[job]["longest_stall_ms"] for job in ("compute", "recompute")
        ),
        "Bytes a point that a result keeps": lambda run: round(run["resident_bytes"] / run["points"]),
    }
    rows = [[name, *map(figure, runs)] for name, figure in figures.items()]
    print_table(
        f"The window, drawn by {runs[0]['renderer']}", ("", *(f"{size:,} points" for size in sizes)), rows
    )
