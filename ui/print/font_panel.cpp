#include "ui/print/font_panel.hpp"

#include <QComboBox>

#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/print/print_lists.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

FontPanel::FontPanel(PrintDocument& document)
    : document_(document),
      name_(plain_label({}, "title")),
      contents_(paragraph({}, "muted")),
      notes_(paragraph({}, "notes")) {
  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* form = new QWidget;
  add_backend_row(*parameter_form(*form), backend_, "print", [this] { Q_EMIT backend_changed(); });
  auto* top = new QVBoxLayout;
  top->setContentsMargins(14, 4, 14, 2);
  for (QWidget* const widget : std::initializer_list<QWidget*>{name_, contents_, form, notes_})
    top->addWidget(widget);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(6);
  column->addLayout(top);
  column->addWidget(new Gallery(document), 1);
  setMinimumWidth(20 * fontMetrics().height());
  connect(&document, &PrintDocument::changed, this, &FontPanel::describe);
  describe();
}

void FontPanel::set_busy(bool busy) { findChild<QComboBox*>()->setEnabled(!busy); }

void FontPanel::describe() {
  constexpr qsizetype most_notes = 2;
  const PrintState& state = document_.state();
  QStringList notes;
  Notes on_fit;
  note_poor_fit(state.reading(), on_fit);
  for (const Notes* const group : {&state.page_notes, &std::as_const(on_fit), &state.font_notes}) {
    for (const std::string& note : *group) notes << to_qt(note);
  }
  notes_->setVisible(!notes.empty());
  notes_->setToolTip(plain_tooltip(notes.mid(0, 40).join(";\n")));
  if (notes.size() > most_notes)
    notes =
        notes.first(most_notes) << tr("and %1 more; point here to see them").arg(notes.size() - most_notes);
  notes_->setText(notes.join('\n'));
  name_->setText(state.reader ? to_qt(printable(document_.font().name)) : tr("No font yet"));
  contents_->clear();
  if (!state.reader) return;
  const std::vector<print::Glyph>& glyphs = document_.font().glyphs;
  const auto learned = std::ranges::count_if(glyphs, &print::Glyph::samples);
  contents_->setText(tr("%1 in %2. %3")
                         .arg(to_qt(counted(glyphs.size() - 1, "glyph")),
                              to_qt(counted(state.reader->scorer().bank().size(), "template")),
                              learned > 0 ? tr("%1 were learned; the pale ones were not.").arg(learned)
                                          : tr("One learned from the book reads far better.")));
}

}  // namespace urchin::ui
