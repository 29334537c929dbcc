#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QThreadPool>

#include "ui/workspace.hpp"

namespace urchin::ui {

/// What a newcomer sees: a way to open a file, and samples that give a result in one click.
class StartPage : public QScrollArea {
  Q_OBJECT

 public:
  StartPage();

  void add_sample(const SampleCard& sample);

  void show_recent(const std::vector<std::filesystem::path>& files);

  /// Whether every sample has its picture.
  [[nodiscard]] bool drawn() const { return pictures_due_ == 0; }

 Q_SIGNALS:
  void open_requested();
  void file_chosen(const std::filesystem::path& path);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange_cards();

  std::vector<QWidget*> cards_;
  QGridLayout* card_grid_;
  QLabel* recent_heading_;
  QGridLayout* recent_;
  int pictures_due_ = 0;
  QThreadPool painters_;
};

}  // namespace urchin::ui
