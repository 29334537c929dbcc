#pragma once

#include <QLabel>
#include <QTreeWidget>

#include "ui/print/book_session.hpp"

namespace urchin::ui {

/// The book's pages, and how far the work on each has come.
class BookPanel : public QWidget {
  Q_OBJECT

 public:
  explicit BookPanel(const BookSession& session);

  void describe();

 Q_SIGNALS:
  void page_wanted(std::size_t page);

 private:
  const BookSession& session_;
  QLabel* summary_;
  QLabel* notes_;
  QTreeWidget* pages_;
};

}  // namespace urchin::ui
