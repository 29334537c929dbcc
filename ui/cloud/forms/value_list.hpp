#pragma once

#include <QVBoxLayout>
#include <QWidget>
#include <string>
#include <vector>

namespace urchin::ui {

/// The values of an option that repeats, such as pins: a line for each, with a button that removes it.
class ValueList : public QWidget {
  Q_OBJECT

 public:
  /// Each line starts with `noun` and its number, or with its row if the values `name_rows`.
  ValueList(QString noun, bool name_rows);

  [[nodiscard]] const std::vector<std::string>& values() const { return values_; }
  void set_values(std::vector<std::string> values);

 Q_SIGNALS:
  void changed();
  void removed();

 private:
  [[nodiscard]] QString line_for(std::size_t index) const;

  QString noun_;
  bool name_rows_;
  QVBoxLayout* column_;
  std::vector<std::string> values_;
};

}  // namespace urchin::ui
