#include <atomic>
#include <numeric>
#include <utility>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/error.hpp"
#include "tests/gpu/helpers.hpp"

namespace urchin::test {

class DeviceTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  /// A card's long copies hold a lock, so a thread that began a second within its first would wait for ever.
  void a_thread_takes_no_other_task_during_a_long_copy() {
    const auto device = open_chosen_device();
    device->expect_long_copies();
    const auto buffer = gpu::Buffer<char>::upload(*device, std::vector<char>(std::size_t{8} << 20U, 1));
    constexpr int threads = 16;
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    std::atomic<int> nested = 0;
    const auto copy = [&](int /*task*/) {
      static thread_local bool is_copying = false;
      if (std::exchange(is_copying, true)) {
        ++nested;
        return;
      }
      static_cast<void>(buffer.download());
      is_copying = false;
    };
    tbb::task_arena arena(threads);
    for (int round = 0; round < 20; ++round) arena.execute([&] { tbb::parallel_for(0, 2 * threads, copy); });
    QCOMPARE(nested.load(), 0);
  }

  void buffers_round_trip_and_are_counted() {
    const auto device = open_chosen_device();
    std::vector<std::uint32_t> values(gpu::transfer_piece_bytes / 4 + 5);
    std::iota(values.begin(), values.end(), 1U);
    {
      auto first = gpu::Buffer<std::uint32_t>::upload(*device, values);
      const auto second = std::move(first);
      QCOMPARE(device->bytes_in_use(), 4 * values.size());
      QVERIFY(std::ranges::equal(second.download(), values));
    }
    QCOMPARE(device->bytes_in_use(), 0U);
    QCOMPARE(device->peak_bytes(), 4 * values.size());
  }

  void a_borrowed_buffer_is_neither_counted_nor_freed() {
    const auto device = open_chosen_device();
    const Positions positions = sphere(2000, zero, 1, 1).positions;
    auto owner = gpu::Buffer<Vec3>::upload(*device, positions);
    Progress progress;
    {
      const auto borrowed = gpu::Buffer<Vec3>::borrow(*device, {owner.data(), owner.size()});
      QCOMPARE(device->bytes_in_use(), owner.bytes());
      QVERIFY(same_results(cloud::compute_normals(borrowed, {}, progress), compute(positions)));
    }
    QCOMPARE(device->bytes_in_use(), owner.bytes());
    QVERIFY(std::ranges::equal(owner.download(), positions));
  }

  void the_job_stays_on_the_device() {
    const Positions positions = sphere(50'000, zero, 1, 1).positions;
    QCOMPARE_LT(compute(positions, classic).device->bytes_downloaded(), 1000U);
    // The side is decided on a sketch, whose size does not grow with the cloud's.
    for (const Positions& cloud : {positions, sphere(200'000, zero, 1, 1).positions})
      QCOMPARE_LT(compute(cloud).device->bytes_downloaded(), 3'500'000U);
  }

  void memory_stays_within_the_estimate_data() { add_distribution_rows(); }
  void memory_stays_within_the_estimate() {
    constexpr std::size_t count = 40'000;
    using enum cloud::Orientation;
    for (const cloud::NormalsOptions& options :
         {cloud::NormalsOptions(), classic, {3, mst}, {40, mst}, {16, none}}) {
      QCOMPARE_LE(compute(fetch_distribution(count, 1), options).device->peak_bytes(),
                  cloud::normals_memory(count, options));
    }
    QCOMPARE_LE(cloud::normals_memory(count, classic), 250 * count);
  }

  void a_job_that_cannot_fit_is_refused_before_it_starts() {
    const auto device = open_chosen_device();
    device->limit_memory(std::size_t{1} << 20U);
    Progress progress;
    const QString message = error_from([&] {
      static_cast<void>(cloud::compute_normals(*device, Positions(100'000, {0, 0, 0}), {}, progress));
    });
    VERIFY_CONTAINS(message, "needs 45 MiB");
    VERIFY_CONTAINS(message, "has 1 MiB");
    QCOMPARE(device->peak_bytes(), 0U);
  }

  void running_out_in_mid_job_is_an_error_and_leaks_nothing() {
    const Positions positions = distributions().back().generate(3000, 1);
    Progress progress;
    const auto expected =
        cloud::compute_normals(gpu::Buffer<Vec3>::upload(*open_chosen_device(), positions), {}, progress);
    const std::size_t peak = expected.device->peak_bytes();
    const auto device = open_chosen_device();
    const auto resident = gpu::Buffer<Vec3>::upload(*device, positions);
    for (std::size_t limit = resident.bytes(); limit < peak; limit += peak / 100) {
      device->limit_memory(limit);
      QVERIFY_THROWS_EXCEPTION(OutOfMemory,
                               static_cast<void>(cloud::compute_normals(resident, {}, progress)));
      QCOMPARE(device->bytes_in_use(), resident.bytes());
    }
    device->limit_memory(peak);
    QVERIFY(cloud::compute_normals(resident, {}, progress).planes.download() == expected.planes.download());
  }

  void stages_report_in_order_and_each_can_be_cancelled() {
    const Positions positions = sphere(5000, {0, 0, 0}, 1, 1).positions;
    const auto device = open_chosen_device();
    QStringList stages;
    int reports = 0;
    double last = 0;
    bool monotonic = true;
    Progress watching([&](std::string_view stage, double fraction) {
      if (!stages.endsWith(QString::fromUtf8(stage))) {
        stages << QString::fromUtf8(stage);
        last = 0;
      }
      monotonic = monotonic && fraction >= last && fraction <= 1;
      last = fraction;
      ++reports;
    });
    static_cast<void>(cloud::compute_normals(*device, positions, {}, watching));
    QCOMPARE(stages.join(' '),
             "upload tree neighbours normals visibility forest votes visibility patches field solids outward "
             "confidence "
             "sharpen");
    QVERIFY(monotonic);

    for (int stop_at = 1; stop_at <= reports; ++stop_at) {
      int seen = 0;
      Progress stopping([&](std::string_view /*stage*/, double /*fraction*/) {
        if (++seen == stop_at) stopping.cancel();
      });
      QVERIFY_THROWS_EXCEPTION(Cancelled,
                               static_cast<void>(cloud::compute_normals(*device, positions, {}, stopping)));
      QCOMPARE(seen, stop_at);
      QCOMPARE(device->bytes_in_use(), 0U);
    }
  }
};

const auto device_suite = Registration::of<DeviceTest>("device");

}  // namespace urchin::test

#include "device_test.moc"
