#include "ui/widgets.hpp"

#include <QFile>
#include <QHeaderView>
#include <QPainter>
#include <QToolButton>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ui/theme.hpp"

namespace urchin::ui {

QIcon swatch(const QColor& colour) {
  QPixmap pixmap(48, 48);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour.darker(150), 3));
  painter.setBrush(colour);
  painter.drawEllipse(pixmap.rect().adjusted(9, 9, -9, -9));
  return pixmap;
}

QLabel* plain_label(const QString& text, const char* name) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setObjectName(name);
  return label;
}

QString plain_tooltip(const QString& text) {
  return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>";
}

QLabel* paragraph(const QString& text, const char* name) {
  QLabel* const label = plain_label(text, name);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label->setWordWrap(true);
  return label;
}

void name_file(QLabel& title, const std::filesystem::path& path, int width) {
  title.ensurePolished();
  title.setText(
      title.fontMetrics().elidedText(to_qt(printable(path.filename().string())), Qt::ElideMiddle, width));
  title.setToolTip(plain_tooltip(to_qt(path.string())));
}

QString plain_name(const QAction& action) { return action.text().remove('&').remove(u'…'); }

QAction* command(QMenu& menu, const char* id, const char* name, const char* keys, const char* tip,
                 const char* icon) {
  QAction* const action = menu.addAction(QMenu::tr(name));
  action->setObjectName(id);
  action->setShortcut(QKeySequence(keys));
  if (icon != nullptr) action->setIcon(line_icon(icon));
  const QString key = action->shortcut().toString(QKeySequence::NativeText).toHtmlEscaped();
  action->setToolTip(QString("<b>%1</b>&nbsp;&nbsp;%2<br>%3").arg(plain_name(*action), key, QMenu::tr(tip)));
  menu.setToolTipsVisible(true);
  return action;
}

void enable(bool on, std::initializer_list<QAction*> actions) {
  for (QAction* const action : actions) action->setEnabled(on);
}

void add_buttons(QToolBar& bar, std::initializer_list<std::pair<QAction*, const char*>> buttons) {
  if (!bar.actions().empty()) bar.addSeparator();
  for (const auto& [action, word] : buttons) {
    action->setIconText(QMenu::tr(word));
    bar.addAction(action);
    qobject_cast<QToolButton*>(bar.widgetForAction(action))->setPopupMode(QToolButton::InstantPopup);
  }
}

QPushButton* button_for(QAction& action, const QString& text, const char* name) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setToolTip(action.toolTip());
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
  QObject::connect(&action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

QCheckBox* switch_for(QAction& action, const QString& text, const QColor& colour) {
  auto* box = new QCheckBox(text);
  box->setObjectName(action.objectName());
  box->setIcon(swatch(colour));
  box->setToolTip(action.toolTip());
  box->setChecked(action.isChecked());
  QObject::connect(box, &QCheckBox::toggled, &action, &QAction::setChecked);
  QObject::connect(&action, &QAction::toggled, box, &QCheckBox::setChecked);
  QObject::connect(&action, &QAction::enabledChanged, box, &QWidget::setEnabled);
  return box;
}

QTreeWidget* figure_table(const QStringList& titles, const char* name) {
  auto* table = new QTreeWidget;
  table->setObjectName(name);
  table->setProperty("figures", true);
  table->setHeaderLabels(titles);
  table->setRootIsDecorated(false);
  table->setUniformRowHeights(true);
  table->setAllColumnsShowFocus(true);
  table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  table->header()->setSectionResizeMode(QHeaderView::Stretch);
  table->header()->setStretchLastSection(false);
  table->header()->setSectionsMovable(false);
  return table;
}

QTreeWidgetItem* add_figure_row(QTreeWidget& table, const QStringList& cells) {
  auto* row = new QTreeWidgetItem(&table, cells);
  for (int column = 0; column < cells.size(); ++column)
    row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  return row;
}

QLabel* add_figure(QVBoxLayout& column, const QString& title, const char* name) {
  QLabel* const value = plain_label({}, name);
  auto* row = new QHBoxLayout;
  row->addWidget(plain_label(title, "muted"), 1);
  row->addWidget(value);
  column.addLayout(row);
  return value;
}

void follow_switch(const QAction& action, QObject& owner, const std::function<void(bool)>& apply) {
  apply(action.isChecked());
  QObject::connect(&action, &QAction::toggled, &owner, apply);
}

QDockWidget* dock_for(QWidget* panel, const QString& title, const char* name) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(name);
  dock->setWidget(panel);
  auto* close = new QToolButton;
  close->setIcon(line_icon("close"));
  close->setIconSize({14, 14});
  close->setToolTip(QDockWidget::tr("Hide this panel. View > Panels brings it back"));
  close->setFocusPolicy(Qt::NoFocus);
  QObject::connect(close, &QToolButton::clicked, dock, &QWidget::close);
  auto* bar = new QWidget;
  bar->setObjectName("dockTitle");
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(14, 8, 8, 0);
  row->addWidget(plain_label(title.toUpper(), "heading"), 1);
  row->addWidget(close);
  dock->setTitleBarWidget(bar);
  return dock;
}

QVBoxLayout* panel_column(QScrollArea& area) {
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(14, 4, 14, 10);
  column->setSpacing(6);
  area.setWidget(content);
  area.setWidgetResizable(true);
  area.setFrameShape(QFrame::NoFrame);
  area.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area.setMinimumWidth(20 * area.fontMetrics().height());
  return column;
}

QString resource_text(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) throw Error("this build lacks the resource " + path.toStdString());
  return QString::fromUtf8(file.readAll());
}

}  // namespace urchin::ui
