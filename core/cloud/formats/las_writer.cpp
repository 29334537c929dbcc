// The layout is that of ASPRS's LAS 1.4, and for COPC that of its specification 1.0. laz-perf compresses.

#include <atomic>
#include <thread>

#include <lazperf/vlr.hpp>
#include <lazperf/writers.hpp>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/copc_octree.hpp"
#include "core/cloud/formats/las_records.hpp"
#include "core/io/binary_rows.hpp"

namespace urchin::cloud {
namespace {

constexpr std::size_t las_chunk_points = 50'000;  // what every LAZ writer takes

std::string padded_to(std::size_t size, std::string text) {
  text.resize(size, '\0');
  return text;
}

std::string bytes_of_record(const LasRecord& record) {
  const std::size_t size = record.data.size();
  if (!record.extended && size > 0xFFFF)
    throw Error("the record " + excerpt(record.user) + " is too long for LAS");
  return packed_bytes(std::uint16_t{0}) + padded_to(16, record.user) + packed_bytes(record.id) +
         (record.extended ? packed_bytes(std::uint64_t{size})
                          : packed_bytes(static_cast<std::uint16_t>(size))) +
         padded_to(las_name_bytes, record.description) + record.data;
}

LasRecord extra_bytes_record(const LasPlan& plan) {
  constexpr std::array<std::uint8_t, 10> codes{2, 1, 4, 3, 6, 5, 8, 7, 9, 10};  // by ScalarType
  LasRecord record{.user = "LASF_Spec", .id = 4, .description = "Extra Bytes Record"};
  for (const LasPlan::Extra& extra : plan.extras) {
    const std::uint8_t options = extra.no_data ? 1 : 0;
    record.data += padded_to(
        las_extra_descriptor_bytes,
        packed_bytes(std::uint16_t{0}, codes.at(static_cast<std::size_t>(extra.field->type)), options) +
            padded_to(las_name_bytes, extra.name) + packed_bytes(0U, extra.no_data.value_or(0)));
  }
  return record;
}

LasRecord compression_record(const LasHeader& header, std::uint32_t chunk_points) {
  const std::vector<char> data =
      lazperf::laz_vlr(header.format, static_cast<int>(header.extra_bytes), chunk_points).data();
  return {.user = "laszip encoded",
          .id = 22204,
          .description = "http://laszip.org",
          .data = {data.begin(), data.end()}};
}

/// Writes one file: room for the header, the points, the tables, and last the header itself.
class LasWriter {
 public:
  /// `plan` gives the header. `octree` is empty but for COPC.
  LasWriter(OutputFile& file, const LasPlan& plan, LasKind kind, const Progress& progress,
            CopcOctree octree = {})
      : file_(file),
        kind_(kind),
        progress_(progress),
        header_(plan.header),
        extras_(extra_bytes_record(plan)),
        octree_(std::move(octree)) {
    append(head());
  }

  /// Every chunk of a LAZ file but its last is full, so rows that are left over wait for the next plan's.
  void add(const LasPlan& plan) {
    std::vector<Rows> chunks;
    Rows rows = kind_ == LasKind::copc ? Rows() : Rows(plan.rows);
    const auto take = [&rows](std::size_t most) {
      const Rows taken = rows.first(std::min(most, rows.size()));
      rows = rows.subspan(taken.size());
      return taken;
    };
    if (waiting_.totals.points > 0) {
      waiting_.bytes +=
          las_records_of(plan, take(las_chunk_points - waiting_.totals.points), waiting_.totals);
      if (waiting_.totals.points == las_chunk_points) put(packed(std::exchange(waiting_, {})));
    }
    while (rows.size() >= las_chunk_points) chunks.push_back(take(las_chunk_points));
    for (const CopcOctree::Node& node : octree_.nodes)
      chunks.push_back(Rows(octree_.rows).subspan(node.first, node.count));
    write_chunks(plan, chunks);
    if (!rows.empty()) waiting_.bytes = las_records_of(plan, rows, waiting_.totals);
  }

  void finish() {
    if (waiting_.totals.points > 0) put(packed(std::move(waiting_)));
    if (is_compressed()) write_chunk_table();
    write_extended_records();
    file_.write_at(0, head());
  }

 private:
  using Rows = std::span<const std::uint32_t>;

  struct Chunk {
    std::string bytes;
    LasTotals totals;
  };

