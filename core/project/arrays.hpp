#pragma once

#include <functional>
#include <span>

#include "core/io/zip_writer.hpp"
#include "core/project/manifest.hpp"

// A project's columns as NumPy arrays.

namespace urchin::project {

/// The `.npy` file of an array. It refers to the column's values.
[[nodiscard]] ZipEntry npy_file_of(const NamedArray& array);

/// Reads a `.npy` file of one axis and `size` bytes. `read_next` fills its argument with the next of them.
[[nodiscard]] Field read_array(std::size_t size, const std::function<void(std::span<char>)>& read_next,
                               const Progress& progress);

}  // namespace urchin::project
