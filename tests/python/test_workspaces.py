"""Neighbours, hashing, emission scores and bisimulation, against plain loops and the commands."""

from pathlib import Path

import numpy
import pytest
import urchin


@pytest.mark.parametrize("dimensions", [1, 3, 16])
def test_neighbours_are_exact(dimensions):
    random = numpy.random.default_rng(dimensions)
    reference, query = random.normal(size=(500, dimensions)), random.normal(size=(40, dimensions))
    distances = numpy.linalg.norm(query[:, None] - reference, axis=2)
    query[0] = numpy.nan
    with pytest.warns(urchin.Note):
        found = urchin.neighbours(reference, query, k=4)
    assert (found.indices[1:] == distances.argsort()[1:, :4]).all() and (found.indices[0] == -1).all()
    assert found.distances[1:] == pytest.approx(numpy.sort(distances)[1:, :4], rel=1e-12)
    assert found.dimensions == dimensions


def test_neighbours_refuses_what_does_not_fit():
    with pytest.raises(ValueError, match="d from 1 to 16"):
        urchin.neighbours(numpy.ones((5, 17)), numpy.ones((5, 17)))
    with pytest.raises(ValueError, match="dimensions"):
        urchin.neighbours(numpy.ones((5, 2)), numpy.ones((5, 3)))
    with pytest.raises(TypeError, match="radius"):
        urchin.neighbours(numpy.ones((5, 2)), numpy.ones((5, 2)), radius=1)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "inner-product"])
def test_long_codes_find_the_nearest_by_each_metric(cli, metric):
    random = numpy.random.default_rng(2)
    base = (random.normal(size=(3000, 48)) * random.uniform(0.5, 2, (3000, 1))).astype("float32")
    queries = random.normal(size=(30, 48)).astype("float32")
    products, lengths = queries @ base.T, numpy.linalg.norm(base, axis=1)
    nearness = {
        "euclidean": 2 * products - lengths**2,
        "cosine": products / lengths,
        "inner-product": products,
    }
    index = urchin.hashing.Index(base, metric=metric, bits=256)
    assert (index.search(queries, k=1).indices[:, 0] == nearness[metric].argmax(1)).all()
    numpy.save("base.npy", base)
    cli(f"hash index base.npy -o command.urchinhash --metric {metric} --bits 256 --codes codes.npy")
    index.save("python.urchinhash")
    assert Path("python.urchinhash").read_bytes() == Path("command.urchinhash").read_bytes()
    assert numpy.load("codes.npy").shape == (3000, 4)


def test_hashing_gives_the_commands_index_and_matches(cli):
    base = numpy.random.default_rng(1).integers(0, 256, (2000, 128), "uint8")
    numpy.save("base.npy", base)
    numpy.save("queries.npy", base[:20] // 2 * 2)
    cli("hash index base.npy -o command.urchinhash --seed 5")
    cli("hash search base.npy queries.npy --index command.urchinhash --k 3 -o matches.csv")
    index = urchin.hashing.Index(numpy.asfortranarray(base), seed=5)
    index.save("python.urchinhash")
    assert Path("python.urchinhash").read_bytes() == Path("command.urchinhash").read_bytes()
    assert index.vectors == 2000 and index.planes == "itq"
    matches = urchin.hashing.Index.open("command.urchinhash", base).search("queries.npy", k=3)
    listed = numpy.loadtxt("matches.csv", delimiter=",", skiprows=1)[:, 2:].T.reshape(3, 20, 3)
    assert (listed == [matches.indices, matches.hamming, matches.distances]).all()
    with pytest.raises(urchin.FileError):
        urchin.hashing.Index.open("command.urchinhash", base[::-1])


def test_codes_follow_their_planes():
    random = numpy.random.default_rng(2)
    base, planes = random.normal(size=(300, 20)), random.normal(size=(64, 20))
    expected = numpy.packbits(base @ planes.T > 0, axis=1).view(">u8").ravel()
    assert (urchin.hashing.Index(base, planes=planes).codes == expected).all()
    base[7, 3] = numpy.nan
    with pytest.raises(ValueError, match="7"):
        urchin.hashing.Index(base)


def test_emission_scores_are_the_sums_of_logarithms():
    random = numpy.random.default_rng(3)
    ink, obscured = random.random((30, 25)) < 0.3, random.random((30, 25)) < 0.1
    templates = [random.uniform(0.01, 0.99, (30, width)) for width in (7, 1, 30, 7, 25)]
    scores = urchin.emission_scores(ink, templates, obscured=obscured)
    expected = numpy.full((5, 25), -numpy.inf)
    for number, template in enumerate(templates):
        for column in range(26 - template.shape[1]):
            under = numpy.s_[:, column : column + template.shape[1]]
            expected[number, column] = numpy.log(numpy.where(ink[under], template, 1 - template))[
                ~obscured[under]
            ].sum()
    assert scores == pytest.approx(expected, rel=2e-7)
    with pytest.raises(ValueError, match="above 0 and below 1"):
        urchin.emission_scores(ink, [numpy.ones((30, 2))])
    with pytest.raises(ValueError, match=r"\(30, columns\)"):
        urchin.emission_scores(ink.T, templates)


def test_a_reduction_is_the_commands(cli):
    steps = [(0, "ü", 1), (0, "ü", 2), (1, "a|b", 3), (2, "b|a", 4), (3, 'say "hi"', 0), (4, 'say "hi"', 0)]
    system = urchin.lts.System(steps)
    system.save("in.aut")
    expected = cli("lts reduce in.aut -o command.aut")
    reduction = urchin.lts.reduce(system)
    reduction.quotient.save("python.aut")
    assert Path("python.aut").read_bytes() == Path("command.aut").read_bytes()
    assert reduction.classes.tolist() == [0, 1, 1, 2, 2] and reduction.rounds == expected["rounds"]
    assert urchin.lts.bisimilar("in.aut", reduction.quotient)
    assert not urchin.lts.bisimilar(system, urchin.lts.System(system.transitions[:-1], labels=system.labels))
    assert urchin.lts.marks(system).mark_offset.tolist() == cli("lts marks in.aut")["mark_offset"]


@pytest.mark.parametrize(
    "arguments",
    [
        dict(transitions=[(0, "a", -1)]),
        dict(transitions=[(0, "a", 2**32)]),
        dict(transitions=[(0, "a", 5)], states=5),
        dict(transitions=[(0, "a\nb", 0)]),
        dict(transitions=[(0, 1, 0)], labels=["a"]),
        dict(transitions=[(0, 1, 0)], labels=["a", "a"]),
    ],
)
def test_a_system_that_cannot_be_is_refused(arguments):
    with pytest.raises(urchin.InputError):
        urchin.lts.System(**arguments)
