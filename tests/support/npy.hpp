#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace urchin::test {

/// The bytes of a `.npy` file, as NumPy writes them.
template <class T>
std::string npy_file(const std::string& type, const std::string& shape, const std::vector<T>& values,
                     bool by_column = false, int version = 1) {
  std::string header = "{'descr': '" + type + "', 'fortran_order': " + (by_column ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  header += std::string(63 - (8 + length_bytes + header.size()) % 64, ' ') + '\n';
  const auto length = static_cast<std::uint32_t>(header.size());
  return "\x93NUMPY" + std::string{static_cast<char>(version), 0} +
         std::string(reinterpret_cast<const char*>(&length), length_bytes) + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

}  // namespace urchin::test
