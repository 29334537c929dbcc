// Times saving and opening a project beside the same cloud as binary PLY: urchin-bench-project POINTS FOLDER.

#include <iostream>

#include "core/cloud/samples.hpp"
#include "core/io/numbers.hpp"
#include "core/project/export.hpp"
#include "core/project/project_file.hpp"
#include "gpu/project/perform.hpp"

namespace {

using namespace urchin;

/// The median of five, after `prepare` each time.
double median_milliseconds(const std::function<void()>& prepare, const std::function<void()>& work) {
  std::array<double, 5> times{};
  for (double& time : times) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    time = milliseconds_since(start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

project::Json time_files(const project::Project& all, const std::filesystem::path& folder) {
  const std::filesystem::path ply = folder / "a.ply";
  const std::filesystem::path saved = folder / "a.urchin";
  const Progress progress;
  Notes notes;
  const cloud::PointCloud points = project::exported_cloud(*all.items.front(), progress, notes);
  const auto write_ply = [&] { cloud::CloudWriter(ply).write(points, progress, notes); };
  const auto save = [&] {
    OutputFile file(saved);
    project::write_project(file, {all}, progress);
    file.commit();
  };
  return {{"ply_write_ms", median_milliseconds([&] { std::filesystem::remove(ply); }, write_ply)},
          {"save_ms", median_milliseconds([&] { std::filesystem::remove(saved); }, save)},
          {"ply_read_ms",
           median_milliseconds([] {}, [&] { static_cast<void>(cloud::read_cloud(ply, progress, notes)); })},
          {"open_ms",
           median_milliseconds([] {}, [&] { static_cast<void>(project::read_project(saved, progress)); })},
          {"ply_bytes", file_size(ply)},
          {"project_bytes", file_size(saved)}};
}

project::Json run(std::size_t points, const std::filesystem::path& folder) {
  cloud::Sample knot = cloud::samples().front();
  knot.points = points;
  project::Project bare;
  const project::ItemId id = bare.open(project::item_of(knot), {});
  Progress progress;
  project::Context context{progress, project::crew_on_demand({})};
  const project::Project computed = perform(bare, project::call_of("normals"), {id}, context).project;
  computed.items.front()->bring_to_host(progress);

  Notes notes;
  project::Project as_read;
  as_read.open(project::item_of(project::exported_cloud(*computed.items.front(), progress, notes), {"a.ply"}),
               {});
  return {{"read", time_files(as_read, folder)}, {"computed", time_files(computed, folder)}};
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto points = argc == 3 ? parse_count(argv[1]) : std::nullopt;
    if (!points) throw Error("usage: urchin-bench-project POINTS FOLDER");
    std::cout << run(*points, argv[2]).dump() << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-project: " << error.what() << '\n';
    return 1;
  }
}
