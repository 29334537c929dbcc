"""PyTorch's and CuPy's arrays on a card."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import urchin

if urchin.devices()[0].backend != "cuda":
    pytestmark = pytest.mark.skip("there is no card")


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")

    def put(self, array):
        return self.module.from_numpy(numpy.ascontiguousarray(array)).cuda()

    def get(self, tensor):
        assert tensor.is_cuda
        return tensor.cpu().numpy()

    def other_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")

    def put(self, array):
        return self.module.asarray(array)

    def get(self, array):
        return array.get()

    def other_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


@pytest.fixture(params=[Torch, CuPy])
def card(request):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return request.param()


def chain(points):
    oriented = urchin.normals(urchin.thin(urchin.clean(points), spacing=0.05), extra="confidence")
    moved = urchin.transform(oriented, turn=(10, 20, 30))
    aligned = urchin.align(points, moved)
    mesh = urchin.mesh(aligned)
    return [
        oriented.normals,
        oriented.confidence,
        aligned.points,
        aligned.rows,
        mesh.vertices,
        mesh.triangles,
    ], mesh


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_chain_stays_on_the_card_and_gives_the_cpus_bytes(card, lump, dtype):
    points = lump(20_000).astype(dtype)
    expected, _ = chain(points)
    found, mesh = chain(card.put(points))  # a warning would say that the points had left the card
    assert mesh._native.is_resident and mesh.backend == "cuda"
    for own, other in zip(found, expected, strict=True):
        assert card.get(own).tobytes() == other.tobytes()
    assert (
        urchin.normals(points, backend="cpu").normals == card.get(urchin.normals(card.put(points)).normals)
    ).all()
    urchin.write("mesh.ply", mesh)
    assert (urchin.read("mesh.ply").triangles == expected[-1]).all()


def test_any_layout_will_do(card, points):
    layouts = [
        card.put(points.T.copy()).T,
        card.put(numpy.hstack([points, points]).repeat(2, axis=0))[::2, 3:],
    ]
    layouts.append(
        card.put(points).requires_grad_() if isinstance(card, Torch) else card.put(points[::-1])[::-1]
    )
    for array in layouts:
        assert (card.get(urchin.Cloud(array).points) == points).all()
    with pytest.raises(TypeError, match="not float16"):
        urchin.normals(card.put(points.astype("float16")))


def test_it_waits_for_the_callers_stream(card, points):
    given, expected = card.put(points), urchin.normals(points).normals
    large = card.put(numpy.ones(50_000_000, "float32"))
    late = given * 0
    card.get(late)
    with card.other_stream():
        for _ in range(200):
            large *= 1
        late += given
        assert (card.get(urchin.normals(late).normals * 1) == expected).all()


def test_threads_share_the_card(card, lump):
    def work(seed):
        return card.get(urchin.normals(card.put(lump(5000, seed))).normals).tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == list(map(work, range(12)))
    urchin.release_memory()
    assert work(1) == urchin.normals(lump(5000, 1)).normals.tobytes()


def test_a_way_through_the_host_is_named_and_ends_on_the_card(card, points):
    with pytest.warns(urchin.Note, match="crop has taken the points from the card"):
        cropped = urchin.crop(card.put(points), range={"z": (0, 9)})
    assert (card.get(cropped.points) == points[points[:, 2] >= 0]).all()
    with pytest.warns(urchin.Note, match="through the host"):
        assert (
            card.get(urchin.neighbours(card.put(points), card.put(points)).indices).ravel() == range(4000)
        ).all()


def test_a_tensor_on_the_cpu_comes_back_as_one(points):
    torch = pytest.importorskip("torch")
    assert torch.equal(
        urchin.normals(torch.from_numpy(points)).normals, torch.from_numpy(urchin.normals(points).normals)
    )
