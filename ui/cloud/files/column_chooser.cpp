#include "ui/cloud/files/column_chooser.hpp"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QSpinBox>
#include <QVBoxLayout>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int column_width = 128;
constexpr int shown_rows = 10;

QString left_out() { return ColumnChooser::tr("(leave out)"); }

/// The same values, in rows of another length.
cloud::TextPreview cut_into_rows(const cloud::TextPreview& preview, std::size_t width) {
  cloud::TextPreview cut{.titles = std::vector<std::string>(width), .rows = {}, .guess = {"x", "y", "z"}};
  while (cut.guess.size() < width) cut.guess.push_back("column" + std::to_string(cut.guess.size() + 1));
  std::vector<std::string> row;
  for (const std::vector<std::string>& values : preview.rows) {
    for (const std::string& value : values) {
      row.push_back(value);
      if (row.size() == width) cut.rows.push_back(std::exchange(row, {}));
    }
  }
  return cut;
}

}  // namespace

ColumnChooser::ColumnChooser(QWidget* parent, const std::filesystem::path& path,
                             const cloud::TextPreview& preview, const cloud::ReadOptions& options,
                             QString problem)
    : QDialog(parent) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Columns of %1").arg(to_qt(path.filename().string())));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(20, 18, 20, 18);
  column->setSpacing(12);
  column->addWidget(plain_label(tr("What does each column hold?"), "title"));
  column->addWidget(plain_label(
      tr("Pick from each list, or type a name. End it in :text if the column holds words."), "muted"));
  if (!problem.isEmpty()) {
    // The title names the file, and the advice about the command line is what this dialog replaces.
    problem = problem.mid(to_qt(path.string()).size() + 2)
                  .section("; say what", 0, 0)
                  .section("; if the column", 0, 0)
                  .section("; name ", 0, 0)
                  .section(", as with --", 0, 0);
    QLabel* const label = plain_label(problem.left(1).toUpper() + problem.mid(1) + '.', "problem");
    label->setWordWrap(true);
    column->addWidget(label);
  }
  table_->setObjectName("preview");
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setFocusPolicy(Qt::NoFocus);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  table_->horizontalHeader()->setMinimumSectionSize(column_width);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  column->addWidget(table_, 1);
  const bool is_recut = preview.has_free_width && options.columns.size() >= 3;
  const cloud::TextPreview shown = is_recut ? cut_into_rows(preview, options.columns.size()) : preview;
  column->addLayout(settings_for(preview, options, cloud::is_delimited_text(path)));

  hint_ = plain_label({}, "fault");
  auto* cancel = new QPushButton(tr("Cancel"));
  accept_->setObjectName("accept");
  accept_->setDefault(true);
  cancel->setAutoDefault(false);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(hint_, 1);
  buttons->addWidget(cancel);
  buttons->addWidget(accept_);
  column->addLayout(buttons);
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(accept_, &QPushButton::clicked, this, &QDialog::accept);

  show_table(shown, options.columns.size() == shown.guess.size() ? options.columns : shown.guess);
  accept_->setFocus();
  resize(std::clamp(static_cast<int>(choices_.size()) * column_width + 44, 720, 1080), 540);
}

