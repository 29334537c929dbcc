#include "core/parameter.hpp"

namespace urchin {

std::string_view Parameter::word() const {
  return std::get<Choices>(domain).at(static_cast<std::size_t>(get())).word;
}

Parameter backend_parameter(BackendChoice& choice) {
  return bind_parameter(choice, "backend", "Run on",
                        "Where to compute; auto takes an NVIDIA card if there is one, else the CPU",
                        Choices{{"auto", "Best available"}, {"cuda", "NVIDIA card"}, {"cpu", "CPU"}});
}

}  // namespace urchin
