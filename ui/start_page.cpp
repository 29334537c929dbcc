#include "ui/start_page.hpp"

#include <QIcon>
#include <QPushButton>
#include <QVBoxLayout>
#include <ranges>

#include "ui/widgets.hpp"

namespace urchin::ui {

StartPage::StartPage()
    : card_grid_(new QGridLayout),
      recent_heading_(plain_label(tr("RECENT FILES"), "heading")),
      recent_(new QGridLayout) {
  auto* logo = new QLabel;
  logo->setPixmap(QIcon(":/icons/urchin.svg").pixmap(QSize(72, 72), devicePixelRatio()));
  auto* open = new QPushButton(tr("Open a file…"));
  open->setDefault(true);
  open->setMinimumWidth(200);
  connect(open, &QPushButton::clicked, this, &StartPage::open_requested);
  card_grid_->setSpacing(10);
  card_grid_->setAlignment(Qt::AlignCenter);

  setWidget(new QWidget);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  auto* column = new QVBoxLayout(widget());
  column->setSpacing(8);
  const auto add_centred = [column](QWidget* widget, int space_above) {
    column->addSpacing(space_above);
    column->addWidget(widget, 0, Qt::AlignHCenter);
  };
  column->addStretch(4);
  add_centred(logo, 0);
  add_centred(plain_label("Urchin", "brand"), 0);
  add_centred(plain_label(tr("From scans to oriented normals, meshes and measurements"), "tagline"), 0);
  add_centred(open, 16);
  add_centred(plain_label(tr("or drop one here"), "muted"), 0);
  add_centred(plain_label(tr("TRY A SAMPLE"), "heading"), 28);
  column->addSpacing(4);
  column->addLayout(card_grid_);
  add_centred(recent_heading_, 18);
  recent_->setAlignment(Qt::AlignCenter);
  recent_->setHorizontalSpacing(16);
  column->addLayout(recent_);
  column->addStretch(5);
}

void StartPage::resizeEvent(QResizeEvent* event) {
  arrange_cards();
  QScrollArea::resizeEvent(event);
}

/// In as few rows as will fit, of nearly equal length. A card spans two columns, so that a short row is
/// centred.
void StartPage::arrange_cards() {
  if (cards_.empty()) return;
  const auto count = static_cast<int>(cards_.size());
  const int fitting = std::max((width() - 30) / (cards_.front()->width() + card_grid_->spacing()), 1);
  const int rows = (count + fitting - 1) / fitting;
  const int length = (count + rows - 1) / rows;
  int index = 0;
  for (QWidget* const card : cards_) {
    const int gaps = std::max((index / length + 1) * length - count, 0);
    card_grid_->removeWidget(card);
    card_grid_->addWidget(card, index / length, 2 * (index % length) + gaps, 1, 2, Qt::AlignCenter);
    ++index;
  }
}

void StartPage::show_recent(const std::vector<std::filesystem::path>& files) {
  constexpr int columns = 3;
  constexpr int width = 248;
  while (const QLayoutItem* const item = recent_->takeAt(0)) {
    item->widget()->deleteLater();
    delete item;
  }
  for (const std::filesystem::path& file : files | std::views::take(2 * columns)) {
    auto* button =
        new QPushButton(fontMetrics()
                            .elidedText(to_qt(file.filename().string()), Qt::ElideMiddle, width - 40)
                            .replace('&', "&&"));
    button->setObjectName("recentFile");
    button->setToolTip(plain_tooltip(to_qt(file.string())));
    button->setCursor(Qt::PointingHandCursor);
    button->setFixedWidth(width);
    connect(button, &QPushButton::clicked, this, [this, file] { Q_EMIT file_chosen(file); });
    recent_->addWidget(button, recent_->count() / columns, recent_->count() % columns);
  }
  recent_heading_->setVisible(!files.empty());
}

void StartPage::add_sample(const SampleCard& sample) {
  constexpr QSize picture_size(152, 128);
  auto* picture = new QLabel;
  picture->setFixedSize(picture_size);
  QLabel* const description = plain_label(sample.description, "muted");
  description->setWordWrap(true);
  description->setAlignment(Qt::AlignTop);

  auto* card = new QPushButton;
  card->setObjectName("card");
  card->setAccessibleName(sample.title);
  card->setCursor(Qt::PointingHandCursor);
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(12, 12, 12, 10);
  column->setSpacing(4);
  column->addWidget(picture);
  column->addSpacing(6);
  column->addWidget(plain_label(sample.title, "cardTitle"));
  column->addWidget(description, 1);
  card->setFixedSize(picture_size + QSize(24, 46 + 4 * fontMetrics().height()));
  connect(card, &QPushButton::clicked, this, sample.open);
  cards_.push_back(card);
  arrange_cards();

  // The pool is destroyed, and so waits, before the labels are.
  ++pictures_due_;
  painters_.start([this, picture, paint = sample.picture, size = picture_size * devicePixelRatio(),
                   ratio = devicePixelRatio()] {
    QImage image = paint(size);
    image.setDevicePixelRatio(ratio);
    QMetaObject::invokeMethod(this, [this, picture, image] {
      picture->setPixmap(QPixmap::fromImage(image));
      --pictures_due_;
    });
  });
}

}  // namespace urchin::ui
