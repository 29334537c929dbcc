#include "gpu/runtime/device_choice.hpp"

#include <format>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/runtime/cpu_device.hpp"

namespace urchin::gpu {
namespace {

/// All but the last device, which is the CPU.
std::span<const DeviceInfo> cards_of(const DeviceSurvey& survey) {
  return std::span(survey.devices).first(survey.devices.size() - 1);
}

/// Its errors start with the card's name.
std::shared_ptr<Device> open_listed_card(const DeviceInfo& card, bool is_one_of_several,
                                         const CardOpener& open) {
  const std::string name = is_one_of_several ? std::format("{} (card {})", card.name, card.index) : card.name;
  if (!card.obstacle.empty()) throw Error(name + ' ' + card.obstacle);
  try {
    return open(card);
  } catch (const Error& error) {
    throw Error(name + " cannot be opened: " + error.what());
  }
}

}  // namespace

std::shared_ptr<Device> open_best_device(BackendChoice choice, const DeviceSurvey& survey,
                                         const CardOpener& open) {
  if (choice == BackendChoice::cpu) return open_cpu();
  const std::span<const DeviceInfo> cards = cards_of(survey);
  std::string causes;
  for (const DeviceInfo& card : cards) {
    try {
      return open_listed_card(card, cards.size() > 1, open);
    } catch (const Error& error) {
      causes += causes.empty() ? "" : ", and ";
      causes += error.what();
    }
  }
  if (choice == BackendChoice::cuda)
    throw Error("CUDA was asked for, but " + (cards.empty() ? survey.why_no_cuda : causes));
  return open_cpu(std::move(causes));
}

std::shared_ptr<Device> open_numbered_device(BackendChoice choice, int index, const DeviceSurvey& survey,
                                             const CardOpener& open) {
  const std::string absent = "there is no device " + std::to_string(index);
  if (choice == BackendChoice::cpu || !survey.why_no_cuda.empty()) {
    if (index == 0 || choice == BackendChoice::cuda) return open_best_device(choice, survey, open);
    throw Error(absent + ": the only one is 0, the CPU, because " +
                (choice == BackendChoice::cpu ? "it was asked for" : survey.why_no_cuda));
  }
  const std::span<const DeviceInfo> cards = cards_of(survey);
  if (index < 0 || std::cmp_greater_equal(index, cards.size()))
    throw Error(absent + ": this computer has " + counted(cards.size(), "NVIDIA card") + ", counted from 0");
  return open_listed_card(cards[static_cast<std::size_t>(index)], cards.size() > 1, open);
}

}  // namespace urchin::gpu
