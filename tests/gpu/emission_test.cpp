#include <cstring>

#include "core/print/font/font_sources.hpp"
#include "gpu/print/scorer.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/templates.hpp"

namespace urchin::test {
namespace {

template <class T>
bool same_bytes(const gpu::Buffer<T>& a, const gpu::Buffer<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span<const T>(a.download())),
                            std::as_bytes(std::span<const T>(b.download())));
}

}  // namespace

class EmissionTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void scores_equal_a_plain_loop_data() {
    QTest::addColumn<int>("length");
    QTest::addColumn<double>("ink");
    QTest::addColumn<double>("obscured");
    QTest::addColumn<float>("contrast");
    for (const int length : {0, 1, 7, 29, 30, 64, 257, 560})
      QTest::addRow("%d columns", length) << length << 0.3 << 0.1 << 8.0F;
    QTest::addRow("nothing obscured") << 130 << 0.3 << 0.0 << 8.0F;
    QTest::addRow("all obscured") << 40 << 0.3 << 1.0 << 8.0F;
    QTest::addRow("all ink, and the strongest templates") << 40 << 1.0 << 0.0 << 40.0F;
    QTest::addRow("all paper, and the faintest") << 40 << 0.0 << 0.0 << 0.001F;
  }
  void scores_equal_a_plain_loop() {
    QFETCH(const int, length);
    QFETCH(const double, ink);
    QFETCH(const double, obscured);
    QFETCH(const float, contrast);
    const auto device = open_chosen_device();
    const print::Strip strip = random_strip(static_cast<std::size_t>(length), ink, obscured, 1);
    // Between them the two banks have every width, and lack every width.
    for (const int parity : {0, 1}) {
      const print::Templates templates = random_templates(
          [parity](int width) { return (width + parity) % 2 * (width == 3 ? 190 : 1 + 5 * width % 37); },
          contrast, 2);
      const RawVector<float> scores =
          print::Bank(*device, templates).scores(print::DeviceStrip(*device, strip)).download();
      std::size_t next = 0;
      for (int width = 1; width <= print::widest_template; ++width) {
        for (std::size_t at = 0; at < strip.size() * templates.count(width); ++at, ++next) {
          const std::size_t column = at / templates.count(width);
          if (std::cmp_greater(column, length - width)) {
            QVERIFY(scores.at(next) == -INFINITY);
          } else {
            const double truth = plain_score(templates, width, at % templates.count(width), strip, column);
            QVERIFY(std::abs(scores.at(next) - truth) <= 1e-6 * std::abs(truth));
          }
        }
      }
      QCOMPARE(next, scores.size());
    }
  }

  void a_perfect_fit_keeps_its_digits() {
    const print::Strip strip = random_strip(30, 0.5, 0, 3);
    print::Templates templates;
    for (const print::Column& column : strip) {
      for (unsigned row = 0; row < print::strip_rows; ++row) {
        const double logit = (((column.black >> row) & 1U) != 0 ? 1 : -1) * (6 + 0.1 * row);
        templates.of(30).white.push_back(static_cast<float>(-std::log1p(std::exp(logit))));
        templates.of(30).black.push_back(static_cast<float>(-std::log1p(std::exp(-logit))));
      }
    }
    const auto device = open_chosen_device();
    const float score =
        print::Bank(*device, templates).scores(print::DeviceStrip(*device, strip)).download_at(0);
    QCOMPARE_LT(std::abs(score / plain_score(templates, 30, 0, strip, 0) - 1), 1e-5);
  }

  void the_fused_path_keeps_each_glyphs_best_in_a_fraction_of_the_memory() {
    Notes notes;
    const print::Font font = font_from_faces(std::array{print::Typeface(print::Typeface::BuiltIn::serif)},
                                             print::characters_of("aimW."), Progress(), notes);
    const auto device = open_chosen_device();
    const print::Scorer scorer(*device, font, Progress());
    const print::Strip strip = random_strip(600, 0.2, 0.05, 4);
    const std::size_t before = device->bytes_in_use();
    const RawVector<print::Fit> fits = scorer.best_of_glyphs(strip, scorer.best_of_runs(strip)).download();
    QCOMPARE_LT(device->peak_bytes() - before, scorer.bank().size() * strip.size() * sizeof(float) / 8);

    const print::Templates templates = templates_of(font);
    std::vector<double> best(fits.size(), -std::numeric_limits<double>::infinity());
    std::array<std::size_t, print::widest_template + 1> numbers{};
    for (const print::Run& run : scorer.runs()) {
      for (int offset = -5; offset <= 5; ++offset, ++numbers.at(run.width)) {
        for (std::size_t column = 0; column + run.width <= strip.size(); ++column) {
          // The first template of each width is the space's, which is the background.
          const double heat = plain_score(templates, run.width, numbers.at(run.width), strip, column) -
                              plain_score(templates, run.width, 0, strip, column);
          const std::size_t at = run.glyph * strip.size() + column;
          best[at] = std::max(best[at], heat);
          if (std::tuple<int, int, int>(fits[at].width, fits[at].exposure, fits[at].offset) ==
              std::tuple<int, int, int>(run.width, run.exposure, offset))
            QVERIFY(std::abs(fits[at].heat - heat) < 0.005);
        }
      }
    }
    for (std::size_t at = 0; at < fits.size(); ++at)
      QVERIFY(fits[at].heat == best[at] || std::abs(fits[at].heat - best[at]) < 0.005);
  }

  void cuda_gives_the_bytes_of_the_cpu() {
    if (chosen_backend() != BackendChoice::cuda) QSKIP("this compares CUDA with the CPU");
    const auto card = open_chosen_device();
    const auto host = gpu::open_device(BackendChoice::cpu);
    const print::Scorer ours(*card, print::starter_font(), Progress());
    const print::Scorer theirs(*host, print::starter_font(), Progress());
    for (const std::size_t length : {5U, 300U, 1700U}) {
      const print::Strip strip = random_strip(length, 0.2, length == 300 ? 0 : 0.02, 5);
      QVERIFY(same_bytes(ours.bank().scores(print::DeviceStrip(*card, strip)),
                         theirs.bank().scores(print::DeviceStrip(*host, strip))));
      QVERIFY(same_bytes(ours.best_of_runs(strip), theirs.best_of_runs(strip)));
      QVERIFY(same_bytes(ours.best_of_glyphs(strip, ours.best_of_runs(strip)),
                         theirs.best_of_glyphs(strip, theirs.best_of_runs(strip))));
    }
  }

  void what_cannot_be_scored_says_why() {
    const auto device = open_chosen_device();
    print::Templates templates = random_templates([](int) { return 1; }, 3, 6);
    const print::DeviceStrip strip(*device, random_strip(9, 0.5, 0, 7));
    QVERIFY(print::Bank(*device, {}).scores(strip).empty());
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(print::Bank(*device, templates).best_of_runs(strip)); }),
        "runs of eleven");
    VERIFY_CONTAINS(error_from([&] { print::DeviceStrip(*device, {{1, 1}}); }), "both paper and ink");
    VERIFY_CONTAINS(error_from([&] { print::DeviceStrip(*device, print::Strip(print::longest_strip + 1)); }),
                    "the limit is");
    for (const float bad : {0.5F, NAN, -INFINITY}) {
      templates.of(4).black[17] = bad;
      VERIFY_CONTAINS(error_from([&] { print::Bank(*device, templates); }),
                      "not the logarithm of a probability");
    }
    device->limit_memory(100'000);
    VERIFY_CONTAINS(error_from([&] { print::Bank(*device, templates); }), "the job needs");
  }
};

const auto emission_suite = Registration::of<EmissionTest>("emission");

}  // namespace urchin::test

#include "emission_test.moc"
