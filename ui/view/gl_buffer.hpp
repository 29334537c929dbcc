#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <vtkNew.h>
#include <vtkOpenGLBufferObject.h>

#include "gpu/buffer.hpp"

namespace urchin::ui {

/// How device arrays reach one view.
struct TransferRoute {
  bool interop_allowed = true;
  std::size_t direct_bytes = 0;    ///< Copied on the card, by CUDA-GL interop.
  std::size_t uploaded_bytes = 0;  ///< Sent from or through the host.
  std::string why_uploaded{};

  /// Throws an Error unless it is allowed.
  void require_interop() const;
};

/// Throws OutOfMemory if the graphics card has no room. The context is current.
void allocate_gl_buffer(vtkOpenGLBufferObject& buffer, std::size_t bytes,
                        vtkOpenGLBufferObject::ObjectUsage usage);

/// The OpenGL copy of a device array.
class GlBuffer {
 public:
  /// Keeps `source`, which may be null, until the next call. It is copied by `fill`.
  template <class T>
  void mirror(const std::shared_ptr<const gpu::Buffer<T>>& source) {
    if (source == owner_) return;
    owner_ = source;
    device_ = source ? source->device() : nullptr;
    source_ = source ? reinterpret_cast<const std::byte*>(source->data()) : nullptr;
    bytes_ = source ? source->bytes() : 0;
    filled_ = 0;
  }

  /// For a little that was made on the host, and so has no route to report.
  template <class T>
  void hold(std::vector<T> values) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    mirror<T>(nullptr);
    owner_ = kept;
    source_ = reinterpret_cast<const std::byte*>(kept->data());
    bytes_ = kept->size() * sizeof(T);
  }

  /// Carries the copy forward by a piece, so that a large one does not hold up the GUI thread, and
  /// returns the bytes that it moved. This, `release` and the destructor need the view's context to be
  /// current.
  std::size_t fill(TransferRoute& route);
  void release();

  [[nodiscard]] bool filled() const { return filled_ == bytes_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] vtkOpenGLBufferObject* object() const { return object_; }

 private:
  bool fill_directly(TransferRoute& route);
  std::size_t upload_piece(TransferRoute& route);

  std::shared_ptr<const void> owner_;
  gpu::Device* device_ = nullptr;
  const std::byte* source_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t filled_ = 0;
  vtkNew<vtkOpenGLBufferObject> object_;
};

}  // namespace urchin::ui
