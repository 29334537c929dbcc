#include "core/placement.hpp"

#include "tests/core/helpers.hpp"

namespace urchin::test {

class PlacementTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sizes_are_binary_unless_they_end_as_GB_does() {
    for (const char* text : {"8G", "8g", "8GiB", "8 GiB", "8Gi", "8192M", "8589934592", "8589934592B"})
      QCOMPARE(parse_byte_size(text), std::size_t{8} << 30U);
    QCOMPARE(parse_byte_size("1.5GB"), 1'500'000'000U);
    for (const char* text : {"", "G", "0", "-1G", "8 gigs", "1,5G", "8G2", "nan", "inf", "1e30T", "0.1"})
      VERIFY_CONTAINS(error_from([text] { static_cast<void>(parse_byte_size(text)); }), "is not a size");
  }

  void devices_may_repeat() {
    QCOMPARE(parse_devices("1, 0,1"), (std::vector{1, 0, 1}));
    for (const char* text : {"", "0,", ",0", "-1", "a", "0 1", "4294967296"})
      VERIFY_CONTAINS(error_from([text] { static_cast<void>(parse_devices(text)); }), "is not a list");
  }
};

const auto placement_suite = Registration::of<PlacementTest>("placement");

}  // namespace urchin::test

#include "placement_test.moc"
