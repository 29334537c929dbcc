#include "ui/file_names.hpp"

#include <QStringDecoder>
#include <algorithm>

namespace urchin::ui {
namespace {

constexpr char32_t escaped_bytes = 0xDC00;

/// The length of the UTF-8 character that `bytes` start with; 0 if they start with none.
qsizetype character_length(QByteArrayView bytes) {
  for (qsizetype length = 1; length <= std::min<qsizetype>(bytes.size(), 4); ++length) {
    if (bytes.first(length).isValidUtf8()) return length;
  }
  return 0;
}

}  // namespace

QString from_path(const std::filesystem::path& path) {
  // Left to itself, Qt drops a leading U+FEFF.
  QStringDecoder decode(QStringDecoder::Utf8, QStringDecoder::Flag::ConvertInitialBom);
  QString text;
  for (QByteArrayView rest(path.native()); !rest.empty();) {
    const qsizetype length = character_length(rest);
    text += length > 0 ? QString(decode(rest.first(length)))
                       : QString(QChar(escaped_bytes + static_cast<unsigned char>(rest.front())));
    rest = rest.sliced(std::max<qsizetype>(length, 1));
  }
  return text;
}

std::filesystem::path to_path(const QString& text) {
  std::string bytes;
  for (qsizetype place = 0; place < text.size();) {
    const QChar unit = text[place];
    const qsizetype length = unit.isHighSurrogate() ? 2 : 1;
    if (unit.isLowSurrogate()) {
      bytes += static_cast<char>(unit.unicode() - escaped_bytes);
    } else {
      bytes += text.mid(place, length).toStdString();
    }
    place += length;
  }
  return bytes;
}

std::vector<std::filesystem::path> to_paths(const QStringList& texts) {
  std::vector<std::filesystem::path> paths;
  for (const QString& text : texts) paths.push_back(to_path(text));
  return paths;
}

std::filesystem::path path_of_url(const QUrl& url) {
  if (!url.isLocalFile()) return {};
  const std::string host = url.host().isEmpty() ? "" : "//" + url.host().toStdString();
  return host + QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

QString stored_form(const std::filesystem::path& path) {
  const QByteArray bytes = QByteArray::fromStdString(path.native());
  return QString::fromUtf8(bytes.isValidUtf8() ? bytes
                                               : QByteArray("file://" + bytes.toPercentEncoding("/")));
}

std::filesystem::path path_of_stored(const QString& stored) {
  return stored.startsWith("file://") ? path_of_url(QUrl(stored)) : to_path(stored);
}

}  // namespace urchin::ui
