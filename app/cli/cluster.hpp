#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <sys/types.h>

#include "core/io/descriptor.hpp"
#include "core/placement.hpp"
#include "core/progress.hpp"

namespace urchin::cli {

/// A Dask cluster, reached through a Python process that runs `urchin._cluster`. The two exchange lines of
/// JSON.
class Cluster {
 public:
  Cluster(const std::string& address, const Placement& placement);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// As a `survey::Scheduler`.
  void operator()(const std::filesystem::path& scratch, std::string_view pass,
                  std::span<const std::size_t> tasks, const Progress& progress);

 private:
  void send(const std::string& line) const;
  [[nodiscard]] std::string receive(const Progress& progress);

  Descriptor socket_;
  pid_t python_ = 0;
  std::string received_;
};

}  // namespace urchin::cli
