#include "ui/cloud/files/saved_view.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QLayout>
#include <QMainWindow>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// By Colouring::Kind. A similarity is not kept, and gives way to the first.
QStringList colouring_words() {
  return {"side",
          "direction",
          "component",
          "patch",
          "confidence",
          "curvature",
          "change_from_previous",
          "change_from_file",
          "file_colours",
          "height",
          "field",
          "distance",
          "signed_distance"};
}

QJsonArray json_of_vector(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

std::array<double, 3> triple_in(const QJsonValue& json) {
  return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble()};
}

}  // namespace

QList<QAction*> SavedView::switches() const {
  const CloudActions& all = actions_;
  return {all.points,       all.normals,  all.links, all.tree,   all.doubtful_links, all.nearest_links,
          all.orthographic, all.eye_dome, all.axes,  all.legend, all.wireframe};
}

QJsonObject SavedView::capture() const {
  const Visibility& visibility = document_.session.visibility();
  QJsonArray hidden;
  for (const auto& item : document_.session.project().items) {
    if (visibility.hidden.contains(item->id)) hidden.append(qint64{item->id});
  }
  QJsonObject layers;
  for (const QAction* const action : switches()) layers[action->objectName()] = action->isChecked();

  const CameraPose pose = view_.world_pose();
  const CloudStyle& style = document_.looks.style();
  const DisplayPanel::Sliders sliders = panel_.sliders();
  return {{"current", qint64{visibility.current}},
          {"hidden", hidden},
          {"camera", QJsonObject{{"pivot", QJsonArray{pose.pivot[0], pose.pivot[1], pose.pivot[2]}},
                                 {"distance", pose.distance},
                                 {"forward", QJsonArray{pose.forward[0], pose.forward[1], pose.forward[2]}},
                                 {"up", QJsonArray{pose.up[0], pose.up[1], pose.up[2]}}}},
          {"colouring",
           colouring_words().value(static_cast<int>(style.colouring.kind), colouring_words().front())},
          {"field", to_qt(style.colouring.field)},
          {"range", style.range ? QJsonArray{style.range->low, style.range->high} : QJsonValue()},
          {"switches", layers},
          {"point_size", sliders.point_size},
          {"clip", QJsonObject{{"axis", sliders.clip_axis},
                               {"normal", json_of_vector(sliders.clip_normal)},
                               {"position", sliders.clip_position},
                               {"thickness", sliders.clip_thickness}}}};
}

void SavedView::restore(const QJsonObject& saved) const {
  frame_new_cloud(true);
  for (QAction* const action : switches())
    action->setChecked(saved["switches"][action->objectName()].toBool(action->isChecked()));

  if (const qsizetype kind = colouring_words().indexOf(saved["colouring"].toString()); kind >= 0) {
    document_.looks.restyle([&](CloudStyle& style) {
      style.colouring = {static_cast<Colouring::Kind>(kind), saved["field"].toString().toStdString()};
    });
  }
  const QJsonValue range = saved["range"];
  document_.looks.restyle([&range](CloudStyle& style) {
    style.range.reset();
    if (range.isArray())
      style.range = {static_cast<float>(range[0].toDouble()), static_cast<float>(range[1].toDouble())};
  });

  const QJsonValue camera = saved["camera"];
  view_.set_world_pose({triple_in(camera["pivot"]), camera["distance"].toDouble(),
                        triple_in(camera["forward"]), triple_in(camera["up"])});
  const QJsonValue clip = saved["clip"];
  const DisplayPanel::Sliders now = panel_.sliders();
  panel_.set_sliders({saved["point_size"].toInt(now.point_size), clip["axis"].toInt(),
                      unit_vector(triple_in(clip["normal"])), clip["position"].toInt(now.clip_position),
                      clip["thickness"].toInt(now.clip_thickness)});
}

void SavedView::frame_new_cloud(bool is_first) const {
  view_.setFocus();
  if (!is_first) {
    view_.fit();
    return;
  }
  actions_.clip->setChecked(false);
  view_.show_from_best_corner();
}

Visibility SavedView::visibility_in(const QJsonObject& saved) {
  Visibility visibility{static_cast<project::ItemId>(saved["current"].toInteger())};
  for (const auto id : saved["hidden"].toArray())
    visibility.hidden.insert(static_cast<project::ItemId>(id.toInteger()));
  return visibility;
}

QJsonObject SavedView::parse(const std::string& json) {
  return QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
}

std::string SavedView::text_of(const QJsonObject& view) { return QJsonDocument(view).toJson().toStdString(); }

}  // namespace urchin::ui