  [[nodiscard]] bool is_compressed() const { return kind_ != LasKind::plain; }

  void append(std::string_view bytes) {
    file_.write(bytes);
    size_ += bytes.size();
  }

  /// Compressed, if the file is.
  [[nodiscard]] Chunk packed(Chunk chunk) const {
    const LasHeader& header = header_;
    if (!is_compressed()) return chunk;
    lazperf::writer::chunk_compressor compressor(header.format, static_cast<int>(header.extra_bytes));
    for (std::size_t place = 0; place < chunk.bytes.size(); place += header.record_bytes())
      compressor.compress(&chunk.bytes[place]);
    const std::vector<unsigned char> compressed = compressor.done();
    chunk.bytes.assign(compressed.begin(), compressed.end());
    return chunk;
  }

  void put(const Chunk& chunk) {
    starts_.push_back(size_);
    table_.push_back({chunk.totals.points, chunk.bytes.size()});
    totals_.add(chunk.totals);
    append(chunk.bytes);
  }

  /// Chunks are encoded on all cores while those before them go to the disk.
  void write_chunks(const LasPlan& plan, const std::vector<Rows>& chunks) {
    using enum tbb::filter_mode;
    const std::thread::id caller = std::this_thread::get_id();
    std::size_t next = 0;
    std::atomic<std::size_t> done = 0;
    const auto take = [&](tbb::flow_control& control) {
      if (next == chunks.size()) control.stop();
      return next++;
    };
    const auto encode_one = [&](std::size_t index) {
      std::this_thread::get_id() == caller ? progress_.advance(done, chunks.size())
                                           : progress_.throw_if_cancelled();
      Chunk chunk;
      chunk.bytes = las_records_of(plan, chunks[index], chunk.totals);
      return packed(std::move(chunk));
    };
    const auto put_one = [&](const Chunk& chunk) {
      put(chunk);
      ++done;
    };
    tbb::parallel_pipeline(3 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, std::size_t>(serial_in_order, take) &
                               tbb::make_filter<std::size_t, Chunk>(parallel, encode_one) &
                               tbb::make_filter<Chunk, void>(serial_in_order, put_one));
  }

  void write_chunk_table() {
    table_start_ = size_;
    std::string bytes = packed_bytes(0U, static_cast<std::uint32_t>(table_.size()));
    lazperf::compress_chunk_table(
        [&bytes](const unsigned char* data, std::size_t size) { bytes.append(data, data + size); }, table_,
        kind_ == LasKind::copc);
    append(bytes);
  }

  void write_extended_records() {
    std::vector<LasRecord> records;
    if (kind_ == LasKind::copc) {
      LasRecord& hierarchy = records.emplace_back(
          LasRecord{.user = "copc", .id = 1000, .description = "EPT hierarchy", .extended = true});
      for (std::size_t index = 0; index < table_.size(); ++index) {
        hierarchy.data += packed_bytes(octree_.nodes[index].key, starts_[index],
                                       static_cast<std::int32_t>(table_[index].offset),
                                       static_cast<std::int32_t>(table_[index].count));
      }
    }
    std::ranges::copy_if(header_.records, std::back_inserter(records), &LasRecord::extended);
    extended_count_ = static_cast<std::uint32_t>(records.size());
    extended_start_ = records.empty() ? 0 : size_;
    for (const LasRecord& record : records) append(bytes_of_record(record));
  }

  [[nodiscard]] LasRecord copc_record() const {
    constexpr std::uint64_t extended_header_bytes = 60;
    constexpr std::uint64_t entry_bytes = 32;
    const bool has_times = totals_.earliest <= totals_.latest;
    return {.user = "copc",
            .id = 1,
            .description = "COPC info",
            .data = padded_to(
                160, packed_bytes(octree_.centre, octree_.half_size, octree_.spacing,
                                  extended_start_ + extended_header_bytes, entry_bytes * octree_.nodes.size(),
                                  has_times ? totals_.earliest : 0.0, has_times ? totals_.latest : 0.0))};
  }

  [[nodiscard]] std::vector<LasRecord> leading_records() const {
    std::vector<LasRecord> records;
    if (kind_ == LasKind::copc) records.push_back(copc_record());
    if (!extras_.data.empty()) records.push_back(extras_);
    std::ranges::remove_copy_if(header_.records, std::back_inserter(records), &LasRecord::extended);
    if (is_compressed())
      records.push_back(compression_record(
          header_, kind_ == LasKind::copc ? lazperf::VariableChunkSize : las_chunk_points));
    return records;
  }

