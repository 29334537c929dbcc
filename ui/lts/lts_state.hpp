#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/lts/layout.hpp"
#include "core/placement.hpp"
#include "gpu/lts/comparison.hpp"

// What the transition-system workspace shows, and the work that makes it. All of it may run on a worker.

namespace urchin::ui {

enum class LtsSide : std::uint8_t { system, quotient };

/// Which states are to count as the same.
struct LtsMethod {
  lts::Equivalence equivalence = lts::Equivalence::strong;
  std::vector<std::string> hidden{};
};

/// A system as it was read.
struct SystemFile {
  std::filesystem::path path;  ///< For a sample, only a name.
  lts::System system;
};

/// A system, with its actions hidden, and its quotient. It never changes.
struct ReducedSystem {
  std::shared_ptr<const SystemFile> file;
  LtsMethod method;
  lts::Graph system;
  lts::Graph quotient;
  RawVector<std::uint32_t> classes;
  std::vector<std::uint32_t> class_sizes;
  std::vector<std::uint32_t> least_members;
  gpu::DeviceInfo device;
  double milliseconds;

  [[nodiscard]] const lts::Graph& graph(LtsSide side) const {
    return side == LtsSide::system ? system : quotient;
  }
};

/// A trace that is drawn on a system, and what it shows.
struct ShownTrace {
  std::string caption{};
  std::string formula{};
  lts::Trace steps{};
};

/// What is on show: one side of a system, laid out, and the state that is chosen there.
struct LtsScene {
  std::shared_ptr<const ReducedSystem> reduced{};
  LtsSide side = LtsSide::system;
  std::optional<std::uint32_t> chosen{};
  std::shared_ptr<const lts::Layout> layout{};
  ShownTrace trace{};
  std::string sought{};  ///< Labels that have this in them stand out.
  /// The system that this one was compared with, which can take its place.
  std::shared_ptr<const ReducedSystem> other{};
  ShownTrace other_trace{};

  /// The states of the trace, as this side numbers them.
  [[nodiscard]] std::vector<std::uint32_t> path() const;
  [[nodiscard]] const lts::Graph& graph() const { return reduced->graph(side); }
  [[nodiscard]] std::uint32_t class_of(std::uint32_t state) const {
    return side == LtsSide::system ? reduced->classes[state] : state;
  }
};

/// Reduces one system, or two, which are then compared. The first is on show, at its initial state or where
/// they differ.
[[nodiscard]] LtsScene first_scene(const std::vector<std::shared_ptr<const SystemFile>>& files,
                                   const LtsMethod& method, const Placement& placement, Progress& progress);

/// The system, with a shortest trace to a step with that label, or without one, to a deadlock.
[[nodiscard]] LtsScene with_trace_to(LtsScene scene, const std::optional<std::string>& label,
                                     const Progress& progress);

/// With the two systems in each other's places.
[[nodiscard]] LtsScene swapped(LtsScene scene);

/// In any case of ASCII letters. Nothing is in no label.
[[nodiscard]] bool is_sought(std::string_view label, std::string_view sought);

/// With a layout around the chosen state, or else the initial one.
[[nodiscard]] LtsScene laid_out(LtsScene scene);

}  // namespace urchin::ui
