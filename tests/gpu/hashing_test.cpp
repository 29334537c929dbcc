#include <cmath>
#include <numeric>

#include "core/hash/ground_truth.hpp"
#include "core/hash/sample_vectors.hpp"
#include "gpu/hash/scatter.hpp"
#include "gpu/hash/search.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/vectors.hpp"

namespace urchin::test {
namespace {

template <class T>
bool gives_plain_codes(const RawVector<T>& values, const hash::Planes& planes) {
  const auto device = open_chosen_device();
  return hash::Hasher(*device, planes).codes_of(gpu::Buffer<T>::upload(*device, values)).download() ==
         plain_codes(values, planes);
}

hash::Planes planes_of(const hash::VectorSet& base, hash::PlaneKind kind = hash::PlaneKind::itq,
                       std::uint64_t seed = 0) {
  Notes notes;
  return planes_for(base, {.kind = kind, .seed = seed}, Progress(), notes);
}

hash::Index index_of(const hash::VectorSet& base, hash::PlaneKind kind = hash::PlaneKind::itq,
                     std::uint64_t seed = 0) {
  return build_index(gpu::Crew({chosen_backend()}), base, planes_of(base, kind, seed), Progress());
}

hash::Matches matches_in(const hash::Index& index, const hash::VectorSet& base,
                         const hash::VectorSet& queries, const hash::SearchOptions& options) {
  return search(gpu::Crew({chosen_backend()}), index, base, queries, options, Progress());
}

}  // namespace

class HashingTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void plane_0_is_the_top_bit_and_zero_is_not_above() {
    hash::Planes planes{.normals = std::vector<double>(hash::plane_count * 128)};
    planes.normals.front() = 1e-9;
    planes.normals[128] = -1;
    planes.normals.back() = 1e-300;
    RawVector<std::uint8_t> values(std::size_t{3} * 128, 0);
    values[0] = values[255] = 1;
    RawVector<hash::Code> codes(3);
    hash::Hasher(*open_chosen_device(), planes).hash({128, values}, codes);
    QCOMPARE(codes, (RawVector<hash::Code>{hash::Code{1} << 63U, 1, 0}));
  }

  void every_type_and_size_gives_the_codes_of_a_plain_loop() {
    for (const std::size_t dimensions : {1U, 3U, 64U, 127U, 128U, 129U, 960U}) {
      const hash::Planes planes = gaussian_planes(dimensions, dimensions);
      for (const std::size_t count : {0U, 1U, 7U, 33U, 1025U}) {
        QVERIFY(gives_plain_codes(random_values<std::uint8_t>(count * dimensions, 1), planes));
        QVERIFY(gives_plain_codes(random_values<float>(count * dimensions, 2), planes));
        QVERIFY(gives_plain_codes(random_values<double>(count * dimensions, 3), planes));
      }
    }
  }

