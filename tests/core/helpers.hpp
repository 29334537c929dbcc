#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "core/cloud/formats.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

using Values = std::vector<double>;

template <class T>
std::string packed(T value, bool big_endian = false) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (big_endian) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

inline cloud::PointCloud parse(const char* name, std::string_view contents, Notes& notes) {
  return cloud::parse_cloud(name, contents, Progress(), notes);
}

inline cloud::PointCloud parse(const char* name, std::string_view contents) {
  Notes notes;
  return parse(name, contents, notes);
}

/// The message with which these contents are refused.
inline QString refusal_of(const char* name, std::string_view contents) {
  return error_from([&] { parse(name, contents); });
}

/// `points` after being written to a file of this name and read again.
inline cloud::PointCloud through(const std::string& name, const cloud::PointCloud& points, Notes& notes,
                                 Encoding encoding = Encoding::binary) {
  const Scratch scratch;
  cloud::CloudWriter(scratch.path(name), encoding).write(points, Progress(), notes);
  return load(scratch.path(name));
}

inline QString joined_notes(const Notes& notes) {
  QString text;
  for (const std::string& note : notes) text += QString::fromStdString(note) + '\n';
  return text;
}

}  // namespace urchin::test
