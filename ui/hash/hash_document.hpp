#pragma once

#include <QColor>
#include <QObject>
#include <optional>

#include "ui/hash/recall_trial.hpp"
#include "ui/view/legend.hpp"

namespace urchin::ui {

/// Shared by the scatter, its legend and the chart.
namespace hash_colours {
inline constexpr QColor set_bit(0xF5, 0x9F, 0x4B);
inline constexpr QColor clear_bit(0x5F, 0xA8, 0xE8);
inline constexpr QColor lopsided(0xFF, 0x4F, 0x8B);
inline constexpr QColor link(0xF4, 0xF7, 0xFB);
inline constexpr QColor chosen(0xFF, 0x4F, 0x8B);
/// From the same code to one as unlike as chance would make it.
inline constexpr Ramp nearness{QColor(0xFF, 0xF0, 0x6A), QColor(0xB4, 0xE0, 0x5A), QColor(0x46, 0xC7, 0x95),
                               QColor(0x33, 0xA2, 0xB8), QColor(0x4A, 0x74, 0xBE), QColor(0x5A, 0x4C, 0x9C)};
}  // namespace hash_colours

/// What the descriptor workspace shows, and what the user has pointed out in it.
class HashDocument : public QObject {
  Q_OBJECT

 public:
  [[nodiscard]] const HashState& state() const { return state_; }
  [[nodiscard]] const RecallTrial& trial() const { return trial_; }
  /// The plane whose two sides colour the scatter, in place of the distance from the chosen vector.
  [[nodiscard]] std::optional<std::size_t> plane() const { return plane_; }
  /// A place in the answer's list.
  [[nodiscard]] std::optional<std::size_t> match() const { return match_; }

  void show(HashState state);
  void show_trial(RecallTrial trial);
  void choose_plane(std::optional<std::size_t> plane);
  void choose_match(std::optional<std::size_t> match);

 Q_SIGNALS:
  void collection_changed();
  void codes_changed();
  /// Any of the state. It follows those two.
  void changed();
  void trial_changed();
  void plane_chosen();
  void match_chosen();

 private:
  HashState state_;
  RecallTrial trial_;
  std::optional<std::size_t> plane_;
  std::optional<std::size_t> match_;
};

}  // namespace urchin::ui
