#include "core/cloud/formats/las_points.hpp"

#include <algorithm>
#include <deque>
#include <istream>

#include <laszip/laszip_api.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include "core/cloud/formats/las_dimensions.hpp"

// LASzip rather than laz-perf, whose decompressor reads past the end of damaged data.

namespace urchin::cloud {
namespace {

/// A stream of a file, with `head` in place of as many of its first bytes.
class PatchedBytes : public std::streambuf {
 public:
  PatchedBytes(const ByteSource& file, std::string head) : file_(file), head_(std::move(head)) { move_to(0); }

  [[nodiscard]] std::size_t position() const {
    return window_start_ + static_cast<std::size_t>(gptr() - eback());
  }

 protected:
  int_type underflow() override {
    move_to(position());
    return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

  pos_type seekpos(pos_type target, std::ios::openmode /*mode*/) override {
    const auto offset = static_cast<std::size_t>(static_cast<off_type>(target));
    if (offset > file_.size()) return -1;
    move_to(offset);
    return target;
  }

  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
    auto target = static_cast<std::size_t>(offset);
    if (from == std::ios::cur) target += position();
    if (from == std::ios::end) target += file_.size();
    return seekpos(static_cast<off_type>(target), mode);
  }

 private:
  void move_to(std::size_t offset) {
    constexpr std::size_t window = std::size_t{1} << 18U;
    const std::string_view bytes =
        offset < head_.size() ? std::string_view(head_).substr(offset) : file_.up_to(offset, window, room_);
    window_start_ = offset;
    char* const first = const_cast<char*>(bytes.data());  // a streambuf only reads through it
    setg(first, first, first + bytes.size());
  }

  const ByteSource& file_;
  RawVector<char> room_;
  std::size_t window_start_ = 0;
  std::string head_;
};

/// Plain files can keep the record of a compression that was undone, and LASzip would believe it.
std::string head_for_laszip(const ByteSource& file, const LasHeader& header) {
  constexpr std::size_t record_count = 100;
  RawVector<char> room;
  return header.compressed ? std::string() : std::string(file.at(0, record_count, room)).append(4, '\0');
}

/// In the order of `las_dimensions`, whether or not the format has them.
std::array<double, las_dimensions.size()> values_of(const laszip_point& point, const LasHeader& header) {
  const auto values = [](auto... value) { return std::array{static_cast<double>(value)...}; };
  const auto scaled = [&](int value, std::size_t axis) {
    return value * header.scale[axis] + header.offset[axis];
  };
  const bool modern = header.format >= 6;
  const unsigned flags = point.extended_classification_flags;
  return values(
      scaled(point.X, 0), scaled(point.Y, 1), scaled(point.Z, 2), point.intensity,
      modern ? point.extended_return_number : point.return_number,
      modern ? point.extended_number_of_returns : point.number_of_returns, point.scan_direction_flag,
      point.edge_of_flight_line, modern ? point.extended_classification : point.classification,
      modern ? flags & 1U : point.synthetic_flag, modern ? flags >> 1U & 1U : point.keypoint_flag,
      modern ? flags >> 2U & 1U : point.withheld_flag, flags >> 3U, point.extended_scanner_channel,
      modern ? point.extended_scan_angle * las_angle_step : point.scan_angle_rank, point.user_data,
      point.point_source_ID, point.gps_time, point.rgb[0], point.rgb[1], point.rgb[2], point.rgb[3]);
}

struct CloseLaszip {
  void operator()(laszip_POINTER laszip) const {
    laszip_close_reader(laszip);
    laszip_destroy(laszip);
  }
};

/// Decodes the rows from `first` up to `end`, into columns that start at the row `origin`.
class Lane {
 public:
  Lane(const ByteSource& file, const LasHeader& header, std::size_t origin, std::size_t first,
       std::size_t end)
      : header_(header),
        bytes_(file, head_for_laszip(file, header)),
        origin_(origin),
        first_(first),
        end_(end) {
    laszip_POINTER laszip = nullptr;
    if (laszip_create(&laszip) != 0) throw std::bad_alloc();
    laszip_.reset(laszip);
    laszip_BOOL compressed = 0;
    if (laszip_open_reader_stream(laszip, stream_, &compressed) != 0) {
      laszip_CHAR* message = nullptr;
      laszip_get_error(laszip, &message);
      const std::string text = message;
      // What follows its version is advice to write to its author.
      throw Error("LASzip reports: " + text.substr(0, text.find(" (LASzip v")));
    }
    laszip_get_point_pointer(laszip, &point_);
    if ((compressed != 0) != header.compressed ||
        std::cmp_not_equal(point_->num_extra_bytes, header.extra_bytes))
      throw Error("the record that says how the points are compressed does not fit their format");
  }