  /// The source's ids, system and date. A new file gets no date, so that every run writes the same bytes.
  [[nodiscard]] std::string identity() const {
    const LasHeader& header = header_;
    std::string bytes = header.identity.empty()
                            ? padded_to(26, "LASF") + padded_to(las_identity_bytes - 26, "OTHER")
                            : header.identity;
    constexpr char has_wkt = 16;
    if (header.identity.empty() || kind_ == LasKind::copc) bytes[6] |= has_wkt;
    bytes[24] = 1;
    bytes[25] = static_cast<char>(header.minor_version);
    return bytes.replace(58, las_name_bytes, padded_to(las_name_bytes, "Urchin"));
  }

  /// All that comes before the points. Its size is the same before they are written and after.
  [[nodiscard]] std::string head() const {
    const LasHeader& header = header_;
    const std::vector<LasRecord> records = leading_records();
    std::string after;
    for (const LasRecord& record : records) after += bytes_of_record(record);

    std::array<std::uint32_t, 6> legacy_counts{};
    if (header.format < 6) {
      legacy_counts[0] = static_cast<std::uint32_t>(totals_.points);
      for (std::size_t rank = 1; rank < legacy_counts.size(); ++rank)
        legacy_counts[rank] = static_cast<std::uint32_t>(totals_.by_return[rank - 1]);
    }
    const std::uint16_t size = std::array<std::uint16_t, 5>{227, 227, 227, 235, 375}.at(
        static_cast<std::size_t>(header.minor_version));
    const std::string fields =
        identity() + packed_bytes(size, static_cast<std::uint32_t>(size + after.size()),
                                  static_cast<std::uint32_t>(records.size()),
                                  static_cast<std::uint8_t>(header.format + (is_compressed() ? 128 : 0)),
                                  static_cast<std::uint16_t>(header.record_bytes()), legacy_counts,
                                  header.scale, header.offset, totals_.high[0], totals_.low[0],
                                  totals_.high[1], totals_.low[1], totals_.high[2], totals_.low[2],
                                  std::uint64_t{0}, extended_start_, extended_count_,
                                  std::uint64_t{totals_.points}, totals_.by_return);
    return fields.substr(0, size) + after + (is_compressed() ? packed_bytes(table_start_) : "");
  }

  OutputFile& file_;
  LasKind kind_;
  const Progress& progress_;
  LasHeader header_;
  LasRecord extras_;
  CopcOctree octree_;

  Chunk waiting_;  ///< Plain records.
  std::uint64_t size_ = 0;
  LasTotals totals_;
  std::vector<std::uint64_t> starts_;
  std::vector<lazperf::chunk> table_;  ///< Their `offset` is a size.
  std::uint64_t table_start_ = 0;
  std::uint64_t extended_start_ = 0;
  std::uint32_t extended_count_ = 0;
};

void write_whole(OutputFile& file, const PointCloud& cloud, LasKind kind, const Progress& progress,
                 Notes& notes) {
  const LasPlan plan = plan_las(cloud, kind, notes);
  const auto [x, y, z] = plan.header.scale;
  LasWriter writer(
      file, plan, kind, progress,
      kind == LasKind::copc
          ? copc_octree_of(cloud, plan.rows, std::max({std::abs(x), std::abs(y), std::abs(z)}), progress)
          : CopcOctree());
  writer.add(plan);
  writer.finish();
}

}  // namespace

void write_las_plans(OutputFile& file, LasKind kind, const std::function<const LasPlan*()>& next,
                     const Progress& progress) {
  const LasPlan* plan = next();
  if (plan == nullptr) return;
  LasWriter writer(file, *plan, kind, progress);
  for (; plan != nullptr; plan = next()) writer.add(*plan);
  writer.finish();
}

void write_las(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  write_whole(file, cloud, LasKind::plain, progress, notes);
}

void write_laz(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  write_whole(file, cloud, LasKind::compressed, progress, notes);
}

void write_copc(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
                Notes& notes) {
  write_whole(file, cloud, LasKind::copc, progress, notes);
}

}  // namespace urchin::cloud
