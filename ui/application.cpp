#include "ui/application.hpp"

#include <QIcon>
#include <QPalette>
#include <QSurfaceFormat>

#include <QVTKOpenGLNativeWidget.h>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// What must be settled before QApplication's constructor runs; returns `argc` on to it.
int& with_opengl_prepared(int& argc) {
  QSurfaceFormat format = QVTKOpenGLNativeWidget::defaultFormat();
  format.setVersion(3, 3);
  QSurfaceFormat::setDefaultFormat(format);
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  return argc;
}

/// The style sheet takes its colours from here.
QPalette dark_palette() {
  QPalette palette(QColor(0x2B313C), QColor(0x1B1F27));
  palette.setColor(QPalette::Base, QColor(0x14171D));
  palette.setColor(QPalette::AlternateBase, QColor(0x222731));
  palette.setColor(QPalette::Mid, QColor(0x343B48));
  palette.setColor(QPalette::PlaceholderText, QColor(0x97A1B2));
  palette.setColor(QPalette::Highlight, QColor(0x62B5F0));
  palette.setColor(QPalette::Accent, QColor(0x62B5F0));
  palette.setColor(QPalette::HighlightedText, QColor(0x0C1420));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, QColor(0xE4E8EF));
    palette.setColor(QPalette::Disabled, role, QColor(0x68717F));
  }
  return palette;
}

}  // namespace

Application::Application(int& argc, char** argv) : QApplication(with_opengl_prepared(argc), argv) {
  setApplicationName("urchin");
  setApplicationVersion(URCHIN_VERSION);
  setWindowIcon(QIcon(":/icons/urchin.svg"));
  setStyle("Fusion");
  setPalette(dark_palette());
  setStyleSheet(resource_text(":/style.qss"));
}

}  // namespace urchin::ui
