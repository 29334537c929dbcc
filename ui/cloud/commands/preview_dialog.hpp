#pragma once

#include <QPushButton>

#include "ui/cloud/document/trial.hpp"
#include "ui/cloud/forms/operation_dialog.hpp"
#include "ui/cloud/tools/box_handles.hpp"
#include "ui/cloud/tools/pair_picker.hpp"

namespace urchin::ui {

/// Stands beside the view, which shows the result of the options as they are. Apply keeps that, and Cancel
/// takes it back. A box is dragged, and pairs of points are picked, in the view.
class PreviewDialog : public OperationDialog {
  Q_OBJECT

 public:
  PreviewDialog(CloudView& view, const project::Declaration& declaration, ProjectSession& session);

  [[nodiscard]] bool is_pending() const { return trial_.is_pending(); }
  void reject() override;

 private:
  void offer_box(const std::string& option);
  void offer_pairs(const std::string& option);
  void follow_picks(const std::string& option);
  void propose();
  void report(const QString& failure);
  void submit() override;

  CloudView& view_;
  Trial trial_;
  QLabel* outcome_;
  std::unique_ptr<PairPicker> picker_;
  QPushButton* pick_ = nullptr;
  bool is_submitted_ = false;
};

}  // namespace urchin::ui
