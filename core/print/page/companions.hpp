#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace urchin::print {

/// Finds the files that go with the images of one folder, such as NAME.gt.txt, whatever the case of their
/// endings. It lists the folder once, however many images are asked about.
class Companions {
 public:
  explicit Companions(const std::filesystem::path& folder);

  /// Those of NAME.urchin.xml, NAME.alto.xml and NAME.xml that exist, in that order.
  [[nodiscard]] std::vector<std::filesystem::path> altos_of(const std::filesystem::path& image) const;
  /// NAME.gt.txt; empty if there is none.
  [[nodiscard]] std::filesystem::path transcription_of(const std::filesystem::path& image) const;
  /// NAME.txt, likewise.
  [[nodiscard]] std::filesystem::path text_of(const std::filesystem::path& image) const;

 private:
  /// The files named `stem`, which is a path in the folder, and then `ending` in any case. `ending` is in
  /// lower case, and that spelling comes first.
  [[nodiscard]] std::vector<std::filesystem::path> named(const std::filesystem::path& stem,
                                                         std::string_view ending) const;

  std::vector<std::string> names_;  ///< Sorted.
};

}  // namespace urchin::print
