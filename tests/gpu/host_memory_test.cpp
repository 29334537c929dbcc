#include <vector>

#include "core/memory.hpp"
#include "gpu/buffer.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

class HostMemoryTest : public QObject {
  Q_OBJECT

  static constexpr std::size_t block_size = std::size_t{256} << 20U;

 private Q_SLOTS:
  void what_the_process_holds_is_not_offered_again() {
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    const std::size_t most = spare_memory() - block_size / 2;
    const auto ask_host = [&] { require_host_memory(most, 1, "the work"); };
    const auto ask_device = [&] { cpu->require_memory(most); };
    QCOMPARE(error_from(ask_host) + error_from(ask_device), "");

    const RawVector<char> ones(block_size, 1);
    RawVector<char> held(block_size);
    copy_in_parallel(held.data(), ones.data(), block_size);  // which the compiler cannot leave out
    VERIFY_CONTAINS(error_from(ask_host), "of which Urchin already holds");
    VERIFY_CONTAINS(error_from(ask_device), "to give");
  }

  void a_buffer_counts_once_whether_it_is_written_or_not() {
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    const std::size_t before = cpu->room();
    {
      const gpu::Buffer<char> unwritten(*cpu, block_size);
      QCOMPARE_LE(cpu->room(), physical_memory() - block_size);
    }
    const auto written = gpu::Buffer<char>::upload(*cpu, std::vector<char>(block_size, 1));
    QCOMPARE_LT(cpu->room(), before - block_size / 2);
#ifndef __SANITIZE_ADDRESS__  // which keeps freed blocks
    QCOMPARE_GT(cpu->room(), before - block_size * 3 / 2);
#endif
  }
};

const auto host_memory_suite = Registration::of<HostMemoryTest>("host_memory");

}  // namespace urchin::test

#include "host_memory_test.moc"
