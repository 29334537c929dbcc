#include <algorithm>
#include <cmath>
#include <format>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/faces.hpp"
#include "gpu/align/alignment.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/scan_frame.hpp"
#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

using align::Doubt;
using PointPair = std::array<Position, 2>;

PointPair parse_pair(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos)
    throw Error(excerpt(text) +
                " is not a place on the moving cloud and its place on the fixed one, as in 1,0,2:4,7,2");
  return {parse_triple(text.substr(0, colon), "1,0,2"), parse_triple(text.substr(colon + 1), "4,7,2")};
}

std::string note_on(Doubt doubt, align::Start start) {
  const std::string remedy = start == align::Start::given ? " Check it before you rely on it."
                                                          : " Check it, or give three pairs of points.";
  switch (doubt) {
    case Doubt::no_overlap:
      return "It overlaps none of the others, and stays where it was.";
    case Doubt::poor_fit:
      return "The alignment is not reliable: the surfaces barely meet, or they cross. The clouds may not "
             "overlap, or may "
             "differ in their units or scale." +
             remedy;
    case Doubt::free_motion:
      return "The alignment is not reliable: the overlap leaves a motion free, as a plane, a corridor or a "
             "cylinder does." +
             remedy;
    default:
      return "The alignment is not reliable: another pose fits nearly as well." + remedy;
  }
}

Notes notes_on(const align::Alignment& found, const Item& partner, align::Start start) {
  // A mesh is mostly a design, on which all of a part's scan should lie.
  constexpr double least_share_on_mesh = 0.8;
  if (found.doubt != Doubt::none) return {note_on(found.doubt, start)};
  if (corners_of(partner.header) == nullptr || found.overlap >= least_share_on_mesh) return {};
  return {std::format(
      "Only {:.0f}% of it lies on the mesh. If all of it should, it may be another part, a mirror image, or "
      "at another scale.",
      100 * found.overlap)};
}

std::string cause_of_no_overlap(std::span<const PreparedScan> scans, const std::vector<const Item*>& items,
                                align::Start start) {
  const double ratio = scans[1].width / scans[0].width;
  if (std::abs(std::log2(ratio)) >= 4) {
    return std::format(
        "the clouds do not overlap: {} is about {:.0f} times as wide as {}. If their units differ, give them "
        "with "
        "--units and --reference-units, or pass --scale",
        printable(items[ratio > 1 ? 1 : 0]->name), std::max(ratio, 1 / ratio),
        printable(items[ratio > 1 ? 0 : 1]->name));
  }
  return start == align::Start::given ? "the clouds do not overlap where they lie; start from anywhere"
                                      : "the clouds do not overlap in any pose that was found";
}

/// The item comes to lie in the fixed cloud's units and coordinate system.
void move_onto(const Item& fixed, const Transform& motion, const Transform& turn, Item& item, Notes& notes) {
  item.transform = motion * item.transform;
  item.normals_transform = turn * item.normals_transform;
  cloud::PointCloud& own = item.header;
  const cloud::PointCloud& theirs = fixed.header;
  if (own.units[0].is_known() && theirs.units[0].is_known() && text_of(own.units) != text_of(theirs.units))
    notes.push_back("Its units are converted from " + text_of(own.units) + " to " + text_of(theirs.units) +
                    ", and the transform includes that.");
  if (theirs.units[0].is_known()) own.units = theirs.units;
  if (own.crs == theirs.crs && may_share_system(own, theirs)) return;
  if (!own.crs.empty())
    notes.push_back("It no longer lies in the coordinate system " + crs_name(own) +
                    ", and takes the fixed cloud's.");
  own.las = theirs.las;
  own.crs = theirs.crs;
}

Json rows_of(const Transform& transform) {
  const auto& m = transform.matrix;
  return {
      {m[0], m[1], m[2], m[3]}, {m[4], m[5], m[6], m[7]}, {m[8], m[9], m[10], m[11]}, {0.0, 0.0, 0.0, 1.0}};
}

class Align : public Operation {
  std::vector<Option> options() override {
    Option scale = option_of(bind_parameter(options_.scales, "scale", "Scale",
                                            "Find the scale too, as for photogrammetry",
                                            Choices{{"no", "Keep it"}, {"yes", "Find it too"}}));
    scale.is_switch = true;
    return {
        option_of(bind_parameter(options_.start, "start", "Start",
                                 "Search all poses, or only refine the one that is given",
                                 Choices{{"anywhere", "From anywhere"}, {"given", "From where it lies"}})),
        scale,
        {.name = "pair",
         .label = "Pairs",
         .help = "Start from three or more places on the moving cloud, each with its place on the fixed one",
         .form = pair_form,
         .take = [this](std::string_view text) { pairs_.push_back(parse_pair(text)); },
         .repeats = true}};
  }

  void validate() const override {
    if (!pairs_.empty() && pairs_.size() < 3) throw Error("a pose needs at least three pairs");
  }

