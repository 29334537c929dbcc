#include "ui/print/book_panel.hpp"

#include <QHeaderView>

#include "ui/widgets.hpp"

namespace urchin::ui {

BookPanel::BookPanel(const BookSession& session)
    : session_(session),
      summary_(paragraph({}, "muted")),
      notes_(paragraph({}, "notes")),
      pages_(figure_table({tr("Page"), tr("Corrected"), tr("Doubtful")}, "pages")) {
  pages_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  pages_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  pages_->headerItem()->setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
  pages_->setTextElideMode(Qt::ElideLeft);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 14, 0);
  column->addWidget(summary_);
  column->addWidget(notes_);
  column->addWidget(pages_, 1);
  connect(&session, &BookSession::changed, this, &BookPanel::describe);
  connect(pages_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
    if (row != nullptr) Q_EMIT page_wanted(static_cast<std::size_t>(pages_->indexOfTopLevelItem(row)));
  });
}

void BookPanel::describe() {
  const std::vector<print::BookPage>& pages = session_.book().pages;
  std::vector<std::size_t> doubts(pages.size());
  for (const print::WordPlace& place : session_.book().doubtful_words()) ++doubts[place.page];
  const QSignalBlocker quiet(pages_);
  if (std::cmp_not_equal(pages_->topLevelItemCount(), pages.size())) {
    pages_->clear();
    for (std::size_t index = 0; index < pages.size(); ++index)
      add_figure_row(*pages_, {{}, {}, {}})->setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
  }
  for (std::size_t index = 0; index < pages.size(); ++index) {
    const print::BookPage& page = pages[index];
    QTreeWidgetItem& row = *pages_->topLevelItem(static_cast<int>(index));
    row.setText(0, to_qt(page.name()));
    row.setText(
        1, page.was_read() ? tr("%1 of %2").arg(page.corrected_lines()).arg(page.lines.size()) : QString());
    row.setText(2, page.was_read() ? QString::number(doubts[index]) : "…");
    if (!page.failure.empty()) row.setText(2, tr("Unreadable"));
    row.setToolTip(2, page.failure.empty() ? QString() : plain_tooltip(to_qt(page.failure)));
    if (index == session_.page_number() && pages_->currentItem() != &row) pages_->setCurrentItem(&row);
  }
  const std::size_t left = session_.pages_to_read();
  summary_->setText(tr("Page %1 of %2").arg(session_.page_number() + 1).arg(pages.size()) +
                    (left > 0 ? tr("; %1 still to read").arg(left) : QString()));
  QStringList notes;
  for (const std::string& note : session_.page().notes) notes << to_qt(note);
  notes_->setText(notes.join('\n'));
  notes_->setVisible(!notes.empty());
}

}  // namespace urchin::ui
