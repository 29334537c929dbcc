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
          "signed_distance",
          "side",
          "classes"};
}

QJsonArray json_of_vector(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

QJsonArray json_of_triple(const std::array<double, 3>& triple) { return {triple[0], triple[1], triple[2]}; }

std::array<double, 3> triple_in(const QJsonValue& json) {
  return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble()};
}

}  // namespace

QList<QAction*> SavedView::switches() const {
  const CloudActions& all = actions_;
  return {all.points,        all.normals,      all.links,    all.tree, all.doubtful_links,
          all.nearest_links, all.orthographic, all.eye_dome, all.axes, all.legend,
          all.wireframe,     all.hide_backs,   all.scale_bar};
}

QJsonObject SavedView::capture() const {
  const Visibility& visibility = document_.session.visibility();
  QJsonArray hidden;
  for (const auto& item : document_.session.project().items) {
    if (visibility.hidden.contains(item->id)) hidden.append(qint64{item->id});
  }
  QJsonObject layers;
  for (const QAction* const action : switches()) layers[action->objectName()] = action->isChecked();

  QJsonArray hidden_classes;
  for (const int number : document_.concealer.hidden_classes()) hidden_classes.append(number);

  const Colouring colouring = document_.looks.wanted_colouring();
  const CameraPose pose = view_.world_pose();
  const CloudStyle& style = document_.looks.style();
  const DisplayPanel::Sliders sliders = panel_.sliders();
  return {{"current", qint64{visibility.current}},
          {"hidden", hidden},
          {"camera", QJsonObject{{"pivot", json_of_triple(pose.pivot)},
                                 {"distance", pose.distance},
                                 {"forward", json_of_triple(pose.forward)},
                                 {"up", json_of_triple(pose.up)}}},
          {"colouring", colouring_words().value(static_cast<int>(colouring.kind), colouring_words().front())},
          {"field", to_qt(colouring.field)},
          {"hidden_classes", hidden_classes},
          {"walking", view_.is_walking()},
          {"range", style.range ? QJsonArray{style.range->low, style.range->high} : QJsonValue()},
          {"switches", layers},
          {"point_size", sliders.point_size},
          {"clip", QJsonObject{{"axis", sliders.clip_axis},
                               {"normal", json_of_vector(sliders.clip_normal)},
                               {"through",
                                sliders.clip_through ? json_of_triple(*sliders.clip_through) : QJsonValue()},
                               {"position", sliders.clip_position},
                               {"thickness", sliders.clip_thickness}}}};
}

void SavedView::restore(const QJsonObject& saved) const {
  frame_new_cloud(true);
  for (QAction* const action : switches())
    action->setChecked(saved["switches"][action->objectName()].toBool(action->isChecked()));

  if (const qsizetype kind = colouring_words().indexOf(saved["colouring"].toString()); kind >= 0) {
    document_.looks.colour_by({static_cast<Colouring::Kind>(kind), saved["field"].toString().toStdString()});
  }
  std::set<int> hidden_classes;
  for (const auto number : saved["hidden_classes"].toArray()) hidden_classes.insert(number.toInt());
  document_.concealer.hide_classes(hidden_classes);
  actions_.walk->setChecked(saved["walking"].toBool());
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
                      clip["thickness"].toInt(now.clip_thickness),
                      clip["through"].isArray() ? std::optional(triple_in(clip["through"])) : std::nullopt});
}

void SavedView::frame_new_cloud(bool is_first) const {
  view_.setFocus();
  actions_.walk->setChecked(false);
  document_.looks.prefer_own_colours();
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
