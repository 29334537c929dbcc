#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ui/cloud/forms/option_form.hpp"
#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// The stations of the Normals panel, as markers in the view that can be placed, dragged and removed. What a
/// marker sees turns to face it at once, and a computation then settles the rest.
class ViewpointHandles : public QObject {
  Q_OBJECT

 public:
  ViewpointHandles(CloudDocument& document, CloudView& view, OptionForm& form, std::function<void()> compute);

  /// Before the point under the pointer.
  void place_at(QPointF place);
  /// The number of the marker under the pointer, from 0.
  [[nodiscard]] std::optional<std::size_t> marker_at(QPointF place) const;
  void remove(std::size_t marker);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void read_form();
  void foresee();
  void submit();
  void draw();

  CloudDocument& document_;
  CloudView& view_;
  OptionForm& form_;
  std::function<void()> compute_;
  std::vector<project::Position> places_;
  std::optional<std::size_t> held_;
  bool has_moved_ = false;
  QPointF last_;
  QTimer due_;  ///< Lets the moves of a drag that come faster than they can be shown count as one.
};

}  // namespace urchin::ui
