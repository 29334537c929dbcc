#include "gpu/survey/request.hpp"

#include <algorithm>
#include <format>
#include <map>

#include <sys/stat.h>

#include "core/io/extension.hpp"
#include "core/io/standard_stream.hpp"

namespace urchin::survey {
namespace {

namespace fs = std::filesystem;
using project::bytes_of_json;
using project::Json;
using project::json_of_bytes;

/// The scratch is private to one version. Raise its number when an entry changes.
constexpr std::string_view scratch_version = URCHIN_VERSION ", scratch 1";

Json json_of_path(const fs::path& path) {
  return json_of_bytes(path.empty() ? "" : fs::absolute(path).string());
}

Json json_of_reading(const cloud::ReadOptions& reading) {
  Json texts = Json::object();
  for (const cloud::ReadOption& option : cloud::read_options())
    texts[option.name] = json_of_bytes(option.text(reading));
  return texts;
}

cloud::ReadOptions reading_of_json(const Json& texts) {
  cloud::ReadOptions reading;
  for (const cloud::ReadOption& option : cloud::read_options()) {
    if (const std::string text = bytes_of_json(texts.at(option.name)); !text.empty())
      option.take(reading, text);
  }
  return reading;
}

std::string output_name(const fs::path& input, const std::string& format) {
  const fs::path name = without_gz(input).filename();
  if (format.empty() && std::ranges::count(cloud::writable_extensions(), extension_of(name)) > 0) return name;
  return name.stem().string() + '.' + (format.empty() ? "ply" : format);
}

}  // namespace

void Request::add_reference(const fs::path& path) {
  std::error_code failure;
  std::vector<fs::path> paths;
  if (!fs::is_directory(path, failure)) paths.push_back(path);
  for (const fs::path& entry : fs::directory_iterator(path, failure)) {
    const bool is_hidden = entry.filename().string().starts_with('.');
    const std::string extension = extension_of(entry);
    if (!is_hidden && (extension == ".las" || extension == ".laz" || extension == ".ply"))
      paths.push_back(entry);
  }
  if (paths.empty()) throw FileError(path, "the folder has no LAS, LAZ or PLY file");
  std::ranges::sort(paths);
  for (const fs::path& own : paths) files.push_back({own, {}});
}

void Request::add_inputs(const std::vector<fs::path>& inputs, const fs::path& folder) {
  for (const fs::path& input : inputs) files.push_back({input, folder / output_name(input, writing.format)});
  std::error_code unreachable;  // whoever opens it will say why
  std::map<fs::path, std::string> taken;
  for (const File& file : files)
    taken.emplace(fs::weakly_canonical(fs::absolute(file.input), unreachable),
                  "the input " + file.input.string());
  for (const File& file : files) {
    if (is_standard_stream(file.input)) throw Error("standard input cannot be one of a survey's files");
    if (file.is_reference()) continue;
    const auto [owner, is_free] = taken.emplace(fs::weakly_canonical(fs::absolute(file.output), unreachable),
                                                "that of " + file.input.string());
    if (!is_free) throw FileError(file.input, "its output would replace " + owner->second);
  }
}

std::string stamp_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  // A copy can keep the first time, but not the second.
  return std::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

Json identity_of(const Request& request) {
  Json identity{{"version", scratch_version},
                {"operation", request.operation},
                {"arguments", Json::array()},
                {"reading", json_of_reading(request.reading)},
                {"reference_reading", json_of_reading(request.reference_reading)},
                {"as_text", request.writing.encoding == Encoding::text},
                {"portable", request.writing.portable},
                {"tile_capacity", request.tile_capacity}};
  const project::Call call = project::call_of(request.operation, request.arguments);
  const std::vector<project::Option> options = call.operation->options();
  for (const auto& [name, text] : call.arguments) {
    const bool is_file = std::ranges::find(options, name, &project::Option::name)->is_file;
    identity["arguments"].push_back({{"name", name},
                                     {"text", is_file ? json_of_path(text) : json_of_bytes(text)},
                                     {"stamp", is_file ? stamp_of(text) : ""}});
  }
  for (const auto& [input, output] : request.files)
    identity["files"].push_back(
        {{"input", json_of_path(input)}, {"output", json_of_path(output)}, {"stamp", stamp_of(input)}});
  return identity;
}

Request request_of(const Json& identity) {
  if (const auto version = identity.at("version").get<std::string>(); version != scratch_version)
    throw Error("the job was started by Urchin " + version + ", and this worker has " +
                std::string(scratch_version));
  Request request{.operation = identity.at("operation"),
                  .reading = reading_of_json(identity.at("reading")),
                  .reference_reading = reading_of_json(identity.at("reference_reading")),
                  .writing = {.encoding = identity.at("as_text") ? Encoding::text : Encoding::binary,
                              .portable = identity.at("portable")},
                  .tile_capacity = identity.at("tile_capacity")};
  for (const Json& argument : identity.at("arguments"))
    request.arguments.push_back({argument.at("name"), bytes_of_json(argument.at("text"))});
  for (const Json& file : identity.at("files"))
    request.files.push_back({bytes_of_json(file.at("input")), bytes_of_json(file.at("output"))});
  return request;
}

void require_unchanged(const Json& identity, std::size_t file) {
  const Json& own = identity.at("files").at(file);
  const fs::path path = bytes_of_json(own.at("input"));
  if (stamp_of(path) != own.at("stamp").get<std::string>())
    throw FileError(path, "it has changed since the job began");
}

}  // namespace urchin::survey
