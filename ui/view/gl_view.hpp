#pragma once

#include <QImage>
#include <QWidget>

#include "ui/view/gl_buffer.hpp"
#include "ui/view/gl_surface.hpp"

namespace urchin::ui {

/// A widget that OpenGL draws from device arrays. No widget can lie over it; overlays can.
class GlView : public QWidget {
  Q_OBJECT

 public:
  /// What is on the screen.
  [[nodiscard]] QImage image(bool with_overlays = true);

  [[nodiscard]] const TransferRoute& route() const { return route_; }
  /// For the status bar: the device, and how `subject` gets from there to the screen; and that at length.
  [[nodiscard]] std::pair<QString, QString> describe_route(const gpu::Device& device,
                                                           const QString& subject) const;

 Q_SIGNALS:
  /// A change has been drawn in full.
  void completed();
  void failed(const QString& message);

 protected:
  explicit GlView(bool interop_allowed);

  void resizeEvent(QResizeEvent* event) override;
  /// Draws what is to be seen into `framebuffer`. The context is current.
  virtual void compose(GLuint framebuffer, bool with_overlays) = 0;
  /// For a destructor. False if the context has gone, and with it all that it held.
  [[nodiscard]] bool prepare_to_release();

  GlSurface* surface_;
  TransferRoute route_;

 private:
  QWidget* frame_;
};

/// A picture of `window`, with the views in it, which QWidget::grab leaves out.
[[nodiscard]] QImage grab_with_views(QWidget& window);

}  // namespace urchin::ui
