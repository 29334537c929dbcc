#include "core/error.hpp"
#include "gpu/gl_link.hpp"
#include "gpu/runtime/cards.hpp"

namespace urchin::gpu {

DeviceSurvey survey_cuda() {
  return {.devices = {}, .why_no_cuda = "this Urchin was built without CUDA; build it with URCHIN_CUDA=ON"};
}

std::shared_ptr<Device> open_card(const DeviceInfo& /*card*/) { throw Error(survey_cuda().why_no_cuda); }

GlLink link_to_gl_buffer(Device& /*device*/, unsigned /*handle*/) {
  throw Error("the data is in the CPU's memory");
}

}  // namespace urchin::gpu