QLayout* ColumnChooser::settings_for(const cloud::TextPreview& preview, const cloud::ReadOptions& options,
                                     bool is_text) {
  auto* row = new QHBoxLayout;
  const auto add = [row](const QString& label, const char* name, QWidget* field) {
    field->setObjectName(name);
    row->addWidget(plain_label(label, "muted"));
    row->addWidget(field);
    row->addSpacing(12);
  };
  if (preview.has_free_width) {
    auto* width = new QSpinBox;
    width->setRange(3, 32);
    width->setValue(
        static_cast<int>(options.columns.size() >= 3 ? options.columns.size() : preview.guess.size()));
    add(tr("Floats in a point"), "width", width);
    connect(width, &QSpinBox::valueChanged, this, [this, preview](int floats) {
      const cloud::TextPreview cut = cut_into_rows(preview, static_cast<std::size_t>(floats));
      show_table(cut, cut.guess);
    });
  }
  for (const auto& [label, units] : {std::pair{tr("As the file says"), ""},
                                     {tr("Metres"), "m"},
                                     {tr("Millimetres"), "mm"},
                                     {tr("Feet"), "ft"},
                                     {tr("US survey feet"), "ftUS"},
                                     {tr("Degrees, and z in metres"), "degree,degree,m"}})
    units_->addItem(label, units);
  if (units_->findData(to_qt(options.units)) < 0) units_->addItem(to_qt(options.units), to_qt(options.units));
  units_->setCurrentIndex(units_->findData(to_qt(options.units)));
  add(tr("Units"), "units", units_);
  for (const auto& [label, mark] :
       {std::pair{tr("As found"), '\0'}, {QString("1,234.5"), '.'}, {QString("1.234,5"), ','}})
    decimal_mark_->addItem(label, int{mark});
  decimal_mark_->setCurrentIndex(decimal_mark_->findData(int{options.decimal_mark}));
  decimal_mark_->setVisible(is_text);
  if (is_text) add(tr("Numbers"), "decimal", decimal_mark_);
  row->addStretch();
  return row;
}

void ColumnChooser::show_fault() {
  hint_->setText(fault());
  accept_->setEnabled(hint_->text().isEmpty());
}

void ColumnChooser::show_table(const cloud::TextPreview& preview, const std::vector<std::string>& names) {
  const int rows = std::min(static_cast<int>(preview.rows.size()), shown_rows);
  for (QComboBox* const choice : std::exchange(choices_, {})) choice->setObjectName({});
  table_->clear();
  table_->setRowCount(rows + 1);
  table_->setColumnCount(static_cast<int>(names.size()));
  table_->setRowHeight(0, fontMetrics().height() + 26);

  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto place = static_cast<int>(index);
    const QString title = to_qt(preview.titles[index]);
    table_->setHorizontalHeaderItem(
        place, new QTableWidgetItem(title.isEmpty() ? tr("Column %1").arg(place + 1) : title));
    QStringList offered{to_qt(preview.guess[index]),
                        "x",
                        "y",
                        "z",
                        "nx",
                        "ny",
                        "nz",
                        "red",
                        "green",
                        "blue",
                        "intensity",
                        left_out()};
    offered.removeDuplicates();
    auto* choice = new QComboBox;
    choice->setObjectName(QString("column%1").arg(place + 1));
    choice->setEditable(true);
    choice->addItems(offered);
    choice->setCurrentText(names[index] == "_" ? left_out() : to_qt(names[index]));
    table_->setCellWidget(0, place, choice);
    choices_.push_back(choice);
    connect(choice, &QComboBox::currentTextChanged, this, &ColumnChooser::show_fault);
    for (int row = 0; row < rows; ++row) {
      auto* cell = new QTableWidgetItem(to_qt(preview.rows[static_cast<std::size_t>(row)][index]));
      cell->setTextAlignment(Qt::AlignCenter);
      table_->setItem(row + 1, place, cell);
    }
  }
  show_fault();
}

cloud::ReadOptions ColumnChooser::options() const {
  cloud::ReadOptions chosen;
  for (const QComboBox* const choice : choices_) {
    const QString name = choice->currentText().trimmed();
    chosen.columns.push_back(name.isEmpty() || name == left_out() ? "_" : name.toStdString());
  }
  chosen.units = units_->currentData().toString().toStdString();
  chosen.decimal_mark = static_cast<char>(decimal_mark_->currentData().toInt());
  return chosen;
}

QString ColumnChooser::fault() const {
  const std::vector<std::string> names = options().columns;
  for (const std::string_view axis : cloud::position_names) {
    if (std::ranges::find(names, axis) == names.end()) return tr("Choose a column for %1.").arg(to_qt(axis));
  }
  for (const std::string& name : names) {
    if (name != "_" && std::ranges::count(names, name) > 1)
      return tr("Two columns are called %1.").arg(to_qt(name));
  }
  return {};
}

}  // namespace urchin::ui