  void made_planes_give_the_codes_of_a_plain_loop() {
    const hash::Vectors vectors = hash::sample_vectors(20'001);
    for (const auto kind : {hash::PlaneKind::itq, hash::PlaneKind::random, hash::PlaneKind::centred})
      QVERIFY(gives_plain_codes(std::get<0>(vectors.values), planes_of({"a", vectors}, kind)));
  }

  void sums_that_all_but_touch_a_plane_keep_their_sign() {
    RawVector<std::uint8_t> values = random_values<std::uint8_t>(std::size_t{3000} * 128, 4);
    std::fill_n(values.begin(), 128, 255);
    hash::Planes planes = gaussian_planes(128, 5);
    // Plane p passes through vector p, give or take from nothing to a hundredth.
    for (std::size_t plane = 0; plane < hash::plane_count; ++plane) {
      const double miss = (plane % 2 == 0 ? 1 : -1) * std::pow(10.0, -2 - static_cast<double>(plane) / 4);
      values[plane * 128] = 255;
      planes.normals[plane * 128] -=
          (hash::projection(&values[plane * 128], planes.normal(plane).data(), 128) + miss) / 255;
    }
    QVERIFY(gives_plain_codes(values, planes));
    for (const double scale : {1e-315, 1e30}) {
      hash::Planes scaled = planes;
      for (double& value : scaled.normals) value *= scale;
      QVERIFY(gives_plain_codes(values, scaled));
    }
    // The largest sums that there can be, against thresholds at, near and far from them.
    for (const double weight : {127.0, -127.0, 0.3, -0.3}) {
      std::ranges::fill(planes.normals, weight);
      const double sum = hash::projection(values.data(), planes.normals.data(), 128);
      planes.thresholds = {sum, std::nextafter(sum, -1e99), sum - 1, sum + 1, -sum, 1e99, -1e99};
      QVERIFY(gives_plain_codes(values, planes));
    }
  }

  void floats_of_any_size_keep_their_sign_beside_a_plane() {
    for (const std::size_t dimensions : {4U, 128U, 300U}) {
      for (const float scale : {1.0F, 1e-42F, 1e-24F, 1e24F, 1e35F}) {
        RawVector<float> values = random_values<float>(500 * dimensions, 6);
        for (float& value : values) value *= scale;
        for (std::size_t row = 0; row < 500; row += 3) values[row * dimensions + row % dimensions] *= 10;
        std::fill_n(values.end() - static_cast<std::ptrdiff_t>(dimensions), dimensions, 0.0F);
        hash::Planes planes = gaussian_planes(dimensions, 7);
        for (std::size_t plane = 0; plane < hash::plane_count; ++plane) {
          const double miss = (plane % 2 == 0 ? 1 : -1) * std::pow(10.0, -2 - static_cast<double>(plane) / 4);
          planes.thresholds.at(plane) =
              (1 + miss) *
              hash::projection(&values[plane * dimensions], planes.normal(plane).data(), dimensions);
        }
        QVERIFY(gives_plain_codes(values, planes));
      }
    }
  }

  void the_nearest_codes_are_those_of_a_sort() {
    const auto device = open_chosen_device();
    for (const auto& [size, queries, count] : {std::array<std::size_t, 3>{1, 1, 1},
                                               {31, 3, 31},
                                               {33, 65, 1},
                                               {1000, 9, 31},
                                               {1000, 9, 32},
                                               {5000, 2, 5000},
                                               {70'001, 130, 10},
                                               {300'007, 17, 100},
                                               {300'007, 1, 1}}) {
      // Few bits make ties everywhere, and in sorted order the nearest lie together.
      for (const hash::Code mask : {~hash::Code{0}, hash::Code{0x8000'0001'0000'0103}, hash::Code{0}}) {
        RawVector<hash::Code> codes = random_values<hash::Code>(size, size);
        for (hash::Code& code : codes) code &= mask;
        if (count % 2 == 0) std::ranges::sort(codes);
        RawVector<hash::Code> wanted = random_values<hash::Code>(queries, 7);
        wanted.front() = ~codes.front();
        if (queries > 1) wanted.back() = codes.back();
        QVERIFY2(hash::nearest_codes(*device, codes, wanted, count, Progress()) ==
                     plain_hits(codes, wanted, count),
                 qPrintable(QString::number(size)));
      }
    }
  }

  void little_memory_and_more_workers_change_nothing() {
    const hash::VectorSet base("base", {128, random_values<std::uint8_t>(std::size_t{90'000} * 128, 8)});
    const hash::VectorSet queries("queries", base.read(5, 70));
    const hash::Index whole = index_of(base, hash::PlaneKind::centred);
    const hash::Matches expected = matches_in(whole, base, queries, {});
    for (const Placement& placement :
         {Placement{chosen_backend(), {}, 400'000}, Placement{chosen_backend(), {0, 0, 0}, 1'000'000}}) {
      const gpu::Crew crew(placement);
      QVERIFY(build_index(crew, base, whole.planes, Progress()) == whole);
      QVERIFY(search(crew, whole, base, queries, {}, Progress()).all == expected.all);
      QVERIFY(crew.peak_bytes() <= placement.memory_budget);
    }
    VERIFY_CONTAINS(error_from([&] {
                      std::ignore = build_index(gpu::Crew({chosen_backend(), {}, 50'000}), base, whole.planes,
                                                Progress());
                    }),
                    "hashing needs at least");
  }

  void re_ranking_everything_is_exact() {
    constexpr std::size_t dimensions = 20;
    const RawVector<float> values = random_values<float>(500 * dimensions, 9);
    const RawVector<double> wanted = random_values<double>(6 * dimensions, 10);
    const hash::VectorSet base("base", {dimensions, values});
    const hash::Index index = index_of(base);
    const hash::Matches matches =
        matches_in(index, base, {"queries", {dimensions, wanted}}, {.k = 600, .rerank = 600});
    QCOMPARE(matches.found, 500U);
    for (std::size_t query = 0; query < 6; ++query) {
      QVERIFY(std::ranges::is_sorted(matches.of(query), {}, &hash::Match::distance));
      std::size_t rows = 0;
      for (const hash::Match& match : matches.of(query)) {
        double square = 0;
        for (std::size_t at = 0; at < dimensions; ++at)
          square += std::pow(values[match.hit.row * dimensions + at] - wanted[query * dimensions + at], 2);
        QCOMPARE(match.distance, std::sqrt(square));
        QCOMPARE(
            std::popcount(index.codes[match.hit.row] ^ plain_code(&wanted[query * dimensions], index.planes)),
            static_cast<int>(match.hit.hamming));
        rows += match.hit.row;
      }
      QCOMPARE(rows, 499U * 250);
    }
  }

  void longer_codes_and_other_metrics_agree_with_plain_loops() {
    constexpr std::size_t dimensions = 20;
    RawVector<float> values = random_values<float>(3000 * dimensions, 8);
    for (std::size_t index = 0; index < dimensions; ++index) values[dimensions + index] = -values[index];
    std::fill_n(&values[2 * dimensions], dimensions, 0.0F);
    const hash::VectorSet base("base", {dimensions, values});
    const hash::VectorSet queries("queries", base.read(0, 70));
    const auto product = [&](std::size_t a, std::size_t b) {
      return std::inner_product(&values[a * dimensions], &values[a * dimensions] + dimensions,
                                &values[b * dimensions], 0.0, std::plus<>(),
                                [](double x, double y) { return x * y; });
    };
    const gpu::Crew crew({chosen_backend()});
    for (const auto size : {hash::CodeSize::bits_64, hash::CodeSize::bits_128, hash::CodeSize::bits_256}) {
      for (const auto metric : {hash::Metric::cosine, hash::Metric::inner_product}) {
        Notes notes;
        const hash::Index index = fill_index(
            crew, base, blank_index(base, {.metric = metric, .size = size}, Progress(), notes), Progress());
        const hash::Index hashed = fill_index(crew, queries, index.blank_for_queries(), Progress());
        const hash::Matches by_codes = matches_in(index, base, queries, {.k = 7, .rerank = 0});
        const hash::Matches exact = matches_in(index, base, queries, {.k = 3, .rerank = 3000});
        for (std::size_t query = 0; query < queries.size(); ++query) {
          std::vector<hash::Hit> hits;
          std::vector<double> scores;
          for (std::uint32_t row = 0; row < base.size(); ++row) {
            hits.push_back({0, row});
            for (std::size_t word = 0; word < index.words(); ++word)
              hits.back().hamming += static_cast<std::uint32_t>(
                  std::popcount(index.codes_of(word)[row] ^ hashed.codes_of(word)[query]));
            const double lengths =
                metric == hash::Metric::cosine ? std::sqrt(product(row, row) * product(query, query)) : 1;
            scores.push_back(lengths > 0 ? product(row, query) / lengths : 0);
          }
          std::ranges::sort(hits);
          QVERIFY(std::ranges::equal(by_codes.of(query), std::span(hits).first(7), {}, &hash::Match::hit));
          const double best = std::ranges::max(scores);
          const hash::Match found = exact.of(query).front();
          QCOMPARE_LE(std::abs(found.distance - (metric == hash::Metric::cosine ? 1 - best : best)),
                      1e-9 * (1 + best));
          QCOMPARE_LE(best - scores[found.hit.row], 1e-12 * best);
        }
        const Scratch scratch;
        OutputFile file(scratch.path("index"));
        write_index(file, index);
        file.commit();
        QVERIFY(hash::read_index(file.path(), Progress()) == index);
      }
    }
  }

  void without_re_ranking_the_codes_decide() {
    const hash::VectorSet base("base", hash::sample_vectors(3000));
    const hash::Index index = index_of(base);
    const hash::Matches matches =
        matches_in(index, base, {"queries", base.read(0, 20)}, {.k = 7, .rerank = 0});
    QVERIFY(std::ranges::equal(matches.all, plain_hits(index.codes, std::span(index.codes).first(20), 7), {},
                               &hash::Match::hit));
  }

  void degenerate_sets_can_be_searched() {
    for (const hash::Vectors& vectors :
         {hash::Vectors{1, RawVector<float>{2.5}}, hash::Vectors{128, RawVector<std::uint8_t>(1280, 0)},
          hash::Vectors{2, RawVector<double>{1e38, -1e38, 1e-300, 0, 3, 3}}}) {
      const hash::VectorSet base("base", vectors);
      const hash::Index index = index_of(base);
      QVERIFY(std::ranges::all_of(index.planes.normals, [](double value) { return std::abs(value) <= 127; }));
      const hash::Matches matches = matches_in(index, base, base, {.k = 1});
      QVERIFY(std::ranges::all_of(matches.all, [](const hash::Match& match) { return match.distance == 0; }));
      Progress progress;
      QVERIFY(std::ranges::all_of(scatter_of(*open_chosen_device(), base, 100, progress).outline, is_finite));
    }
  }

  void few_dimensions_and_outliers_do_not_collapse_the_codes() {
    const auto distinct_in = [](const hash::Vectors& vectors) {
      const RawVector<hash::Code> codes = index_of({"base", vectors}).codes;
      return hash::count_distinct({codes.begin(), codes.end()});
    };
    QCOMPARE_GT(distinct_in({3, random_values<std::uint8_t>(9000, 1)}), 1000U);
    RawVector<float> values = random_values<float>(100'000, 2);
    std::fill_n(values.begin(), 100, -9999);
    QCOMPARE(distinct_in({100, values}), 1000U);
  }

  void learned_planes_beat_random_ones() {
    const hash::VectorSet all("all", hash::sample_vectors(6100));
    const hash::VectorSet base("base", all.read(0, 6000));
    const hash::VectorSet queries("queries", all.read(6000, 100));
    const hash::Index learned = index_of(base);
    RawVector<float> rows;
    for (const hash::Match& match : matches_in(learned, base, queries, {.rerank = 6000}).all)
      rows.push_back(static_cast<float>(match.hit.row));
    const hash::GroundTruth truth({"truth", {10, rows}}, base, queries, 10);
    const double recall = truth.recall(matches_in(learned, base, queries, {.rerank = 30}));
    QCOMPARE_GT(recall,
                truth.recall(matches_in(learned, base, queries, {.rerank = 30, .shortlist = 30})) + 0.05);
    QCOMPARE_GT(recall, truth.recall(matches_in(index_of(base, hash::PlaneKind::random), base, queries,
                                                {.rerank = 30})) +
                            0.05);
  }
};

const auto hashing_suite = Registration::of<HashingTest>("hashing");

class RealHashingTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void recall_on_real_sift_vectors() {
    Notes notes;
    const auto read = [&](const std::string& name) {
      return hash::VectorSet(data_folder() / ("descriptors/sift5k_" + name), Progress(), notes);
    };
    const hash::VectorSet base = read("base.bvecs");
    const hash::VectorSet queries = read("query.bvecs");
    const hash::GroundTruth truth(read("groundtruth.ivecs"), base, queries, 10);
    for (const std::uint64_t seed : {0U, 1U, 2U}) {
      const hash::Index index = index_of(base, hash::PlaneKind::itq, seed);
      QCOMPARE_GE(truth.recall(matches_in(index, base, queries, {.rerank = 100})), 0.75);
      QCOMPARE_GE(truth.recall(matches_in(index, base, queries, {.rerank = 500})), 0.96);
      QCOMPARE(hash::balance_of(index.codes).lopsided(), 0U);
    }
    QCOMPARE_GE(hash::balance_of(index_of(base, hash::PlaneKind::random).codes).lopsided(), 5U);
  }
};

const auto hashing_data_suite = Registration::of<RealHashingTest>("hashing_data");

}  // namespace urchin::test

#include "hashing_test.moc"
