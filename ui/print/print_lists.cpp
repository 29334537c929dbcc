#include "ui/print/print_lists.hpp"

#include <QPainter>
#include <QVBoxLayout>

#include "core/text.hpp"
#include "ui/print/print_pictures.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

void make_tiled(QListWidget& list, const char* name) {
  list.setObjectName(name);
  list.setViewMode(QListView::IconMode);
  list.setMovement(QListView::Static);
  list.setResizeMode(QListView::Adjust);
  list.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

/// Qt would tint the chosen one's picture.
QIcon untinted(const QImage& picture) {
  QIcon icon(QPixmap::fromImage(picture));
  icon.addPixmap(QPixmap::fromImage(picture), QIcon::Selected);
  return icon;
}

constexpr int tile_side = 30;
constexpr int tile_pitch = 35;

/// Its forms side by side.
QImage tile_of(const print::Glyph& glyph, bool faint) {
  const int forms = static_cast<int>(glyph.forms.size());
  const QRectF whole(0, 0, tile_side + tile_pitch * (forms - 1), tile_side);
  QImage tile(whole.size().toSize() * 2, QImage::Format_ARGB32_Premultiplied);
  tile.setDevicePixelRatio(2);
  tile.fill(Qt::transparent);
  QPainter painter(&tile);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.setOpacity(faint ? 0.5 : 1);
  painter.setPen(Qt::NoPen);
  painter.setBrush(print_colours::paper);
  painter.drawRoundedRect(whole, 4, 4);
  painter.setOpacity(faint ? 0.65 : 1);
  for (std::size_t index = 0; index < glyph.forms.size(); ++index) {
    const auto form = static_cast<std::uint8_t>(index);
    const auto width = static_cast<std::uint8_t>(std::lround(glyph.forms[form].width_mean));
    painter.drawImage(QRectF(tile_pitch * form + (tile_side - width) / 2.0, 0, width, tile_side),
                      template_picture(glyph, {.width = width, .form = form}, print_colours::ink));
  }
  return tile;
}

}  // namespace

Gallery::Gallery(PrintDocument& document) : document_(document) {
  make_tiled(*this, "gallery");
  setIconSize({print::most_forms * tile_pitch, tile_side});
  connect(&document, &PrintDocument::font_changed, this, &Gallery::fill);
  connect(&document, &PrintDocument::glyph_chosen, this, &Gallery::show_choice);
  connect(this, &QListWidget::itemSelectionChanged, this, [this] {
    const QModelIndexList chosen = selectedIndexes();
    document_.choose_glyph(chosen.empty() ? std::nullopt
                                          : std::optional<std::size_t>(chosen.front().row() + 1));
  });
}

void Gallery::fill() {
  const QSignalBlocker quiet(this);
  clear();
  const std::span glyphs = std::span(document_.font().glyphs).subspan(1);
  const bool learned = std::ranges::any_of(glyphs, &print::Glyph::samples);
  for (const print::Glyph& glyph : glyphs) {
    auto* tile = new QListWidgetItem(untinted(tile_of(glyph, learned && glyph.samples() == 0)), {}, this);
    const QString origin = glyph.samples() > 0
                               ? tr("learned from %1").arg(to_qt(counted(glyph.samples(), "impression")))
                               : tr("drawn, not learned");
    tile->setSizeHint({tile_pitch * static_cast<int>(glyph.forms.size()), tile_pitch});
    tile->setData(Qt::AccessibleTextRole, name_of(glyph));
    tile->setToolTip(plain_tooltip(tr("“%1”, %2").arg(name_of(glyph), origin)));
  }
  show_choice();
}

void Gallery::show_choice() {
  const QSignalBlocker quiet(this);
  setCurrentRow(static_cast<int>(document_.glyph().value_or(0)) - 1, QItemSelectionModel::ClearAndSelect);
}

OccurrencePanel::OccurrencePanel(PrintDocument& document)
    : document_(document), caption_(paragraph({}, "muted")), crops_(new QListWidget) {
  make_tiled(*crops_, "occurrences");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 4, 0, 0);
  caption_->setContentsMargins(14, 0, 14, 0);
  column->addWidget(caption_);
  column->addWidget(crops_, 1);
  connect(&document, &PrintDocument::changed, this, &OccurrencePanel::fill);
  connect(&document, &PrintDocument::glyph_chosen, this, &OccurrencePanel::fill);
  const auto point_out = [this](const QListWidgetItem* item) {
    if (item != nullptr) document_.point_out(occurrences_.at(static_cast<std::size_t>(crops_->row(item))));
  };
  connect(crops_, &QListWidget::currentItemChanged, this, point_out);
  connect(crops_, &QListWidget::itemClicked, this, point_out);
  fill();
}

void OccurrencePanel::fill() {
  constexpr std::size_t most = 400;
  constexpr std::size_t near_misses = 24;
  constexpr int largest_crop = 220;
  const QSignalBlocker quiet(crops_);
  crops_->clear();
  occurrences_.clear();
  const std::optional<std::size_t> glyph = document_.glyph();
  if (!glyph || !document_.is_read()) {
    caption_->setText(
        tr("Choose a template to see its heat on the page, and the places where it fits best."));
    return;
  }
  const PrintState& state = document_.state();
  occurrences_ = print::occurrences_of(state.reading(), *glyph, most);
  const auto others =
      std::ranges::find(occurrences_, false, &print::Occurrence::was_read) - occurrences_.begin();
  occurrences_.resize(std::min(occurrences_.size(), static_cast<std::size_t>(others) + near_misses));

  QSize largest(1, 1);
  for (const print::Occurrence& found : occurrences_) {
    const QRect box = outline_of(state.page.lines[found.line], found.placed).boundingRect().toAlignedRect();
    const int margin = box.height() / 12;
    QImage crop = state.pyramid->front()
                      .copy(box.adjusted(-margin, 0, margin, 0) & state.pyramid->front().rect())
                      .convertToFormat(QImage::Format_ARGB32_Premultiplied);
    crop.setDevicePixelRatio(devicePixelRatio());
    if (!found.was_read && !crop.isNull()) {
      QPainter fader(&crop);
      fader.setCompositionMode(QPainter::CompositionMode_DestinationIn);
      fader.fillRect(crop.rect(), QColor(0, 0, 0, 115));
    }
    largest = largest.expandedTo(crop.deviceIndependentSize().toSize());
    auto* item = new QListWidgetItem(untinted(crop), QString::number(qRound(found.placed.fit.heat)), crops_);
    item->setToolTip(tr("Line %1, column %2%3")
                         .arg(QString::number(found.line + 1), QString::number(found.placed.column),
                              found.was_read ? QString() : tr("; read as something else")));
  }
  crops_->setIconSize(largest.boundedTo({largest_crop, largest_crop}));
  crops_->setGridSize(crops_->iconSize().expandedTo({30, 0}) + QSize(7, fontMetrics().height() + 10));
  for (int row = 0; row < crops_->count(); ++row) crops_->item(row)->setSizeHint(crops_->gridSize());
  std::size_t read = 0;
  for (const auto& line : state.lines)
    read += static_cast<std::size_t>(std::ranges::count(line->glyphs, *glyph, &print::PlacedGlyph::glyph));
  caption_->setText(
      tr("%1 was read %2. The best come first; then, pale, the best fits that were read otherwise.")
          .arg("“" + name_of(document_.font().glyphs[*glyph]) + "”", to_qt(counted(read, "time"))));
}

}  // namespace urchin::ui
