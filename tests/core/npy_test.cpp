#include "core/io/npy.hpp"

#include <limits>

#include "tests/core/helpers.hpp"
#include "tests/support/npy.hpp"

namespace urchin::test {
namespace {

Table array_in(const std::string& bytes, Notes* notes = nullptr) {
  Notes unread;
  return parse_npy(bytes, 16, Progress(), notes != nullptr ? *notes : unread);
}

}  // namespace

class NpyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void both_orders_and_all_versions_give_the_same_table() {
    for (const int version : {1, 2, 3}) {
      for (const std::string& bytes :
           {npy_file<float>("<f4", "(3, 2)", {1, 2, 3, 4, 5, 6}, false, version),
            npy_file<std::int64_t>("<i8", "(3L, 2L)", {1, 3, 5, 2, 4, 6}, true, version),
            npy_file<std::uint8_t>("|u1", "(3,2)", {1, 2, 3, 4, 5, 6}, false, version)}) {
        const Table table = array_in(bytes);
        QCOMPARE(values_of(table, "0"), (std::vector<double>{1, 3, 5}));
        QCOMPARE(values_of(table, "1"), (std::vector<double>{2, 4, 6}));
      }
    }
  }

  void a_vector_is_one_column_in_either_byte_order() {
    QCOMPARE(values_of(array_in(npy_file<std::uint8_t>(">i2", "(2,)", {1, 2, 255, 254})), "0"),
             (std::vector<double>{258, -2}));
  }

  void halves_and_booleans_become_floats() {
    const Table halves =
        array_in(npy_file<std::uint16_t>("<f2", "(3, 2)", {0x3C00, 0xC100, 0x7BFF, 0x0001, 0x3555, 0xFC00}));
    QCOMPARE(halves.fields.front()->type, ScalarType::float32);
    QCOMPARE(values_of(halves, "0"), (Values{1, 65504, 1365.0 / 4096}));
    QCOMPARE(values_of(halves, "1"), (Values{-2.5, 0x1p-24, -std::numeric_limits<double>::infinity()}));
    QCOMPARE(values_of(array_in(npy_file<std::uint16_t>(">f2", "(2, 2)", {0, 0, 0x003C, 0x00C1}, true)), "1"),
             (Values{1, -2.5}));
    const Table flags = array_in(npy_file<std::uint8_t>("|b1", "(3,)", {1, 0, 255}));
    QCOMPARE(flags.fields.front()->type, ScalarType::float32);
    QCOMPARE(values_of(flags, "0"), (Values{1, 0, 1}));
  }

  void bytes_after_the_array_are_noted() {
    Notes notes;
    QCOMPARE(array_in(npy_file<double>("<f8", "(1,)", {1, 2}), &notes).rows, 1U);
    VERIFY_CONTAINS(QString::fromStdString(notes.at(0)), "8 bytes");
  }

  void what_cannot_be_read_says_why() {
    const auto of = [](const char* type, const char* shape) {
      return npy_file<float>(type, shape, {1, 2, 3, 4});
    };
    std::string records = of("x", "(1,)");
    records.replace(records.find("'x'"), 3, "[()");
    for (const auto& [bytes, message] : {std::pair{of("<f4", "(3, 2)"), "promises 3 rows, and it holds 2"},
                                         {of("<f4", "(18446744073709551615, 4)"), "cut short"},
                                         {of("<f4", "(1, 17)"), "17 columns"},
                                         {of("<f4", "(4, 0)"), "0 columns"},
                                         {of("<f4", "(1, 2, 2)"), "3 axes"},
                                         {of("<f4", "()"), "0 axes"},
                                         {of("<f4", "(-1, 2)"), "for a length"},
                                         {of("<c8", "(2,)"), "<c8"},
                                         {of("|O", "(2,)"), "only integers"},
                                         {records, "records"},
                                         {npy_file<float>("<f4", "(1,)", {1}, false, 4), "version 4"},
                                         {of("<f4", "(2,)").substr(0, 30), "cut short"},
                                         {"1 2 3\n", "not a NumPy"}}) {
      VERIFY_CONTAINS(error_from([&file = bytes] { array_in(file); }), message);
    }
  }
};

const auto npy_suite = Registration::of<NpyTest>("npy");

}  // namespace urchin::test

#include "npy_test.moc"
