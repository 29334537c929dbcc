#include "core/project/column.hpp"

#include <atomic>
#include <mutex>

namespace urchin::project {

struct Column::Storage {
  static inline std::atomic<std::uint64_t> last_serial = 0;

  std::uint64_t serial = ++last_serial;
  std::size_t bytes = 0;
  std::atomic<bool> on_host = false;
  std::mutex fetching;
  Fetch fetch;
  std::any residence;
  std::shared_ptr<const Field> field;
};

Column::Column(Field field) : Column(std::make_shared<const Field>(std::move(field))) {}

Column::Column(std::shared_ptr<const Field> field)
    : name_(field->name), storage_(std::make_shared<Storage>()) {
  storage_->bytes = field->bytes.size();
  storage_->field = std::move(field);
  storage_->on_host = true;
}

Column::Column(std::string name, std::size_t bytes, Fetch fetch, std::any residence)
    : name_(std::move(name)), storage_(std::make_shared<Storage>()) {
  storage_->bytes = bytes;
  storage_->fetch = std::move(fetch);
  storage_->residence = std::move(residence);
}

Column Column::renamed(std::string name) const {
  Column other = *this;
  other.name_ = std::move(name);
  return other;
}

std::uint64_t Column::serial() const { return storage_->serial; }

std::size_t Column::bytes() const { return storage_->bytes; }

bool Column::is_on_host() const { return storage_->on_host; }

std::any Column::residence() const {
  const std::scoped_lock lock(storage_->fetching);
  return storage_->residence;
}

const Field& Column::values(const Progress& progress) const {
  Storage& storage = *storage_;
  if (storage.on_host) return *storage.field;
  const std::scoped_lock lock(storage.fetching);
  if (!storage.on_host) {
    storage.field = std::make_shared<const Field>(storage.fetch(progress));
    storage.fetch = {};
    storage.residence.reset();
    storage.on_host = true;
  }
  return *storage.field;
}

std::shared_ptr<const Field> Column::field(const Progress& progress) const {
  if (values(progress).name == name_) return storage_->field;
  auto copy = std::make_shared<Field>(*storage_->field);
  copy->name = name_;
  return copy;
}

}  // namespace urchin::project
