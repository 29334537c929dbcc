#pragma once

#include <QRectF>
#include <memory>

#include "gpu/print/reader.hpp"
#include "ui/view/layer.hpp"

namespace urchin::ui {

/// A line's fits as coloured cells, read straight from their buffer.
class HeatLayer : public Layer {
 public:
  HeatLayer() : Layer("heat") {}

  /// `cell` is the first one, and `area` what may be drawn on, both in the window's pixels.
  void draw(const Canvas& canvas, TransferRoute& route, const std::shared_ptr<const print::ReadLine>& line,
            const QRectF& cell, const QRectF& area, float high);
  void release() override;

 private:
  GlBuffer fits_;
  GLuint texture_ = 0;
};

}  // namespace urchin::ui
