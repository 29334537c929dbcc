#include "gpu/runtime/device_choice.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "gpu/runtime/cpu_device.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

/// A computer with cards of these names. "Old" cannot be used, and "Busy" looks usable but does not open.
gpu::DeviceSurvey computer_with(const std::vector<std::string>& names) {
  gpu::DeviceSurvey survey;
  for (const std::string& name : names) {
    survey.devices.push_back({.backend = gpu::Backend::cuda,
                              .index = static_cast<int>(survey.devices.size()),
                              .name = name,
                              .obstacle = name == "Old" ? "has no code in this build" : ""});
  }
  if (std::ranges::count(names, "Old") == std::ssize(names)) survey.why_no_cuda = "no card is usable";
  survey.devices.push_back(gpu::describe_cpu());
  return survey;
}

/// Stands in for every card that opens.
const std::shared_ptr<gpu::Device>& mock_card() {
  static const std::shared_ptr<gpu::Device> device = gpu::open_cpu();
  return device;
}

std::shared_ptr<gpu::Device> open_mock_card(const gpu::DeviceInfo& card) {
  if (card.name == "Busy") throw Error("it is in use");
  return mock_card();
}

std::shared_ptr<gpu::Device> best_of(BackendChoice choice, const std::vector<std::string>& names) {
  return open_best_device(choice, computer_with(names), open_mock_card);
}

std::shared_ptr<gpu::Device> numbered(int index, const std::vector<std::string>& names) {
  return open_numbered_device(BackendChoice::automatic, index, computer_with(names), open_mock_card);
}

}  // namespace

class DeviceChoiceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_first_card_that_opens_is_taken() {
    QCOMPARE(best_of(BackendChoice::automatic, {"Old", "Busy", "Free"}), mock_card());
    QCOMPARE(best_of(BackendChoice::cuda, {"Busy", "Free"}), mock_card());
    QVERIFY(best_of(BackendChoice::cpu, {"Free"}) != mock_card());
  }

  void auto_goes_to_the_cpu_and_says_why() {
    QCOMPARE(best_of(BackendChoice::automatic, {"Busy"})->info().why_no_card,
             "Busy cannot be opened: it is in use");
    QCOMPARE(best_of(BackendChoice::automatic, {"Old", "Busy"})->info().why_no_card,
             "Old (card 0) has no code in this build, and Busy (card 1) cannot be opened: it is in use");
    QCOMPARE(best_of(BackendChoice::automatic, {})->info().why_no_card, "");
    QCOMPARE(best_of(BackendChoice::cpu, {"Busy"})->info().why_no_card, "");
  }

  void cuda_fails_with_the_cause() {
    QCOMPARE(error_from([] { best_of(BackendChoice::cuda, {"Busy"}); }),
             "CUDA was asked for, but Busy cannot be opened: it is in use");
    QCOMPARE(error_from([] { best_of(BackendChoice::cuda, {}); }),
             "CUDA was asked for, but no card is usable");
  }

  void a_card_that_is_named_has_no_substitute() {
    QCOMPARE(error_from([] { numbered(0, {"Busy", "Free"}); }),
             "Busy (card 0) cannot be opened: it is in use");
    QCOMPARE(numbered(1, {"Busy", "Free"}), mock_card());
    VERIFY_CONTAINS(error_from([] { numbered(2, {"Busy", "Free"}); }), "has 2 NVIDIA cards");
    QCOMPARE(numbered(0, {"Old"})->info().why_no_card, "Old has no code in this build");
    VERIFY_CONTAINS(error_from([] { numbered(1, {}); }), "the only one is 0, the CPU");
  }
};

const auto device_choice_suite = Registration::of<DeviceChoiceTest>("device_choice");

}  // namespace urchin::test

#include "device_choice_test.moc"
