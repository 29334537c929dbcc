#pragma once

#include <cstddef>
#include <memory>
#include <string>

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
};

/// The OpenGL copy of a device array, made when it is first drawn. The array must outlive it.
class GlBuffer {
 public:
  template <class T>
  explicit GlBuffer(const gpu::Buffer<T>& source,
                    vtkOpenGLBufferObject::ObjectType type = vtkOpenGLBufferObject::ArrayBuffer)
      : device_(source.device()),
        source_(reinterpret_cast<const std::byte*>(source.data())),
        bytes_(source.bytes()),
        type_(type) {}

  /// Carries the copy forward, and says whether it is complete. An upload advances by a piece
  /// for each call, so that a large one does not hold up the GUI thread.
  /// This, `release` and the destructor need the view's context to be current.
  bool fill(TransferRoute& route);
  void release();

  [[nodiscard]] vtkOpenGLBufferObject* object() const { return object_; }

 private:
  bool fill_directly(TransferRoute& route);
  void upload_piece(TransferRoute& route);

  gpu::Device* device_;
  const std::byte* source_;
  std::size_t bytes_;
  vtkOpenGLBufferObject::ObjectType type_;
  std::size_t filled_ = 0;
  vtkNew<vtkOpenGLBufferObject> object_;
};

}  // namespace urchin::ui