  [[nodiscard]] align::Matrix start_of(const PreparedScan& moving, const PreparedScan& fixed) const {
    if (pairs_.empty())
      return (fixed.to_local * fixed.stretch.inverse() * moving.stretch * moving.to_local.inverse()).matrix;
    const auto in = [](const PreparedScan& scan, const Position& place) {
      const auto [x, y, z] = scan.to_local.of(place);
      return Vec3d{x, y, z};
    };
    std::vector<std::array<Vec3d, 2>> pairs;
    pairs.reserve(pairs_.size());
    for (const auto& [from, to] : pairs_) pairs.push_back({in(moving, from), in(fixed, to)});
    const auto motion = align::motion_of_pairs(pairs, options_.scales);
    if (!motion)
      throw Error("the pairs lie on a line, so they fix no pose; choose them far apart, around the overlap");
    return *motion;
  }

  /// The result of one moving cloud.
  static Json report(const align::Alignment& found, const Transform& motion, double scale, double unit,
                     const std::string& prefix, Work& work) {
    const bool is_joined = found.doubt != Doubt::no_overlap;
    work.findings.push_back({prefix + "overlap", std::format("{:.0f}%", 100 * found.overlap)});
    if (is_joined) work.findings.push_back({prefix + "RMS", std::format("{:.3g}", found.rms * unit)});
    if (std::abs(scale - 1) > 1e-9) work.findings.push_back({prefix + "scale", std::format("{:.6g}", scale)});
    work.findings.push_back({prefix + "reliable", found.doubt == Doubt::none ? "yes" : "no"});
    return {{"transform", rows_of(motion)},
            {"rms", is_joined ? Json(found.rms * unit) : Json()},
            {"overlap", found.overlap},
            {"reliable", found.doubt == Doubt::none},
            {"scale", std::abs(scale - 1) > 1e-9 ? scale : 1}};
  }

  void apply(Work& work) const override {
    if (!pairs_.empty() && !work.others.empty())
      throw Error("pairs of points can start only one moving cloud");
    Progress& progress = work.context.progress;
    const std::vector<Item*> moving = work.items();
    std::vector<const Item*> items{work.reference};
    items.insert(items.end(), moving.begin(), moving.end());
    std::vector<PreparedScan> prepared;
    progress.stage("prepare", [&] {
      for (const Item* const item : items)
        prepared.push_back(scan_of(*item, *work.reference,
                                   prepared.empty() || options_.scales ? 0 : prepared[0].unit, progress));
    });
    gpu::Device& device = work.context.crew().device(0);
    std::vector<align::Scan> scans;
    progress.stage("upload", [&] {
      for (const PreparedScan& scan : prepared) {
        scans.push_back({scan.points.to_read(device, progress),
                         gpu::Buffer<Vec3>::to_read(device, scan.normals, progress),
                         scans.empty() ? align::identity : start_of(scan, prepared[0])});
      }
    });
    const align::Options options{pairs_.empty() ? options_.start : align::Start::given, options_.scales};
    const std::vector<align::Alignment> found = align_scans(scans, options, progress);
    if (std::ranges::count(found, Doubt::no_overlap, &align::Alignment::doubt) == std::ssize(found))
      throw Error(cause_of_no_overlap(prepared, items, options.start));

    Json all = Json::array();
    for (std::size_t index = 0; index < found.size(); ++index) {
      const PreparedScan& own = prepared[index + 1];
      const Transform turn = scale_by(prepared[0].unit / own.unit) * Transform{found[index].pose};
      const bool is_joined = found[index].doubt != Doubt::no_overlap;
      const Transform motion =
          is_joined ? prepared[0].to_local.inverse() * Transform{found[index].pose} * own.to_local
                    : Transform();
      Notes notes = notes_on(found[index], *items[found[index].partner], options.start);
      if (is_joined) move_onto(*work.reference, motion, turn, *moving[index], notes);
      const std::string name = found.size() > 1 ? printable(moving[index]->name) + ": " : "";
      for (const std::string& note : notes) work.notes.push_back(name + note);
      const auto [x, y, z] = turn.of_direction({1, 0, 0});
      all.push_back(report(found[index], motion, std::hypot(x, y, z), prepared[0].unit, name, work));
      all.back().update({{"item", moving[index]->name}, {"joined_to", items[found[index].partner]->name}});
    }
    for (const char* key : {"transform", "rms", "overlap", "scale"}) work.summary[key] = all[0][key];
    work.summary["reliable"] =
        std::ranges::count(found, Doubt::none, &align::Alignment::doubt) == std::ssize(found);
    work.summary["scans"] = all;
    work.title = "Align " + (found.size() > 1 ? counted(found.size(), "cloud") : work.item.name) + " with " +
                 work.reference->name;
  }

  align::Options options_;
  std::vector<PointPair> pairs_;
};

}  // namespace

Declaration declare_align() {
  return {.name = "align",
          .title = "Align",
          .help = "Move scans onto a fixed cloud or mesh, with no first guess",
          .make = make<Align>,
          .takes_reference = true,
          .roles = {"Fixed", "Moving"},
          .takes_several = true,
          .uses_device = true,
          .previews = true};
}

}  // namespace urchin::project
