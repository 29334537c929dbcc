#include "core/parameter.hpp"

namespace urchin {

std::string Parameter::text() const {
  if (const auto* choices = std::get_if<Choices>(&domain))
    return std::string(choices->at(static_cast<std::size_t>(get())).word);
  const bool automatic = std::get<IntegerRange>(domain).may_be_automatic && get() == IntegerRange::automatic;
  return automatic ? "auto" : std::to_string(get());
}

Parameter backend_parameter(BackendChoice& choice) {
  return bind_parameter(choice, "backend", "Run on",
                        "Where to compute; auto takes an NVIDIA card if there is one, else the CPU",
                        Choices{{"auto", "Best available"}, {"cuda", "NVIDIA card"}, {"cpu", "CPU"}});
}

}  // namespace urchin
