#pragma once

#include <QImage>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

struct ReportOptions {
  QString title{};
  int width = 3000;  ///< In pixels.
  bool on_white = true;
  bool has_legend = true;
  bool has_scale = true;
};

/// In pixels, for a view of that size.
[[nodiscard]] int widest_report(QSize view);

/// The view, drawn anew at the width that is asked for. The title, the legend and the scale lie outside it,
/// so that they cover nothing.
[[nodiscard]] QImage report_picture(CloudView& view, const Legend& legend, const ReportOptions& options);

}  // namespace urchin::ui
