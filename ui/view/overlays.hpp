#pragma once

#include <QImage>
#include <QPainter>
#include <functional>
#include <map>

#include "ui/view/layer.hpp"

namespace urchin::ui {

/// A flat picture over a view, such as a legend. Lengths are in the window's pixels.
struct Overlay {
  QSize size{};  ///< Empty for none.
  Qt::Alignment corner = Qt::AlignLeft | Qt::AlignTop;
  QPoint inset{};
  std::function<void(QPainter&)> paint{};
};

/// One that `paint`s in the view's own coordinates, within `margin` of `places` and within the `view`.
[[nodiscard]] Overlay overlay_around(const QPolygonF& places, int margin, const QRect& view,
                                     std::function<void(QPainter&)> paint);

/// Draws overlays, which it paints again only when they change.
class Overlays : public Layer {
 public:
  Overlays() : Layer("overlay") {}

  void set(const QString& name, Overlay overlay);
  [[nodiscard]] Overlay named(const QString& name) const;
  /// For a new palette.
  void repaint();

  void draw(const Canvas& canvas);
  void release() override;

 private:
  struct Entry {
    Overlay overlay;
    GLuint texture = 0;
    float painted_ratio = 0;  ///< Zero while the texture is out of date.
  };

  static void upload(Entry& entry, const Canvas& canvas, QSize pixels);

  std::map<QString, Entry> entries_;
};

}  // namespace urchin::ui
