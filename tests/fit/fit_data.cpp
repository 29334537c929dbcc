// Simulates scans, and prints what orientation by visibility measures on them, for fit.py.

#include <cmath>
#include <format>
#include <iostream>

#include <nlohmann/json.hpp>

#include "core/cloud/formats.hpp"
#include "core/cloud/simulation/surveys.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/visibility/hypotheses.hpp"
#include "gpu/cloud/visibility/relief.hpp"

namespace {

using namespace urchin;
using namespace urchin::cloud;
using Json = nlohmann::json;

constexpr const char* usage_text = R"(Usage: urchin-fit-data COMMAND
  simulate FOLDER FIRST END   write a scan of each subject, with its true normals, for each of these seeds
  relief SCAN...              a line of JSON for each: relief images, as percentages, and their true sides
  cues SCAN...                a line of JSON for each: its hypotheses' cues, and the share that each has right
)";

void simulate(const std::filesystem::path& folder, std::uint64_t seed) {
  for (std::size_t subject = 0; subject < simulation::subject_names.size(); ++subject) {
    simulation::Dice dice(seed * 100 + subject);
    const auto count =
        static_cast<std::size_t>(dice.chance(0.15F) ? dice.scale(1000, 15'000) : dice.scale(15'000, 70'000));
    const simulation::Survey survey = random_survey(static_cast<simulation::Subject>(subject), seed, count);
    if (survey.positions.size() < 500) continue;
    PointCloud scan = cloud_from_positions(survey.positions);
    const PointCloud truth = cloud_from_positions(survey.normals);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Field field = *truth.points.fields[axis];
      field.name = normal_names.at(axis);
      scan.points.add(std::move(field));
    }
    Notes notes;
    CloudWriter(folder / std::format("{}_{}.ply", simulation::subject_names.at(subject), seed))
        .write(scan, Progress(), notes);
  }
}

struct LabelledDiscs {
  visibility::DiscSample sample;
  std::vector<int> sides;  ///< By disc: 1 if its normal is on the true side, -1 if not, 0 if that is unclear.
};

LabelledDiscs labelled_discs(const std::string& path) {
  Notes notes;
  Progress progress;
  const PointCloud scan = read_cloud(path, progress, notes);
  const NormalsResult result =
      compute_normals(*gpu::open_device(BackendChoice::cpu), localise(scan, progress).points,
                      {.orientation = Orientation::vote}, progress);
  result.evidence->attach(result.points, result.neighbours);
  const Surface& surface = result.evidence->surface;
  LabelledDiscs found{
      visibility::sample_discs<Backend::cpu>(surface, visibility::coarse_discs_for(surface.size())), {}};
  visibility::refit_discs<Backend::cpu>(surface, found.sample);
  const RawVector<Vec3> truth = unit_normals(scan);
  for (std::size_t disc = 0; disc < found.sample.discs.size(); ++disc) {
    const Point point = result.points.download_at(found.sample.slots.download_at(disc));
    const float cosine = dot(truth[point.row], found.sample.discs.download_at(disc).normal);
    found.sides.push_back(static_cast<int>(cosine > 0.3F) - static_cast<int>(cosine < -0.3F));
  }
  return found;
}

Json relief_of(const LabelledDiscs& found) {
  constexpr std::size_t images_of_a_scan = 800;
  const float most_roughness = visibility::flat_roughness(found.sample.discs.download());
  const auto images = visibility::relief_images<Backend::cpu>(found.sample.discs, most_roughness).download();
  Json data{{"units", visibility::relief_units},
            {"elevations", visibility::relief_elevations},
            {"images", Json::array()},
            {"sides", Json::array()}};
  for (std::size_t index = 0; index < images.size(); index += images.size() / images_of_a_scan + 1) {
    const int side = found.sides[index * visibility::relief_stride];
    if (side == 0 || images[index] == visibility::ReliefImage{}) continue;
    Json& image = data["images"].emplace_back();
    for (const float bin : images[index]) image.push_back(std::lround(100 * bin));
    data["sides"].push_back(side);
  }
  return data;
}

Json cues_of(const LabelledDiscs& found) {
  const Progress progress;
  const visibility::Sketch sketch =
      sketch_of(found.sample, {}, std::nullopt, std::size_t{1} << 24U, progress);
  Json data{{"names", visibility::cue::names}, {"cues", Json::array()}, {"right", Json::array()}};
  for (const visibility::Hypothesis& hypothesis : propose_hypotheses(sketch, progress)) {
    const visibility::SideBits truth = sketch.sightings.bits_of({found.sides.begin(), found.sides.end()});
    const auto [same, opposite] = agreement(hypothesis.bits, truth);
    data["cues"].push_back(hypothesis.cues);
    data["right"].push_back(0.5 + 0.5 * (same - opposite) / (agreement(truth, truth).same + 1));
  }
  return data;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string command = arguments.empty() ? "" : arguments[0];
    if (command == "simulate" && arguments.size() == 4) {
      for (auto seed = std::stoul(arguments[2]); seed < std::stoul(arguments[3]); ++seed)
        simulate(arguments[1], seed);
    } else if (command == "relief" || command == "cues") {
      for (const std::string& path : std::span(arguments).subspan(1))
        std::cout << (command == "relief" ? relief_of : cues_of)(labelled_discs(path)) << '\n';
    } else {
      std::cerr << usage_text;
      return 2;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-fit-data: " << error.what() << '\n';
    return 1;
  }
}
