#include "ui/print/print_state.hpp"

#include <cstring>

#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "gpu/crew.hpp"
#include "gpu/print/learning.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

FontMaker font_in(const std::filesystem::path& path) {
  return [path](gpu::Device& /*device*/, Progress& progress, Notes& /*notes*/) {
    return print::read_font(path, progress);
  };
}

FontMaker font_drawn_from(const std::filesystem::path& path) {
  return [path](gpu::Device& /*device*/, Progress& progress, Notes& notes) {
    return progress.stage(
        "draw", [&] { return print::font_from_path(path, print::usual_characters(), progress, notes); });
  };
}

FontMaker font_learned_from(const std::filesystem::path& folder) {
  return [folder](gpu::Device& device, Progress& progress, Notes& notes) {
    const print::TrainingSet training =
        progress.stage("transcriptions", [&] { return print::read_training_set(folder, progress, notes); });
    print::Font font = print::learn_font(device, training.lines, print::starter_font(), progress, notes).font;
    font.name = print::name_of_folder(folder);
    return font;
  };
}

QImage to_qt(const print::GreyImage& image) {
  const QImage view(image.pixels.data(), image.width, image.height, image.width, QImage::Format_Grayscale8);
  QImage own = view.copy();
  if (own.isNull()) throw std::bad_alloc();
  return own;
}

PrintState with_page(PrintState state, print::Page page, Notes notes) {
  constexpr int smallest = 400;
  Pyramid pyramid{to_qt(page.scan->grey)};
  while (std::max(pyramid.back().width(), pyramid.back().height()) > smallest) {
    const QSize half = (pyramid.back().size() / 2).expandedTo({1, 1});
    pyramid.push_back(pyramid.back().scaled(half, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  }
  state.pyramid = std::make_shared<const Pyramid>(std::move(pyramid));
  state.title = to_qt(page.path.filename().string());
  state.found_lines = page.lines;
  state.page = std::move(page);
  state.page_notes = std::move(notes);
  state.lines.clear();
  return state;
}

PrintState with_reader(PrintState state, const Placement& placement, const FontMaker& maker,
                       std::span<const std::string> text, Progress& progress) {
  const std::shared_ptr<gpu::Device> device = gpu::Crew(placement).device(0).shared_from_this();
  print::Font font;
  if (maker) {
    state.font_notes.clear();
    font = maker(*device, progress, state.font_notes);
  } else {
    font = state.reader ? state.reader->font() : progress.stage("font", print::starter_font);
  }
  state.reader = progress.stage("templates", [&] {
    return std::make_shared<const print::Reader>(*device, std::move(font), text, progress, state.font_notes);
  });
  state.backend = placement.backend;
  state.lines.clear();
  return state;
}

PrintState with_lines_read(PrintState state, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const auto earlier = std::exchange(state.lines, {});
  if (earlier.empty() && !state.found_lines.empty()) state.page.lines = state.found_lines;
  print::Page unread = state.page;
  unread.lines.clear();
  for (const print::TextLine& line : state.page.lines) {
    const auto kept = std::ranges::find_if(earlier, [&line](const auto& read) { return read->line == line; });
    state.lines.push_back(kept == earlier.end() ? nullptr : *kept);
    if (kept == earlier.end()) unread.lines.push_back(line);
  }
  const auto fresh = progress.stage("read", [&] { return state.reader->read(unread, progress); });
  auto next = fresh.begin();
  for (std::size_t index = 0; index < state.lines.size(); ++index) {
    if (!state.lines[index]) state.lines[index] = *next++;
    state.page.lines[index] = state.lines[index]->line;
  }
  if (earlier.empty()) state.milliseconds = milliseconds_since(start);
  return state;
}

}  // namespace urchin::ui
