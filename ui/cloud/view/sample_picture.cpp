#include "ui/cloud/view/sample_picture.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <vector>

#include "ui/cloud/colours/cloud_style.hpp"
#include "ui/view/camera.hpp"

namespace urchin::ui {

QImage sample_picture(const cloud::Sample& sample, QSize size) {
  const Vec3 towards = normalised(home_direction);
  const Vec3 right = normalised(cross({0, 0, 1}, towards));
  const Vec3 down = cross(right, towards);
  const auto in_view = [&](Vec3 vector) {
    return Vec3{dot(vector, right), dot(vector, down), dot(vector, towards)};
  };

  struct Dot {
    Vec3 position;
    Vec3 normal;
  };
  const cloud::SampledSurface surface = sample.generate(sample.points / 2);
  std::vector<Dot> dots;
  Box box;
  for (std::size_t index = 0; index < surface.positions.size(); ++index) {
    dots.push_back({in_view(surface.positions[index]), in_view(surface.normals[index])});
    box = box | Box::around(dots.back().position);
  }
  std::ranges::sort(dots, {}, [](const Dot& item) { return item.position.z; });

  // Painted at twice the size, because dots this small show every pixel.
  QImage image(size * 2, QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  const Vec3 extent = box.high - box.low;
  const float scale = 0.94F * std::min(static_cast<float>(image.width()) / extent.x,
                                       static_cast<float>(image.height()) / extent.y);
  const double side = image.height() / 70.0;
  QPainter painter(&image);
  painter.translate(image.rect().center());
  for (const Dot& item : dots) {
    const bool front = item.normal.z > 0;
    const float light =
        0.25F +
        0.75F * std::max(dot(item.normal * (front ? 1.0F : -1.0F), normalised({-0.4F, -0.6F, 0.7F})), 0.0F);
    const QColor base = front || item.normal.z > -0.3F ? cloud_colours::front : cloud_colours::back;
    const Vec3 place = (item.position - box.centre()) * scale;
    painter.fillRect(QRectF(place.x - side / 2, place.y - side / 2, side, side),
                     QColor::fromRgbF(base.redF() * light, base.greenF() * light, base.blueF() * light));
  }
  painter.end();
  return image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

}  // namespace urchin::ui