  void read(std::size_t most, std::span<const Column> columns) {
    if (row_ == end_) return;
    if (row_ == first_ && first_ > 0)
      require(laszip_seek_point(laszip_.get(), static_cast<laszip_I64>(first_)) == 0);
    for (const std::size_t stop = std::min(row_ + most, end_); row_ < stop; ++row_) {
      require(laszip_read_point(laszip_.get()) == 0);
      store(columns);
    }
    if (row_ == end_ && header_.compressed) check_end();
  }

 private:
  void require(bool is_sound) const {
    if (!is_sound) {
      throw Error("the compressed data is damaged within the first " +
                  counted(std::min(row_ + 1, header_.points), "point"));
    }
  }

  /// Decoding a damaged chunk seldom uses just the bytes that it has. LASzip checks that as it starts on the
  /// next chunk, so never for the last.
  void check_end() const {
    if (end_ < header_.points) require(laszip_read_point(laszip_.get()) == 0);
    if (end_ == header_.points && header_.format < 6) require(bytes_.position() == header_.chunk_table);
  }

  [[gnu::flatten]] void store(std::span<const Column> columns) const {
    const auto values = values_of(*point_, header_);
    auto column = columns.begin();
    // Unrolled, so that each value's type is known when this is compiled.
    const auto store_value = [&]<std::size_t Index> {
      constexpr LasDimension dimension = las_dimensions[Index];
      if (dimension.is_in(header_.format))
        store_number(dimension.type, values[Index], (column++)->at(row_ - origin_));
    };
    [&]<std::size_t... Indices>(std::index_sequence<Indices...>) {
      (store_value.template operator()<Indices>(), ...);
    }(std::make_index_sequence<las_dimensions.size()>());
    for (const laszip_U8* extra = point_->extra_bytes; column != columns.end(); ++column) {
      std::memcpy(column->at(row_ - origin_), extra, size_of(column->type));
      extra += size_of(column->type);
    }
  }

  const LasHeader& header_;
  PatchedBytes bytes_;
  std::istream stream_{&bytes_};
  std::unique_ptr<void, CloseLaszip> laszip_;
  laszip_point* point_ = nullptr;
  std::size_t origin_;
  std::size_t first_;
  std::size_t end_;
  std::size_t row_ = first_;
};

}  // namespace

void read_las_points(const ByteSource& file, const LasHeader& header, RowRun rows,
                     std::span<const Column> columns, const Progress& progress) {
  // A lane must decode its first chunk from the start, and those usually have 50,000 points.
  constexpr std::size_t least_rows = 50'000;
  constexpr std::size_t step = 16'384;
  const auto cores = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  const std::size_t share = (rows.count + cores * least_rows - 1) / (cores * least_rows) * least_rows;
  std::deque<Lane> lanes;
  for (std::size_t first = rows.first, end = first + rows.count; first < end; first += share)
    lanes.emplace_back(file, header, rows.first, first, std::min(first + share, end));
  const std::size_t longest = std::min(share, rows.count);
  for (std::size_t done = 0; done < longest; done += step) {
    progress.advance(done, longest);
    tbb::parallel_for_each(lanes, [&](Lane& lane) { lane.read(step, columns); });
  }
}

}  // namespace urchin::cloud
