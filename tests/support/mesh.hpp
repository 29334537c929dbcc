#pragma once

#include <filesystem>

#include "tests/support/clouds.hpp"

namespace urchin::test {

/// Random points, even by area, on a plain OFF or OBJ mesh, with their faces' normals.
[[nodiscard]] SampledSurface sample_mesh(const std::filesystem::path& path, std::size_t count, unsigned seed);

}  // namespace urchin::test
