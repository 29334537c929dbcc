// An entry starts with the number of its arrays, and the place where each starts and the last ends.

#include "gpu/tiles/scratch.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/output_file.hpp"

namespace urchin::tiles {

std::string Entry::text(std::size_t array) const {
  std::string letters(count<char>(array), ' ');
  read<char>(array, 0, letters);
  return letters;
}

void Entry::read_bytes(std::size_t offset, std::span<char> target) const {
  if (file_) {
    file_->read(offset, target);
  } else if (!target.empty()) {
    copy_in_parallel(target.data(), bytes_at({bytes_->data(), bytes_->size()}, offset, target.size()).data(),
                     target.size());
  }
}

void Scratch::put_bytes(const std::string& name, const std::vector<std::string_view>& arrays) {
  std::vector<std::uint64_t> head{arrays.size(), sizeof(std::uint64_t) * (arrays.size() + 2)};
  for (const std::string_view array : arrays) head.push_back(head.back() + array.size());
  std::vector pieces{bytes_of<std::uint64_t>(head)};
  pieces.insert(pieces.end(), arrays.begin(), arrays.end());
  if (!folder_.empty()) {
    OutputFile file(folder_ / name);
    for (const std::string_view piece : pieces) file.write(piece);
    file.commit();
    return;
  }
  const auto bytes = std::make_shared<RawVector<char>>(head.back());
  char* target = bytes->data();
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) copy_in_parallel(target, piece.data(), piece.size());
    target += piece.size();
  }
  const std::scoped_lock lock(mutex_);
  in_memory_[name] = bytes;
}

bool Scratch::has(const std::string& name) const {
  if (!folder_.empty()) return std::filesystem::exists(folder_ / name);
  const std::scoped_lock lock(mutex_);
  return in_memory_.contains(name);
}

Entry Scratch::open(const std::string& name) const {
  constexpr std::uint64_t most_arrays = 64;
  Entry entry;
  if (folder_.empty()) {
    const std::scoped_lock lock(mutex_);
    entry.bytes_ = in_memory_.at(name);
  } else {
    entry.file_ = std::make_shared<const InputFile>(folder_ / name);
  }
  std::uint64_t arrays = 0;
  entry.read_bytes(0, {reinterpret_cast<char*>(&arrays), sizeof(arrays)});
  std::vector<std::uint64_t>& starts = entry.starts_;
  starts.resize(std::min(arrays, most_arrays) + 1);
  entry.read_bytes(sizeof(arrays), {reinterpret_cast<char*>(starts.data()), starts.size() * sizeof(arrays)});
  if (entry.file_ && (starts.back() != entry.file_->size() || !std::ranges::is_sorted(starts)))
    throw FileError(folder_ / name, "this scratch file is damaged; run the job again");
  return entry;
}

void Scratch::remove(const std::string& name) {
  if (!folder_.empty()) {
    std::filesystem::remove(folder_ / name);
    return;
  }
  const std::scoped_lock lock(mutex_);
  in_memory_.erase(name);
}

}  // namespace urchin::tiles
