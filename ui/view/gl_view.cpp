#include "ui/view/gl_view.hpp"

#include <QOpenGLFramebufferObject>
#include <QPainter>

#include "ui/device_status.hpp"
#include "ui/view/graphics.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

GlView::GlView(bool interop_allowed)
    : surface_(new GlSurface),
      route_{.interop_allowed = interop_allowed},
      frame_(createWindowContainer(surface_, this)) {
  frame_->setAttribute(Qt::WA_TransparentForMouseEvents);
  frame_->setFocusPolicy(Qt::NoFocus);
  frame_->setAcceptDrops(false);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(320, 240);
}

void GlView::resizeEvent(QResizeEvent* /*event*/) { frame_->resize(size()); }

bool GlView::prepare_to_release() {
  surface_->disconnect(this);
  try {
    surface_->make_current();
  } catch (const std::exception&) {
    return false;
  }
  return true;
}

QImage GlView::image(bool with_overlays) {
  surface_->make_current();
  const QOpenGLFramebufferObject target((QSizeF(size()) * devicePixelRatio()).toSize().expandedTo({1, 1}));
  compose(target.handle(), with_overlays);
  QImage picture = target.toImage().convertToFormat(QImage::Format_RGB32);
  picture.setDevicePixelRatio(devicePixelRatio());
  return picture;
}

std::pair<QString, QString> GlView::describe_route(const gpu::Device& device, const QString& subject) const {
  const bool is_direct = route_.uploaded_bytes == 0;
  const auto [name, detail] =
      device_status(device.info(), is_direct ? tr("%1 is drawn without leaving the card.").arg(subject)
                                             : tr("%1 reaches the screen through the host, because %2.")
                                                   .arg(subject, to_qt(route_.why_uploaded)));
  return {is_direct ? tr("%1  ·  CUDA-GL interop").arg(name)
                    : tr("%1  ·  uploaded to %2").arg(name, graphics().renderer),
          detail};
}

QImage grab_with_views(QWidget& window) {
  QImage picture = window.grab().toImage();
  QPainter painter(&picture);
  for (GlView* const view : window.findChildren<GlView*>()) {
    if (view->isVisible()) painter.drawImage(view->mapTo(&window, QPoint()), view->image());
  }
  painter.end();
  return picture;
}

}  // namespace urchin::ui
