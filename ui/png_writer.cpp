#include "ui/png_writer.hpp"

#include <QBuffer>

#include "core/error.hpp"
#include "core/io/extension.hpp"

namespace urchin::ui {

void write_png(OutputFile& file, const QImage& picture) {
  if (extension_of(file.path()) != ".png") throw FileError(file.path(), "a picture is written as .png");
  QByteArray png;
  QBuffer buffer(&png);
  if (!picture.save(&buffer, "PNG")) throw FileError(file.path(), "the picture could not be encoded");
  file.write({png.constData(), static_cast<std::size_t>(png.size())});
}

void write_png(const std::filesystem::path& path, const QImage& picture) {
  OutputFile file(path);
  write_png(file, picture);
  file.commit();
}

}  // namespace urchin::ui
