// Computes a cloud's normals as the window does, and writes them with each row's patch. It prints the patches
// that N would offer, for mending.py: urchin-bench-doubts IN OUT [OPTION=VALUE...].

#include <iostream>

#include "core/project/contents.hpp"
#include "core/project/json_text.hpp"
#include "gpu/cloud/inspection.hpp"
#include "gpu/project/display.hpp"
#include "gpu/project/perform.hpp"

namespace {

using namespace urchin;

void run(const std::vector<std::string>& words) {
  if (words.size() < 2) throw Error("usage: urchin-bench-doubts IN OUT [OPTION=VALUE...]");
  project::Arguments arguments;
  for (const std::string& word : std::span(words).subspan(2))
    arguments.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  Progress progress;
  Notes notes;
  project::Project before;
  before.open(project::item_of(cloud::read_cloud(words[0], progress, notes), {words[0]}), {});
  project::Context context{progress, project::crew_on_demand({}), true, nullptr, cloud::Tables::keep};
  const auto item = perform(before, project::call_of("normals", arguments), {1}, context).project.find(1);
  const cloud::Draft draft = project::Displayer({}, {})
                                 .display_of(item, context.last_job ? &*context.last_job : nullptr, progress)
                                 .draft;

  const RawVector<cloud::Point> points = draft.model->points.download();
  const RawVector<std::uint32_t> patches = draft.model->patches.components.download();
  Field patch_of = Field::unwritten("patch", ScalarType::float64, item->rows());
  for (std::size_t row = 0; row < item->rows(); ++row) patch_of.set(row, -1);
  for (std::size_t slot = 0; slot < points.size(); ++slot) patch_of.set(points[slot].row, patches[slot]);
  cloud::PointCloud written = project::placed_cloud(*item, progress);
  written.points.fields.push_back(std::make_shared<const Field>(std::move(patch_of)));
  cloud::CloudWriter(words[1]).write(written, progress, notes);

  const cloud::Review review = cloud::review(draft);
  std::cout << project::Json{{"patches", review.patches.size()}, {"offered", review.doubtful_patches}}
            << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-doubts: " << error.what() << '\n';
    return 1;
  }
}
