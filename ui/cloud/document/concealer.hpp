#pragma once

#include <map>
#include <set>

#include "ui/cloud/document/selector.hpp"

namespace urchin::ui {

/// The points that are hidden from the view: by hand, or by their class. They stay in the project, in exports
/// and in computations.
class Concealer : public QObject {
  Q_OBJECT

 public:
  Concealer(ProjectSession& session, Selector& selector);

  /// Of the current cloud.
  [[nodiscard]] std::set<int> hidden_classes() const;

  void hide_selection();
  /// Hides all else.
  void isolate_selection();
  void hide_classes(std::set<int> numbers);
  void show_all();

 Q_SIGNALS:
  void changed();

 private:
  struct Hidden {
    std::uint64_t serial = 0;  ///< Of the column x, which tells whether the rows are still the same.
    project::RowSet rows;
    std::set<int> classes;
  };

  Hidden& current();
  void apply();
  void report();

  ProjectSession& session_;
  Selector& selector_;
  std::map<project::ItemId, Hidden> hidden_;
  bool is_new_model_ = false;
};

}  // namespace urchin::ui
