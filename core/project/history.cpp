#include "core/project/history.hpp"

#include <unordered_set>

#include "core/error.hpp"

namespace urchin::project {
namespace {

/// Adds up the columns of projects, each once.
class ByteCounter {
 public:
  /// The bytes that no project before this one had.
  std::size_t new_bytes_in(const Project& project) {
    std::size_t bytes = 0;
    for (const auto& item : project.items) {
      if (!items_.insert(item.get()).second) continue;
      for (const Column& column : item->all_columns())
        bytes += serials_.insert(column.serial()).second ? column.bytes() : 0;
    }
    return bytes;
  }

 private:
  std::unordered_set<const Item*> items_;
  std::unordered_set<std::uint64_t> serials_;
};

}  // namespace

History::History(Project first, std::size_t most_bytes)
    : versions_{std::move(first)}, most_bytes_(most_bytes) {}

void History::push(Project next) {
  versions_.resize(place_ + 1);
  versions_.push_back(std::move(next));

  // The last step can always be undone, whatever that holds.
  ByteCounter counter;
  counter.new_bytes_in(versions_.back());
  std::size_t oldest = versions_.size() - 2;
  std::size_t bytes = counter.new_bytes_in(versions_[oldest]);
  for (; oldest > 0; --oldest) {
    bytes += counter.new_bytes_in(versions_[oldest - 1]);
    if (bytes > most_bytes_) break;
  }
  versions_.erase(versions_.begin(), versions_.begin() + static_cast<std::ptrdiff_t>(oldest));
  place_ = versions_.size() - 1;
}

void History::move_to(std::size_t place) {
  if (place >= versions_.size()) throw Error("the history has no such version");
  place_ = place;
}

void History::forget_last() {
  move_to(place_ - 1);
  versions_.resize(place_ + 1);
}

std::size_t History::stored_bytes() const {
  ByteCounter counter;
  counter.new_bytes_in(current());
  std::size_t bytes = 0;
  for (const Project& version : versions_) bytes += counter.new_bytes_in(version);
  return bytes;
}

std::shared_ptr<const Item> with_previous_normals(const History& history, const Item& item) {
  for (std::size_t place = history.place(); place-- > 0;) {
    auto earlier = history.versions()[place].find(item.id);
    if (!earlier || !same_positions(*earlier, item)) break;
    if (earlier->normals != item.normals)
      return earlier->normals || !earlier->chosen.empty() ? earlier : nullptr;
  }
  return nullptr;
}

std::shared_ptr<const Item> with_file_normals(const History& history, const Item& item) {
  for (std::size_t place = 0; place <= history.place(); ++place) {
    auto first = history.versions()[place].find(item.id);
    if (first && same_positions(*first, item))
      return !first->normals && first->has_normals() ? first : nullptr;
  }
  return nullptr;
}

}  // namespace urchin::project
