#include "ui/cloud/files/column_chooser.hpp"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>
#include <QVBoxLayout>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int column_width = 128;
constexpr int shown_rows = 10;

QString left_out() { return ColumnChooser::tr("(leave out)"); }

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
                  .section("; if the column", 0, 0);
    QLabel* const label = plain_label(problem.left(1).toUpper() + problem.mid(1) + '.', "problem");
    label->setWordWrap(true);
    column->addWidget(label);
  }
  column->addWidget(
      table_for(preview, options.columns.size() == preview.guess.size() ? options.columns : preview.guess),
      1);

  QLabel* const hint = plain_label({}, "fault");
  auto* cancel = new QPushButton(tr("Cancel"));
  auto* accept = new QPushButton(tr("Open"));
  accept->setObjectName("accept");
  accept->setDefault(true);
  cancel->setAutoDefault(false);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(hint, 1);
  buttons->addWidget(cancel);
  buttons->addWidget(accept);
  column->addLayout(buttons);
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(accept, &QPushButton::clicked, this, &QDialog::accept);

  const auto check = [this, hint, accept] {
    hint->setText(fault());
    accept->setEnabled(hint->text().isEmpty());
  };
  for (const QComboBox* const choice : choices_) connect(choice, &QComboBox::currentTextChanged, this, check);
  check();
  accept->setFocus();
  resize(std::clamp(static_cast<int>(choices_.size()) * column_width + 44, 620, 1080), 500);
}

QWidget* ColumnChooser::table_for(const cloud::TextPreview& preview, const std::vector<std::string>& names) {
  const int rows = std::min(static_cast<int>(preview.rows.size()), shown_rows);
  auto* table = new QTableWidget(rows + 1, static_cast<int>(names.size()));
  table->setObjectName("preview");
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setSelectionMode(QAbstractItemView::NoSelection);
  table->setFocusPolicy(Qt::NoFocus);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  table->horizontalHeader()->setMinimumSectionSize(column_width);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table->setRowHeight(0, fontMetrics().height() + 26);

  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto place = static_cast<int>(index);
    const QString title = to_qt(preview.titles[index]);
    table->setHorizontalHeaderItem(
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
    table->setCellWidget(0, place, choice);
    choices_.push_back(choice);
    for (int row = 0; row < rows; ++row) {
      auto* cell = new QTableWidgetItem(to_qt(preview.rows[static_cast<std::size_t>(row)][index]));
      cell->setTextAlignment(Qt::AlignCenter);
      table->setItem(row + 1, place, cell);
    }
  }
  return table;
}

cloud::ReadOptions ColumnChooser::options() const {
  cloud::ReadOptions chosen;
  for (const QComboBox* const choice : choices_) {
    const QString name = choice->currentText().trimmed();
    chosen.columns.push_back(name.isEmpty() || name == left_out() ? "_" : name.toStdString());
  }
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
