#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin::project {

/// A named field that never changes, and that all versions of a project share. Its values are on the host,
/// or on a device until the host first asks for them. Any thread may read it.
class Column {
 public:
  /// Copies the values from their device. It owns that memory, and is destroyed once it has succeeded.
  using Fetch = std::function<Field(const Progress&)>;

  explicit Column(Field field);
  explicit Column(std::shared_ptr<const Field> field);
  /// `residence` tells the layer above where on the device the values are.
  Column(std::string name, std::size_t bytes, Fetch fetch, std::any residence = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The same values under another name.
  [[nodiscard]] Column renamed(std::string name) const;

  /// Equal for columns that share their values, and never used for other values within one process.
  [[nodiscard]] std::uint64_t serial() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool is_on_host() const;
  /// Empty once it is.
  [[nodiscard]] std::any residence() const;

  /// The values, which may bear the name that the column had first.
  [[nodiscard]] const Field& values(const Progress& progress = Progress()) const;
  /// The values under the column's name.
  [[nodiscard]] std::shared_ptr<const Field> field(const Progress& progress = Progress()) const;

  friend bool operator==(const Column&, const Column&) = default;

 private:
  struct Storage;

  std::string name_;
  std::shared_ptr<Storage> storage_;
};

}  // namespace urchin::project
