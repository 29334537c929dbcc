#include "gpu/nearest/nearest.hpp"

#include <algorithm>

#include "core/project/distances.hpp"
#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

/// Counted among all the reference's rows, so that they hold when more of those are deleted.
Column nearest_rows_of(const nearest::Matches& matches, const Item& reference) {
  const std::vector<std::uint32_t> kept = reference.deleted.empty()
                                              ? std::vector<std::uint32_t>()
                                              : reference.deleted.complement(reference.rows()).rows();
  Field field = Field::unwritten("nearest_row", ScalarType::uint32, matches.queries());
  for (std::size_t row = 0; row < matches.queries(); ++row) {
    const std::uint32_t match = matches.rows[row * matches.k()];
    field.set(row, kept.empty() || match == nearest::no_match ? match : kept[match]);
  }
  return Column(std::move(field));
}

/// Measuring against the same cloud again replaces the distances; those to another cloud stay.
void make_way_for(const DistancesRecord& next, Item& item) {
  if (const auto last = std::exchange(item.distances, nullptr))
    item.earlier_distances.emplace_back(*last).nearest_row.reset();
  for (const DistancesRecord& earlier : std::vector(item.earlier_distances)) {
    const bool is_same = earlier.reference == next.reference &&
                         earlier.reference_file == next.reference_file &&
                         (next.reference != no_item || earlier.reference_name == next.reference_name);
    for (const std::string& name : is_same ? earlier.fields : std::vector<std::string>()) item.drop(name);
  }
}

class Nearest : public Operation {
  std::vector<Option> options() override {
    std::vector<Option> all;
    for (const Parameter& parameter : parameters_of(options_)) all.push_back(option_of(parameter));
    return all;
  }

  void apply(Work& work) const override {
    Item& item = work.item;
    const Item& reference = *work.reference;
    Progress& progress = work.context.progress;
    if (reference.kept_rows() == 0) throw Error("every point of the reference has been deleted");
    if (const std::string note = note_on_coordinate_systems(reference.header, item.header); !note.empty())
      work.notes.push_back(note);

    Notes on_faces;  // which are of no use here
    cloud::PointCloud surface = without_deleted(placed_surface(reference, progress), reference, on_faces);
    cloud::PointCloud query = placed_points(item);
    bring_to_common_units(surface, query, work.notes);
    const nearest::Matches matches =
        nearest::find_nearest(work.context.crew(), nearest::set_of(surface), nearest::set_of(query), options_,
                              progress, work.notes);
    DistancesRecord record{.step = work.step(),
                           .reference = reference.id,
                           .reference_name = reference.name,
                           .reference_file = reference.id == no_item ? reference.source.path : "",
                           .is_signed = surface.has_normals(),
                           .transform = item.transform};
    progress.stage("distances", [&] {
      make_way_for(record, item);
      for (Field& field : distance_fields(matches, surface, query, work.notes))
        record.fields.push_back(item.add(Column(std::move(field)), work.notes));
      if (work.context.keeps_records) record.nearest_row = nearest_rows_of(matches, reference);
      item.distances = std::make_shared<const DistancesRecord>(record);
      const NearestReport report{surface.size(),   item.kept_rows(),         3, options_, matches.parts,
                                 record.is_signed, distance_statistics(item)};
      work.summary = report.summary();
      work.findings = report.findings();
    });
    work.title = "Compare " + item.name + " with " + reference.name;
  }

  nearest::Options options_;
};

}  // namespace

Declaration declare_nearest() {
  return {.name = "nearest",
          .title = "Compare",
          .help = "Find each point's nearest in another cloud or table, and the distances",
          .make = make<Nearest>,
          .takes_reference = true,
          .uses_device = true};
}

}  // namespace urchin::project
