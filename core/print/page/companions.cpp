#include "core/print/page/companions.hpp"

#include <algorithm>
#include <iterator>

#include "core/io/extension.hpp"
#include "core/text.hpp"

namespace urchin::print {

// A folder may let its files be opened and not listed. Then `named` still finds the lower-case spelling.
Companions::Companions(const std::filesystem::path& folder) {
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, failure), end;
       !failure && entry != end; entry.increment(failure))
    names_.push_back(entry->path().filename().string());
  std::ranges::sort(names_);
}

std::vector<std::filesystem::path> Companions::named(const std::filesystem::path& stem,
                                                     std::string_view ending) const {
  std::vector<std::filesystem::path> found{std::filesystem::path(stem) += ending};
  const std::string name = stem.filename().string();
  for (auto other = std::ranges::lower_bound(names_, name + '.');
       other != names_.end() && other->starts_with(name + '.'); ++other) {
    const std::string spelling = other->substr(name.size());
    if (spelling != ending && lower_case(spelling) == ending)
      found.push_back(std::filesystem::path(stem) += spelling);
  }
  std::error_code unknown;
  std::erase_if(found,
                [&](const std::filesystem::path& path) { return !std::filesystem::exists(path, unknown); });
  return found;
}

std::vector<std::filesystem::path> Companions::altos_of(const std::filesystem::path& image) const {
  const std::filesystem::path stem = std::filesystem::path(image).replace_extension();
  std::vector<std::filesystem::path> found;
  for (const char* ending : {".urchin.xml", ".alto.xml", ".xml"})
    std::ranges::move(named(stem, ending), std::back_inserter(found));
  return found;
}

std::filesystem::path Companions::transcription_of(const std::filesystem::path& image) const {
  std::filesystem::path stem = std::filesystem::path(image).replace_extension();
  std::vector<std::filesystem::path> found = named(stem, ".gt.txt");
  // OCRopus leaves NAME.bin.png and NAME.nrm.png beside NAME.gt.txt.
  if (found.empty() && (extension_of(stem) == ".bin" || extension_of(stem) == ".nrm"))
    found = named(stem.replace_extension(), ".gt.txt");
  return found.empty() ? std::filesystem::path() : found.front();
}

std::filesystem::path Companions::text_of(const std::filesystem::path& image) const {
  const std::vector<std::filesystem::path> found =
      named(std::filesystem::path(image).replace_extension(), ".txt");
  return found.empty() ? std::filesystem::path() : found.front();
}

}  // namespace urchin::print
