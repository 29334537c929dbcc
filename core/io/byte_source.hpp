#pragma once

#include <string_view>

#include "core/io/binary_rows.hpp"
#include "core/io/input_file.hpp"

namespace urchin {

/// A file's bytes, which are in memory or are read as they are needed. It refers to what it is made from.
class ByteSource {
 public:
  explicit ByteSource(std::string_view contents) : contents_(contents) {}
  explicit ByteSource(const InputFile& file) : file_(&file) {}

  [[nodiscard]] std::size_t size() const { return file_ != nullptr ? file_->size() : contents_.size(); }

  /// They last until `room` is used again. Throws if the file ends sooner.
  [[nodiscard]] std::string_view at(std::size_t offset, std::size_t count, RawVector<char>& room) const {
    require_bytes(size(), offset, count);
    if (file_ == nullptr) return contents_.substr(offset, count);
    room.resize(count);
    file_->read(offset, room);
    return {room.data(), count};
  }

  /// The same for as many of them as there are.
  [[nodiscard]] std::string_view up_to(std::size_t offset, std::size_t count, RawVector<char>& room) const {
    return at(offset, std::min(count, size() - std::min(offset, size())), room);
  }

  template <class T>
  [[nodiscard]] T value_at(std::size_t offset) const {
    RawVector<char> room;
    return value_in<T>(at(offset, sizeof(T), room), 0);
  }

 private:
  std::string_view contents_;
  const InputFile* file_ = nullptr;
};

}  // namespace urchin
