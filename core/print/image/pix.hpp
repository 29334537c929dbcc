#pragma once

#include <memory>
#include <new>

#include <leptonica/allheaders.h>

#include "core/print/image/image.hpp"

// Between Leptonica's images and ours.

namespace urchin::print {

struct DestroyPix {
  void operator()(PIX* pix) const { pixDestroy(&pix); }
};
using OwnedPix = std::unique_ptr<PIX, DestroyPix>;

/// For the result of an operation that fails only for want of memory.
[[nodiscard]] inline OwnedPix own(PIX* pix) {
  if (pix == nullptr) throw std::bad_alloc();
  return OwnedPix(pix);
}

[[nodiscard]] OwnedPix to_pix(const GreyImage& image);
/// Of one with eight bits and no colour map.
[[nodiscard]] GreyImage from_pix(PIX& pix);

}  // namespace urchin::print
