#include "ui/widgets.hpp"

#include <QFile>

#include "core/error.hpp"

namespace urchin::ui {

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

QString resource_text(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) throw Error("this build lacks the resource " + path.toStdString());
  return QString::fromUtf8(file.readAll());
}

}  // namespace urchin::ui
