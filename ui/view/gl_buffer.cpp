#include "ui/view/gl_buffer.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::ui {

void TransferRoute::require_interop() const {
  if (!interop_allowed) throw Error("interop is switched off");
}

void allocate_gl_buffer(vtkOpenGLBufferObject& buffer, std::size_t bytes,
                        vtkOpenGLBufferObject::ObjectUsage usage) {
  if (!buffer.Allocate(bytes, vtkOpenGLBufferObject::ArrayBuffer, usage) ||
      QOpenGLContext::currentContext()->functions()->glGetError() == GL_OUT_OF_MEMORY)
    throw OutOfMemory("the graphics card has no room for " + byte_size(bytes) + " more");
}

std::size_t GlBuffer::fill(TransferRoute& route) {
  if (filled()) return 0;
  if (filled_ == 0) allocate_gl_buffer(*object_, bytes_, vtkOpenGLBufferObject::StaticDraw);
  if (device_ == nullptr) {
    TransferRoute unreported;
    return upload_piece(unreported);
  }
  return filled_ == 0 && fill_directly(route) ? bytes_ : upload_piece(route);
}

void GlBuffer::release() {
  object_->ReleaseGraphicsResources();
  filled_ = 0;
}

bool GlBuffer::fill_directly(TransferRoute& route) {
  try {
    route.require_interop();
    device_->copy_to_gl_buffer(static_cast<unsigned>(object_->GetHandle()), source_, bytes_);
  } catch (const Error& error) {
    route.why_uploaded = error.what();
    return false;
  }
  filled_ = bytes_;
  route.direct_bytes += bytes_;
  return true;
}

std::size_t GlBuffer::upload_piece(TransferRoute& route) {
  const std::size_t size = std::min(gpu::transfer_piece_bytes, bytes_ - filled_);
  const std::byte* piece = source_ + filled_;
  RawVector<std::byte> staging;
  if (device_ != nullptr && device_->backend() != gpu::Backend::cpu) {
    staging.resize(size);
    device_->download(staging.data(), piece, size);
    piece = staging.data();
  }
  if (!object_->UploadRange(piece, static_cast<std::ptrdiff_t>(filled_), size,
                            vtkOpenGLBufferObject::ArrayBuffer)) {
    throw Error("uploading to the graphics card failed: " + object_->GetError());
  }
  filled_ += size;
  route.uploaded_bytes += size;
  return size;
}

}  // namespace urchin::ui
