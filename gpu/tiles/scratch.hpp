#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "core/io/input_file.hpp"

namespace urchin::tiles {

/// What one task has left for others: some arrays of plain values, counted from 0. Any thread may read it.
class Entry {
 public:
  template <class T>
  [[nodiscard]] std::size_t count(std::size_t array) const {
    return (starts_.at(array + 1) - starts_.at(array)) / sizeof(T);
  }

  template <class T>
  void read(std::size_t array, std::size_t first, std::span<T> target) const {
    read_bytes(starts_.at(array) + first * sizeof(T),
               {reinterpret_cast<char*>(target.data()), target.size_bytes()});
  }

  template <class T>
  [[nodiscard]] RawVector<T> part(std::size_t array, std::size_t first, std::size_t length) const {
    RawVector<T> values(length);
    read<T>(array, first, values);
    return values;
  }

  template <class T>
  [[nodiscard]] RawVector<T> all(std::size_t array) const {
    return part<T>(array, 0, count<T>(array));
  }

  template <class T>
  [[nodiscard]] T one(std::size_t array) const {
    return all<T>(array).at(0);
  }

  [[nodiscard]] std::string text(std::size_t array) const;

 private:
  friend class Scratch;
  void read_bytes(std::size_t offset, std::span<char> target) const;

  std::shared_ptr<const InputFile> file_;  ///< One of these two is null.
  std::shared_ptr<const RawVector<char>> bytes_;
  std::vector<std::uint64_t> starts_;  ///< Of each array in bytes, and then the end.
};

/// Where the tasks of a job leave their entries. Each appears whole or not at all, and never changes.
class Scratch {
 public:
  /// In memory.
  Scratch() = default;
  /// In a folder that exists, and that other processes may be using for the same job.
  explicit Scratch(std::filesystem::path folder) : folder_(std::move(folder)) {}

  template <std::ranges::contiguous_range... Arrays>
  void put(const std::string& name, const Arrays&... arrays) {
    static_assert((std::is_trivially_copyable_v<std::ranges::range_value_t<Arrays>> && ...));
    put_bytes(name, {std::string_view(reinterpret_cast<const char*>(std::ranges::data(arrays)),
                                      std::span(arrays).size_bytes())...});
  }

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Entry open(const std::string& name) const;
  void remove(const std::string& name);

 private:
  void put_bytes(const std::string& name, const std::vector<std::string_view>& arrays);

  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const RawVector<char>>> in_memory_;
};

/// Of the entry that shows a task to be done.
[[nodiscard]] inline std::string entry_name(std::string_view pass, std::size_t task = 0) {
  return std::string(pass) + '-' + std::to_string(task);
}

/// A value that is read from the scratch when a task first wants it.
template <class T>
class Loaded {
 public:
  template <class Load>
  const T& get(const Load& load) const {
    const std::scoped_lock lock(mutex_);
    return value_ ? *value_ : value_.emplace(load());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace urchin::tiles
