#include "ui/print/transcript.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int picture_height = 45;
constexpr int row_margin = 30;

QFont transcript_font(QFont font) {
  font.setPointSizeF(1.3 * font.pointSizeF());
  return font;
}

QRect text_box(const QRect& row) { return row.adjusted(row_margin, picture_height + 7, -10, -4); }

/// The words of a line on show; none until the page has been read.
std::vector<print::Word> words_on(const BookSession& session, std::size_t line) {
  return line < session.page().lines.size() ? session.page().words_in(line) : std::vector<print::Word>();
}

class LinePainter : public QStyledItemDelegate {
 public:
  LinePainter(const PrintDocument& document, const BookSession& session, QObject* parent)
      : QStyledItemDelegate(parent), document_(document), session_(session) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                               const QModelIndex& /*index*/) const override {
    return {0, picture_height + QFontMetrics(transcript_font(option.font)).height() + 19};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const print::Page& page = document_.state().page;
    const auto row = static_cast<std::size_t>(index.row());
    if (row >= page.lines.size()) return;
    QStyledItemDelegate::paint(painter, option, {});
    const print::TextLine& line = page.lines[row];
    const auto longest =
        static_cast<double>(std::ranges::max(page.lines, {}, &print::TextLine::columns).columns());
    const QRect text = text_box(option.rect);
    const double zoom = std::min(1.0 * picture_height / print::strip_rows, text.width() / longest);
    if (zoom <= 0) return;
    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const QRectF picture(text.left(), text.top() - 2 - print::strip_rows * zoom,
                         static_cast<double>(line.columns()) * zoom, print::strip_rows * zoom);
    painter->drawImage(
        picture, to_qt(straightened(page.scan->grey, line, zoom * painter->device()->devicePixelRatio())));
    const bool is_corrected = session_.page().correction_of(line) != nullptr;
    painter->setPen(option.palette.color(is_corrected ? QPalette::Highlight : QPalette::PlaceholderText));
    painter->drawText(QRect(option.rect.left(), text.top(), row_margin - 6, text.height()),
                      Qt::AlignRight | Qt::AlignVCenter, is_corrected ? "✓" : QString::number(row + 1));
    painter->setFont(transcript_font(option.font));
    painter->setPen(option.palette.color(QPalette::Text));
    QRectF left = QRectF(text).adjusted(2, 0, 0, 0);
    for (const print::Word& word : words_on(session_, row)) {
      const double width = QFontMetricsF(painter->font()).horizontalAdvance(to_qt(word.text));
      if (word.sureness < print::least_sure) {
        const QColor doubt(0xF5, 0x9F, 0x4B);
        painter->fillRect(QRectF(left.left(), left.bottom() - 3, width, 2), doubt);
        painter->fillRect(
            QRectF(picture.left() + zoom * static_cast<double>(word.first_column), picture.bottom() - 2,
                   zoom * static_cast<double>(word.end_column - word.first_column), 2),
            doubt);
      }
      painter->drawText(left, Qt::AlignVCenter | Qt::TextSingleLine, to_qt(word.text));
      left.setLeft(left.left() + width + painter->fontMetrics().horizontalAdvance(' '));
      if (left.isEmpty()) break;
    }
    painter->restore();
  }

 private:
  const PrintDocument& document_;
  const BookSession& session_;
};

}  // namespace

Transcript::Transcript(PrintDocument& document, BookSession& session)
    : document_(document), session_(session), editor_(new QLineEdit(viewport())) {
  setObjectName("text");
  setAccessibleName(tr("The lines and their text"));
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  setUniformItemSizes(true);
  setItemDelegate(new LinePainter(document, session, this));
  editor_->setObjectName("lineEditor");
  editor_->setFont(transcript_font(font()));
  editor_->hide();
  connect(&session, &BookSession::changed, this, &Transcript::fill);
  connect(&document, &PrintDocument::line_chosen, this, &Transcript::fill);
  connect(this, &QListWidget::currentRowChanged, &document,
          [&document](int row) { document.choose_line(static_cast<std::size_t>(row)); });
  for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
    connect(this, signal, this,
            [this](const QModelIndex& index) { edit_line(static_cast<std::size_t>(index.row())); });
  connect(editor_, &QLineEdit::editingFinished, this, [this] {
    if (editor_->isModified()) commit();
  });
  // Later, or the list would take the same key to open the line again.
  connect(editor_, &QLineEdit::returnPressed, this, [this] {
    if (!editing_) return;
    const std::size_t row = editing_->row;
    commit();
    QMetaObject::invokeMethod(
        this,
        [this, row] {
          abandon_editing();
          Q_EMIT line_confirmed(row);
        },
        Qt::QueuedConnection);
  });
}

void Transcript::fill() {
  const std::size_t chosen = document_.line().value_or(0);
  if (editing_ && (editing_->page != session_.page_number() || editing_->row != chosen)) finish_editing();
  const QSignalBlocker quiet(this);
  const auto lines = static_cast<int>(document_.state().page.lines.size());
  while (count() > lines) delete takeItem(count() - 1);
  while (count() < lines) addItem(QString());
  for (int row = 0; row < lines; ++row)
    item(row)->setData(Qt::AccessibleTextRole,
                       to_qt(text_of(words_on(session_, static_cast<std::size_t>(row)))));
  if (std::cmp_not_equal(currentRow(), chosen)) setCurrentRow(static_cast<int>(chosen));
  viewport()->update();
}

void Transcript::edit_line(std::size_t line, std::optional<std::size_t> word) {
  if (line >= session_.page().lines.size() || (editing_ && editing_->row == line && !word)) return;
  finish_editing();
  document_.choose_line(line);
  scrollToItem(item(static_cast<int>(line)));
  editing_ = {session_.page_number(), line, session_.page().lines[line].place};
  const std::vector<print::Word> words = words_on(session_, line);
  editor_->setText(to_qt(text_of(words)));
  if (word && *word < words.size()) {
    const qsizetype size = to_qt(words[*word].text).size();
    editor_->setSelection(static_cast<int>(to_qt(text_of(std::span(words).first(*word + 1))).size() - size),
                          static_cast<int>(size));
  }
  place_editor();
  editor_->show();
  editor_->setFocus();
}

void Transcript::commit() {
  editor_->setModified(false);
  if (const std::optional<Editing> done = editing_)
    session_.correct(done->page, done->line, editor_->text().toStdString());
}

void Transcript::finish_editing() {
  if (editor_->isModified()) commit();
  abandon_editing();
}

void Transcript::abandon_editing() {
  editor_->setModified(false);
  editing_.reset();
  if (editor_->hasFocus()) setFocus();
  editor_->hide();
}

void Transcript::place_editor() {
  if (editing_)
    editor_->setGeometry(
        text_box(visualItemRect(item(static_cast<int>(editing_->row)))).adjusted(-3, 0, 0, 1));
}

void Transcript::resizeEvent(QResizeEvent* event) {
  QListWidget::resizeEvent(event);
  place_editor();
}

void Transcript::scrollContentsBy(int across, int down) {
  QListWidget::scrollContentsBy(across, down);
  place_editor();
}

}  // namespace urchin::ui
