#include "ui/hash/code_panel.hpp"

#include <limits>

#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

CodePanel::CodePanel(const HashDocument& document, const HashActions& actions)
    : document_(document),
      title_(plain_label({}, "title")),
      contents_(paragraph({}, "muted")),
      planes_(new QComboBox),
      seed_(number_box(0, std::numeric_limits<int>::max())),
      summary_(paragraph({}, "verdict")),
      notes_(paragraph({}, "notes")) {
  for (const auto kind :
       {hash::PlaneKind::itq, hash::PlaneKind::random, hash::PlaneKind::centred, hash::PlaneKind::own})
    planes_->addItem(to_qt(name_of(kind).label) + (kind == hash::PlaneKind::own ? "…" : ""));
  seed_->setKeyboardTracking(false);
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  for (const Parameter& parameter : parameters_of(code_)) add_parameter_row(form, parameter);
  for (const QComboBox* const box : rows->findChildren<QComboBox*>())
    connect(box, &QComboBox::activated, this, &CodePanel::options_changed);
  add_form_row(form, "planes", tr("Planes"), to_qt(hash::planes_help), planes_);
  add_form_row(form, "seed", tr("Seed"), to_qt(hash::seed_help), seed_);
  add_backend_row(form, backend_, "hash", [this] { Q_EMIT options_changed(); });

  QVBoxLayout& column = *panel_column(*this);
  column.addWidget(title_);
  column.addWidget(contents_);
  column.addSpacing(4);
  column.addWidget(rows);
  column.addSpacing(4);
  column.addWidget(summary_);
  column.addWidget(notes_);
  column.addStretch();

  connect(planes_, &QComboBox::activated, this, [this, &actions] {
    if (options().kind != hash::PlaneKind::own) {
      Q_EMIT options_changed();
      return;
    }
    describe();  // until a file has been chosen
    actions.open_planes->trigger();
  });
  connect(seed_, &QSpinBox::valueChanged, this, &CodePanel::options_changed);
  connect(&document, &HashDocument::codes_changed, this, &CodePanel::describe);
}

hash::PlaneOptions CodePanel::options() const {
  return {.kind = static_cast<hash::PlaneKind>(planes_->currentIndex()),
          .seed = static_cast<std::uint64_t>(seed_->value()),
          .metric = code_.metric,
          .size = code_.size};
}

void CodePanel::describe() {
  if (!document_.state().collection) return;
  const Collection& collection = *document_.state().collection;
  const Hashing& hashing = *document_.state().hashing;
  const hash::VectorSet& base = collection.base;
  name_file(*title_, base.path(), minimumWidth() - 30);
  contents_->setText(tr("%1 of %2, %3")
                         .arg(to_qt(counted(base.size(), "vector")),
                              to_qt(counted(base.dimensions(), "dimension")), to_qt(name_of(base.type()))));

  const hash::Planes& planes = hashing.index.planes;
  const QSignalBlocker quiet(seed_);
  planes_->setCurrentIndex(static_cast<int>(planes.kind));
  seed_->setEnabled(planes.kind != hash::PlaneKind::own);
  if (std::in_range<int>(planes.seed)) seed_->setValue(static_cast<int>(planes.seed));

  code_.metric = hashing.index.metric;
  code_.size = static_cast<hash::CodeSize>(hashing.index.words() / 2);
  for (const Parameter& parameter : parameters_of(code_)) {
    show_parameter(*this, parameter);
    findChild<QComboBox*>(to_qt(parameter.flag))->setEnabled(planes.kind != hash::PlaneKind::own);
  }

  const std::size_t lopsided = hashing.balance.lopsided();
  QString summary =
      lopsided == 0
          ? tr("Every bit tells vectors apart: none is the same in over 90% of the codes.")
          : tr("Lopsided bits: %1. Each is the same in over 90% of the codes, and tells few vectors apart.")
                .arg(lopsided);
  if (!hashing.source.empty())
    summary.prepend(tr("From %1. ").arg(to_qt(printable(hashing.source.filename().string()))));
  if (hashing.index.words() > 1)
    summary += tr(" This, the balance and the colours are of the first 64 bits.");
  summary_->setText(summary);

  QStringList notes;
  for (const Notes* const group : {&collection.notes, &hashing.notes, &hashing.balance.notes}) {
    for (const std::string& note : *group) notes << to_qt(note);
  }
  if (!std::in_range<int>(planes.seed))
    notes << tr("The seed of these planes is %1, too large for the form.").arg(planes.seed);
  if (const std::size_t drawn = collection.scatter.rows.size(); drawn < base.size())
    notes << tr("An even sample of %1 is drawn. All are hashed and searched.").arg(to_qt(grouped(drawn)));
  notes_->setText(notes.join("\n\n"));
  notes_->setVisible(!notes.empty());
}

}  // namespace urchin::ui
