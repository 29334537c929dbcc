#pragma once

#include <algorithm>
#include <format>
#include <numeric>

#include "core/print/characters.hpp"
#include "core/print/page/sample_page.hpp"
#include "tests/support/files.hpp"

namespace urchin::test {

inline print::GreyImage printed(const std::vector<std::string>& lines, const print::PageStyle& style = {},
                                print::Typeface::BuiltIn face = print::Typeface::BuiltIn::serif) {
  return print_page(print::Typeface(face), lines, style);
}

/// In the characters of `few_characters`.
inline std::vector<std::string> three_lines() {
  return {"the hen and the hare", "ran to the other shore", "and there rested"};
}
inline constexpr const char* few_characters = "adehnorst";

/// Each line as NAME.png with NAME.gt.txt, in a folder of that name.
inline std::filesystem::path write_transcribed_lines(Scratch& scratch, const std::string& folder,
                                                     const std::vector<std::string>& lines) {
  std::filesystem::create_directory(scratch.path(folder));
  for (unsigned index = 0; index < lines.size(); ++index) {
    scratch.write(std::format("{}/{:02}.png", folder, index),
                  encode_png(printed({lines[index]}, {.wear = 0.6, .seed = index + 1})));
    scratch.write(std::format("{}/{:02}.gt.txt", folder, index), lines[index] + '\n');
  }
  return scratch.path(folder);
}

/// Insertions, deletions and substitutions of characters.
inline std::size_t edit_distance(std::string_view read, std::string_view truth) {
  const std::vector<std::string> wanted = print::characters_of(truth);
  std::vector<std::size_t> costs(wanted.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const std::string& character : print::characters_of(read)) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      const std::size_t cost =
          std::min({costs[index] + 1, costs[index + 1] + 1, diagonal + (character == wanted[index] ? 0 : 1)});
      diagonal = std::exchange(costs[index + 1], cost);
    }
  }
  return costs.back();
}

inline double percent_wrong(std::string_view read, std::string_view truth) {
  return 100.0 * static_cast<double>(edit_distance(read, truth)) /
         static_cast<double>(print::characters_of(truth).size());
}

}  // namespace urchin::test
