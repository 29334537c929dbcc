#include "core/io/gzip.hpp"

#include <memory>

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/error.hpp"
#include "core/io/write_in_pieces.hpp"
#include "core/memory.hpp"

namespace urchin {

// zlib rather than libdeflate, which cannot stop in the middle of a member.
RawVector<char> gunzip(std::string_view bytes, const Progress& progress) {
  constexpr std::size_t step = std::size_t{4} << 20U;
  constexpr int gzip_window = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  RawVector<char> plain;
  for (std::string_view rest = bytes;;) {
    progress.advance(bytes.size() - rest.size(), bytes.size());
    const std::size_t done = plain.size();
    if (done + step > plain.capacity()) {
      require_host_memory(done + done / 2 + step, 1, "unpacking the file");
      plain.reserve(done + done / 2 + step);
    }
    plain.resize(done + step);
    const std::size_t offered = std::min(rest.size(), step);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(&plain[done]);
    stream.avail_out = step;
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    plain.resize(plain.size() - stream.avail_out);
    if (status == Z_BUF_ERROR) throw Error("the file is cut short: its gzip data has no end");
    if (status != Z_OK && status != Z_STREAM_END)
      throw Error(std::string("the gzip data is damaged: ") +
                  (stream.msg == nullptr ? zError(status) : stream.msg));
    if (status == Z_OK) continue;
    if (rest.find_first_not_of('\0') == std::string_view::npos) return plain;
    inflateReset(&stream);
  }
}

void write_gzip(const InputFile& source, OutputFile& target, const Progress& progress) {
  constexpr std::size_t member_bytes = std::size_t{1} << 20U;
  constexpr int level = 4;
  write_in_pieces(
      target, source.size(), member_bytes, progress,
      [&](std::string& packed, std::size_t begin, std::size_t end) {
        if (begin == end) return;
        RawVector<char> plain(end - begin);
        source.read(begin, plain);
        const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
            libdeflate_alloc_compressor(level), libdeflate_free_compressor);
        if (!compressor) throw std::bad_alloc();
        packed.resize(libdeflate_gzip_compress_bound(compressor.get(), plain.size()));
        packed.resize(libdeflate_gzip_compress(compressor.get(), plain.data(), plain.size(), packed.data(),
                                               packed.size()));
      });
}

}  // namespace urchin
