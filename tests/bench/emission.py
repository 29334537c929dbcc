"""Emission scores, beside cuDNN's convolution on a card."""

import importlib.util

from harness import Bench, median_milliseconds, print_table

ROWS = 30
WIDTHS = range(1, 31)
TEMPLATES = 1000


def time_cudnn(columns: int, planes: int, tf32: bool) -> float:
    """One convolution for each width, with the algorithm that cuDNN finds fastest, from device memory."""
    import torch

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = tf32
    ink = (torch.rand(1, ROWS, columns, device="cuda") < 0.25).float()
    line = torch.cat([ink, 1 - ink][:planes], dim=1)
    banks = [-torch.rand(TEMPLATES, planes * ROWS, width, device="cuda") for width in WIDTHS]

    def score() -> None:
        for bank in banks:
            torch.nn.functional.conv1d(line, bank)
        torch.cuda.synchronize()

    for _ in range(3):
        score()
    return median_milliseconds(score, 51)


def emission(bench: Bench) -> None:
    on_card = bench.backend == "cuda"
    columns = 1500 if on_card else 400
    has_peer = on_card and importlib.util.find_spec("torch") is not None
    ours = bench.call("urchin-bench-emission", bench.backend, columns, TEMPLATES, 51 if on_card else 9)
    rows = []
    for case, planes in (("plain", 1), ("obscured", 2)):
        times = [ours[case]["all"], ours[case]["fused"]]
        if has_peer:
            times += [time_cudnn(columns, planes, tf32) for tf32 in (True, False)]
        peer = [times[2] / times[0]] if has_peer else ["-"] * 3
        rows.append([case, planes, *(f"{time:.3f}" for time in times), *peer, f"{ours[case]['error']:.1e}"])
    header = ("Line", "Planes", "All scores", "Fused", "cuDNN, TF32", "cuDNN, fp32", "Ratio", "Largest error")
    print_table(f"{columns:,} columns against {TEMPLATES:,} templates of each width, ms", header, rows)
    print(f"\nPutting the templates on the device takes {ours['prepare']:.0f} ms, once for a font.")
    if on_card and not has_peer:
        print("\nPyTorch is not installed, so cuDNN was not measured.")
