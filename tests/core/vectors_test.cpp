#include "tests/support/vectors.hpp"

#include <cmath>

#include "core/hash/index.hpp"
#include "tests/support/files.hpp"
#include "tests/support/npy.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

hash::Vectors all_in(const std::filesystem::path& path, std::size_t most_held = SIZE_MAX) {
  Notes notes;
  const hash::VectorSet set(path, Progress(), notes, most_held);
  return set.read(0, set.size());
}

QString fault_in(const char* name, const std::string& bytes) {
  Scratch scratch;
  const std::filesystem::path path = scratch.write(name, bytes);
  const QString held = error_from([&] { all_in(path); });
  return held == error_from([&] { all_in(path, 0); }) && held.contains(name) ? held
                                                                             : "they differ: " + held.left(1);
}

/// What the released index was made from.
hash::VectorSet released_base(float last = 119 * 37 % 101 / 4.0F) {
  RawVector<float> values(120, last);
  for (std::size_t index = 0; index + 1 < values.size(); ++index)
    values[index] = static_cast<float>(index * 37 % 101) / 4;
  return {"base", {3, values}};
}

std::filesystem::path released_index() { return cases_folder() / "../../released/version-1.urchinhash"; }

}  // namespace

class VectorsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_format_gives_the_same_values_and_fingerprint() {
    Scratch scratch;
    const RawVector<std::uint8_t> bytes{0, 1, 2, 253, 254, 255};
    const std::vector<float> floats{-0.0F, 1, 2, 253, 254, 255};
    for (const auto& path :
         {scratch.write("a.bvecs", counted_file(bytes, 3)), scratch.write("a.FVECS", counted_file(floats, 3)),
          scratch.write("a.npy", npy_file("<f4", "(2, 3)", floats)),
          scratch.write("b.npy", npy_file<std::int64_t>("<i8", "(2, 3)", {0, 253, 1, 254, 2, 255}, true)),
          scratch.write("c.npy", npy_file<std::uint16_t>(">u2", "(2, 3)",
                                                         {0, 0x100, 0x200, 0xFD00, 0xFE00, 0xFF00}))}) {
      for (const std::size_t most_held : {0U, 1000U}) {
        const hash::Vectors read = all_in(path, most_held);
        QCOMPARE(read.dimensions, 3U);
        QCOMPARE(std::get<0>(read.values), bytes);
      }
    }
    const std::uint64_t whole = hash::fingerprint_of({2, RawVector<double>{-0.0, 2, 0.5, 4, 0.1, 6}}, 0);
    QCOMPARE(whole, hash::fingerprint_of({2, RawVector<std::uint8_t>{0, 2}}, 0) +
                        hash::fingerprint_of({2, RawVector<float>{0.5, 4}}, 1) +
                        hash::fingerprint_of({2, RawVector<double>{0.1, 6}}, 2));
    QVERIFY(whole != hash::fingerprint_of({2, RawVector<double>{0.5, 4, 0, 2, 0.1, 6}}, 0));
  }

  void no_value_is_rounded() {
    Scratch scratch;
    QCOMPARE(
        std::get<1>(all_in(scratch.write("a.npy", npy_file<std::int8_t>("|i1", "(1, 2)", {-3, 4}))).values),
        (RawVector<float>{-3, 4}));
    QCOMPARE(std::get<2>(all_in(scratch.write("b.npy", npy_file<double>("<f8", "(2, 1)", {1, 0.1}))).values),
             (RawVector<double>{1, 0.1}));
  }

  void halves_and_booleans_are_read_from_memory_and_from_the_disk() {
    Scratch scratch;
    for (const std::size_t most_held : {0U, 1000U}) {
      for (const std::string& bytes :
           {npy_file<std::uint16_t>("<f2", "(2, 2)", {0x3C00, 0xC100, 0x3800, 0x7BFF}),
            npy_file<std::uint16_t>(">f2", "(2, 2)", {0x003C, 0x0038, 0x00C1, 0xFF7B}, true)}) {
        Notes notes;
        const hash::VectorSet set(scratch.write("a.NPY", bytes), Progress(), notes, most_held);
        QCOMPARE(std::get<1>(set.read(0, 2).values), (RawVector<float>{1, -2.5, 0.5, 65504}));
        Values second(2);
        set.read(1, second);
        QCOMPARE(second, (Values{0.5, 65504}));
      }
      const auto flags = scratch.write("b.npy", npy_file<std::uint8_t>("|b1", "(2, 2)", {1, 0, 0, 1}));
      QCOMPARE(std::get<0>(all_in(flags, most_held).values), (RawVector<std::uint8_t>{1, 0, 0, 1}));
      const auto infinite =
          scratch.write("c.npy", npy_file<std::uint16_t>("<f2", "(2, 2)", {0, 0, 0, 0x7C00}));
      VERIFY_CONTAINS(error_from([&] { all_in(infinite, most_held); }),
                      "vector 1 (counting from 0) has an infinity in dimension 1");
    }
  }

  void faults_are_named() {
    const std::string good = counted_file(std::vector<float>{1, 2, 3, 4, 5, 6}, 3);
    VERIFY_CONTAINS(fault_in("a.fvecs", ""), "is empty");
    VERIFY_CONTAINS(fault_in("a.fvecs", good.substr(0, 3)), "cut short");
    VERIFY_CONTAINS(fault_in("a.fvecs", good.substr(0, 27)),
                    "after 1 whole vector of 3 dimensions, the last has 11 of its 16 bytes");
    VERIFY_CONTAINS(fault_in("a.fvecs", good + counted_file(std::vector<float>{1, 2}, 2) + good),
                    "vector 2 (counting from 0) has 2, and those before it have 3");
    // The size of this one is a whole number of vectors.
    VERIFY_CONTAINS(fault_in("a.fvecs", good + counted_file(std::vector<float>(7, 1), 7)),
                    "vector 2 (counting from 0) has 7");
    VERIFY_CONTAINS(fault_in("a.fvecs", good + counted_file(std::vector<float>{1, NAN, 3}, 3)),
                    "vector 2 (counting from 0) has NaN in dimension 1");
    VERIFY_CONTAINS(fault_in("a.npy", npy_file<float>("<f4", "(1, 2)", {1, -INFINITY})), "an infinity");
    VERIFY_CONTAINS(fault_in("a.npy", npy_file<double>("<f8", "(1, 2)", {1, 1e200})),
                    "1e+200, which is beyond");
    VERIFY_CONTAINS(fault_in("a.npy", npy_file<float>("<f4", "(3, 2)", {1, 2})),
                    "promises 3 rows, and it holds 1");
    VERIFY_CONTAINS(fault_in("a.npy", npy_file<float>("<f4", "(0, 2)", {})), "no rows");
    VERIFY_CONTAINS(fault_in("a.bvecs", "1,2,3\n4,5,6\n"), "not a .bvecs file");
    VERIFY_CONTAINS(fault_in("a.txt", good), "none of those endings");
  }

  void a_version_1_index_opens_whole() {
    const hash::Index index = hash::read_index(released_index(), Progress());
    require_base(index, released_base(), Progress());
    QCOMPARE(index.planes.kind, hash::PlaneKind::centred);
    QCOMPARE(index.planes.seed, 7U);
    QVERIFY(index.codes == plain_codes(std::get<1>(released_base().read(0, 40).values), index.planes));
    const Scratch scratch;
    OutputFile file(scratch.path("again"));
    write_index(file, index);
    file.commit();
    QVERIFY(hash::read_index(file.path(), Progress()) == index);
  }

  void a_version_2_index_opens_whole() {
    const std::filesystem::path path = released_index().replace_filename("version-2.urchinhash");
    const hash::Index index = hash::read_index(path, Progress());
    require_base(index, released_base(), Progress());
    QCOMPARE(index.metric, hash::Metric::inner_product);
    QCOMPARE(index.words(), 2U);
    QVERIFY(index.codes_of(1) ==
            plain_codes(std::get<1>(released_base().read(0, 40).values), index.planes_of(1)));
    QCOMPARE(index.lengths.at(0),
             static_cast<float>(std::hypot(index.centre[0], index.centre[1] - 9.25, index.centre[2] - 18.5)));
  }

  void an_index_knows_its_base_and_any_damage() {
    const std::string bytes = contents_of(released_index());
    const hash::Index index = hash::parse_index(bytes);
    VERIFY_CONTAINS(error_from([&] { require_base(index, released_base(1), Progress()); }),
                    "other values or another order");
    VERIFY_CONTAINS(
        error_from([&] { require_base(index, {"few", released_base().read(0, 39)}, Progress()); }),
        "from 40 vectors of 3 dimensions, and few has 39 of 3");
    for (std::size_t place = 0; place < bytes.size(); ++place) {
      std::string changed = bytes;
      changed[place] ^= 2;
      const QString fault = error_from([&] { std::ignore = hash::parse_index(changed); });
      QVERIFY2(place == 8 ? fault.contains("of version 3") : !fault.isEmpty(), qPrintable(fault));
      VERIFY_CONTAINS(error_from([&] { std::ignore = hash::parse_index(bytes.substr(0, place)); }),
                      place < 8 ? "not an Urchin" : "cut short");
    }
  }

  void balance_counts_each_plane() {
    const hash::Balance balance = hash::balance_of(
        std::vector<hash::Code>{hash::bit_of(0) | hash::bit_of(9), hash::bit_of(0), 1, hash::bit_of(0)});
    QCOMPARE(balance.shares[0], 0.75);
    QCOMPARE(balance.shares[9], 0.25);
    QCOMPARE(balance.shares[63], 0.25);
    QCOMPARE(balance.lopsided(), 61U);
    QVERIFY(balance.notes.empty());
    VERIFY_CONTAINS(QString::fromStdString(hash::balance_of(std::vector<hash::Code>(50, 7)).notes.at(0)),
                    "only 1 distinct code");
  }
};

const auto vectors_suite = Registration::of<VectorsTest>("vectors");

}  // namespace urchin::test

#include "vectors_test.moc"
