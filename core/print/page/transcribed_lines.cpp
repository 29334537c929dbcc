#include "core/print/page/transcribed_lines.hpp"

#include <format>

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/page/companions.hpp"
#include "core/print/page/page.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

/// Someone's transcription comes before Urchin's own reading.
std::filesystem::path alto_to_learn(const std::vector<std::filesystem::path>& altos, Notes& notes) {
  if (const auto found = std::ranges::find_if(altos, is_transcription); found != altos.end()) return *found;
  if (altos.empty()) return {};
  notes.push_back(printable(altos.front().filename().string()) +
                  " is no one's transcription, so its errors are learned too");
  return altos.front();
}

/// Says why not, if the image gives no transcribed line.
std::string add_transcribed_lines(const std::filesystem::path& image, const Companions& companions,
                                  TrainingSet& training, const Progress& progress, Notes& notes) {
  std::filesystem::path transcription = companions.transcription_of(image);
  if (transcription.empty() && std::ranges::none_of(companions.altos_of(image), is_transcription))
    transcription = companions.text_of(image);
  const std::filesystem::path companion =
      transcription.empty() ? alto_to_learn(companions.altos_of(image), notes) : transcription;
  if (companion.empty()) return "there is no .txt, .gt.txt or ALTO file of that name";
  training.files.insert(training.files.end(), {image, companion});
  const std::vector<std::string> text =
      transcription.empty() ? std::vector<std::string>() : read_text(transcription, progress);
  if (!transcription.empty() && text.empty()) return "its transcription is empty";
  const LineSource source = text.size() == 1 ? LineSource::one : LineSource::automatic;
  Page page = read_page(image, source, progress, notes, transcription.empty() ? companion : "");
  if (page.lines.empty()) return "it is blank";
  if (!text.empty() && text.size() != page.lines.size())
    return std::format("it has {}, and its transcription has {}", counted(page.lines.size(), "line"),
                       text.size());
  const std::size_t before = training.lines.size();
  for (std::size_t index = 0; index < page.lines.size(); ++index) {
    const std::string& line_text = text.empty() ? page.lines[index].transcription : text[index];
    if (characters_of(line_text).empty()) continue;
    const std::string name = printable(image.filename().string()) +
                             (page.lines.size() > 1 ? std::format(", line {}", index + 1) : "");
    training.lines.push_back({name, line_text, jittered_strips(page.scan->darkness, page.lines[index])});
  }
  return training.lines.size() == before ? "its ALTO file has no text" : "";
}

}  // namespace

std::vector<Strip> jittered_strips(const GreyImage& darkness, const TextLine& line) {
  std::vector<Strip> strips{cut_strip(darkness, line)};
  for (const auto& [across, down, scale] : {std::array{0.5, 0.35, 1.02}, {0.25, -0.35, 0.98}}) {
    TextLine moved = line;
    const Point step = line.at(across, down) - line.at(0, 0);
    for (Point& knot : moved.baseline) knot = knot + step;
    moved.x_height *= scale;
    strips.push_back(cut_strip(darkness, moved));
  }
  return strips;
}

TrainingSet read_training_set(const std::filesystem::path& folder, const Progress& progress, Notes& notes) {
  std::vector<std::filesystem::path> images = files_in(folder);
  std::erase_if(images, [](const std::filesystem::path& path) { return !is_image_name(path); });
  if (images.empty()) throw FileError(folder, "has no PNG, JPEG or TIFF images to learn from");
  const Companions companions(folder);
  TrainingSet training;
  std::string first_reason;
  for (std::size_t index = 0; index < images.size(); ++index) {
    progress.advance(index, images.size());
    // Its own progress would run back and forth on the bar.
    const std::string reason = add_transcribed_lines(images[index], companions, training, Progress(), notes);
    if (reason.empty()) continue;
    const std::string remark =
        std::format("{}, because {}", printable(images[index].filename().string()), reason);
    notes.push_back("left out " + remark);
    if (first_reason.empty()) first_reason = remark;
  }
  if (training.lines.empty())
    throw FileError(folder, "no image here can be learned from; not " + first_reason);
  return training;
}

}  // namespace urchin::print
