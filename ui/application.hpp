#pragma once

#include <QApplication>

namespace urchin::ui {

/// A QApplication with Urchin's OpenGL format and looks.
class Application : public QApplication {
 public:
  Application(int& argc, char** argv);
};

}  // namespace urchin::ui
