#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "gpu/crew.hpp"
#include "gpu/tiles/scratch.hpp"

namespace urchin::tiles {

/// Tasks that may run in any order and at the same time, once those of the passes before are done. Each
/// ends by putting the entry of its `entry_name`, and gives the same however often and wherever it runs.
struct Pass {
  std::string_view name;
  std::function<std::size_t()> tasks;
  std::function<void(std::size_t task, Progress&)> run;
  bool uses_device = false;
};

/// For a pass of a single task.
[[nodiscard]] constexpr std::size_t one_task() { return 1; }

/// The tasks of a pass that are not done.
[[nodiscard]] std::vector<std::size_t> tasks_left(const Pass& pass, const Scratch& scratch);

/// The devices of this computer, each of which works on one tile at a time.
class Workers {
 public:
  /// `crew` is null for a job that needs no device, and must outlive this.
  explicit Workers(const gpu::Crew* crew);

  /// A device for one thread alone, for as long as this lives.
  class Lease {
   public:
    Lease(Workers& workers, gpu::Device& device) : workers_(workers), device_(device) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    [[nodiscard]] gpu::Device& device() const { return device_; }
    [[nodiscard]] bool is_host() const { return &device_ == workers_.host_.get(); }

   private:
    Workers& workers_;
    gpu::Device& device_;
  };

  /// Waits for a device. For more `bytes` than the workers have, that is the CPU, outside any budget.
  [[nodiscard]] Lease lease(std::size_t bytes);

  /// For work that shares itself out. There must be one.
  [[nodiscard]] const gpu::Crew& crew() const { return *crew_; }
  [[nodiscard]] gpu::Device& host() const { return *host_; }

  /// Runs what is left of the pass as a stage, on threads. The first failure stops the others.
  void run(const Pass& pass, const Scratch& scratch, Progress& progress) const;

 private:
  const gpu::Crew* crew_;
  std::shared_ptr<gpu::Device> host_ = gpu::open_device(BackendChoice::cpu);
  std::size_t devices_ = 0;
  std::size_t room_ = 0;  ///< Of the device that has least.
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<gpu::Device*> idle_;
};

/// The most points of a tile, its halo included, if each takes so many bytes. That is the same for any number
/// of workers, and with a budget that the devices can meet, on both back ends. `crew` is null where the
/// workers are elsewhere. Throws OutOfMemory, with both figures, if no tile would fit.
[[nodiscard]] std::size_t tile_capacity(std::size_t point_bytes, std::optional<std::size_t> budget,
                                        const gpu::Crew* crew);

}  // namespace urchin::tiles
