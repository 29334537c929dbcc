#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>
#include <vector>

#include "ui/cloud/cloud_jobs.hpp"
#include "ui/cloud/cloud_style.hpp"
#include "ui/cloud/normals_form.hpp"

namespace urchin::ui {

/// The column beside the view: the cloud, the job's parameters, its result and the layers.
class CloudPanel : public QScrollArea {
  Q_OBJECT

 public:
  /// Edits `style` in place.
  explicit CloudPanel(CloudStyle& style);

  [[nodiscard]] NormalsForm& form() const { return *form_; }
  [[nodiscard]] bool exports_extras() const { return extras_->isChecked(); }

  /// `result` is null before the first computation.
  void describe(const CloudDocument& document, const CloudResult* result);
  void add_notes(const Notes& notes);
  void set_busy(bool busy);

  /// The layers' switches, for a menu.
  [[nodiscard]] const QList<QAction*>& commands() const { return commands_; }

 Q_SIGNALS:
  void columns_requested();
  void compute_requested();
  void export_requested();
  void style_changed();

 private:
  struct LayerRow {
    QAction* action;
    QLabel* thinning;
  };

  void add_heading(const QString& text);
  void add_buttons();
  QLabel* add_figure(const QString& name, const char* id);
  LayerRow add_layer(const QString& name, const char* id, const QIcon& swatch, bool& shown);
  void add_point_size(CloudStyle& style);
  void describe_result(const CloudResult& result);
  void update_buttons();

  QVBoxLayout* column_;
  NormalsForm* form_;
  QLabel* choices_;
  QList<QAction*> commands_;
  QLabel* title_;
  QLabel* contents_;
  QLabel* notes_;
  QPushButton* columns_;
  QPushButton* compute_ = nullptr;
  QPushButton* export_ = nullptr;
  QCheckBox* extras_ = nullptr;
  QLabel* components_ = nullptr;
  QLabel* doubts_ = nullptr;
  QLabel* invalid_ = nullptr;
  QLabel* time_ = nullptr;
  LayerRow points_{};
  LayerRow normals_{};
  LayerRow links_{};
  LayerRow tree_{};
  LayerRow component_colours_{};
  LayerRow confidence_colours_{};
  LayerRow doubtful_links_{};
  QWidget* side_legend_ = nullptr;
  QWidget* confidence_legend_ = nullptr;
  bool has_result_ = false;
  bool busy_ = false;
};

}  // namespace urchin::ui
