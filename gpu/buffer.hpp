#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "core/progress.hpp"
#include "core/raw_vector.hpp"
#include "gpu/device.hpp"

namespace urchin::gpu {

/// Long copies go in pieces of this size, between which a job can be cancelled.
inline constexpr std::size_t transfer_piece_bytes = std::size_t{32} << 20U;

/// A move-only, uninitialised array in a device's memory, which it owns or borrows.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(Device& device, std::size_t size)
      : device_(device.shared_from_this()),
        data_(static_cast<T*>(device.allocate(size * sizeof(T)))),
        size_(size) {}
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (device_ && !borrowed_) device_->deallocate(data_, bytes());
  }

  [[nodiscard]] static Buffer upload(Device& device, std::span<const T> values,
                                     const Progress& progress = Progress()) {
    Buffer buffer(device, values.size());
    buffer.in_pieces(progress, [&](std::size_t first, std::size_t count) {
      device.upload(buffer.data_ + first, &values[first], count * sizeof(T));
    });
    return buffer;
  }

  /// An array that is already in the device's memory, as a tensor's is. It must outlive the buffer, which
  /// neither frees nor counts it.
  [[nodiscard]] static Buffer borrow(Device& device, std::span<T> values) {
    Buffer buffer(device, 0);
    buffer.data_ = values.data();
    buffer.size_ = values.size();
    buffer.borrowed_ = true;
    return buffer;
  }

  /// Host `values` for the device to read and not write: borrowed on the CPU, and uploaded to a card.
  [[nodiscard]] static Buffer to_read(Device& device, std::span<const T> values,
                                      const Progress& progress = Progress()) {
    if (device.backend() != Backend::cpu) return upload(device, values, progress);
    return borrow(device, {const_cast<T*>(values.data()), values.size()});
  }

  [[nodiscard]] bool is_within_reach_of(const Device& other) const {
    return device_ && device_->shares_memory(other);
  }

  /// For another device to read, within whose reach it is. All work on it must be done.
  [[nodiscard]] Buffer lent_to(Device& other) const { return borrow(other, {data_, size_}); }

  /// `target` has room for `bytes()`.
  void download_to(void* target, const Progress& progress) const {
    in_pieces(progress, [&](std::size_t first, std::size_t count) {
      device_->download(static_cast<T*>(target) + first, data_ + first, count * sizeof(T));
    });
  }

  [[nodiscard]] RawVector<T> download() const {
    RawVector<T> values(size_);
    download_to(values.data(), Progress());
    return values;
  }

  [[nodiscard]] T download_at(std::size_t index) const {
    T value{};
    device_->download(&value, data_ + index, sizeof(T));
    return value;
  }

  /// These point into device memory.
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// Null for a buffer that was never allocated.
  [[nodiscard]] Device* device() const { return device_.get(); }

  void swap(Buffer& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(borrowed_, other.borrowed_);
  }

 private:
  template <class Copy>
  void in_pieces(const Progress& progress, const Copy& copy) const {
    constexpr std::size_t piece = transfer_piece_bytes / sizeof(T);
    for (std::size_t first = 0; first < size_; first += piece) {
      progress.throw_if_cancelled();
      copy(first, std::min(piece, size_ - first));
    }
  }

  std::shared_ptr<Device> device_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  bool borrowed_ = false;
};

}  // namespace urchin::gpu
