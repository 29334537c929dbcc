#include <format>
#include <memory>
#include <optional>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/hash/ground_truth.hpp"
#include "core/io/extension.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"
#include "gpu/hash/search.hpp"

namespace urchin::cli {
namespace {

struct HashRequest {
  std::string base;
  std::string output;
  hash::PlaneOptions planes;
  Placement placement;
  bool json = false;

  std::string codes;  ///< For `index`.

  // For `search`.
  std::string query;
  std::string index;
  std::string truth;
  hash::SearchOptions search;

  void require_safe_output(const std::string& written) const {
    for (const std::string& input : {base, planes.file.string(), query, index, truth})
      require_apart(written, input);
  }
};

/// What both commands do and report.
class HashJob : public CrewedJob {
 public:
  explicit HashJob(const HashRequest& request) : CrewedJob(request.placement), request_(request) {}

  void note(const std::string& remark) { notes_.push_back(remark); }

  [[nodiscard]] hash::VectorSet read(const std::string& path) {
    Notes own;
    hash::VectorSet set = progress().stage("read", [&] { return hash::VectorSet(path, progress(), own); });
    add_notes_about(path, own, notes_);
    return set;
  }

  [[nodiscard]] hash::Index index_of(const hash::VectorSet& base) {
    if (!request_.index.empty()) {
      return progress().stage("check", [&] {
        hash::Index index = hash::read_index(request_.index, progress());
        about_file(request_.index, [&] { require_base(index, base, progress()); });
        return index;
      });
    }
    if (request_.planes.kind == hash::PlaneKind::own && request_.planes.seed != 0)
      note("The seed has no effect on planes from a file.");
    hash::Index blank =
        progress().stage("planes", [&] { return blank_index(base, request_.planes, progress(), notes_); });
    const gpu::Crew& workers = crew();
    return progress().stage("hash", [&] { return fill_index(workers, base, std::move(blank), progress()); });
  }

  /// `figures` are the command's own for JSON, and `lines` the same for people.
  void report(const hash::Index& index, const nlohmann::ordered_json& figures,
              const std::vector<std::pair<std::string, std::string>>& lines) {
    const hash::Planes& planes = index.planes;
    const bool seeded = planes.kind != hash::PlaneKind::own;
    const hash::Balance balance = hash::balance_of(index.codes);
    const std::size_t lopsided = lopsided_bits(index);
    const std::size_t bits = index.words() * hash::plane_count;
    notes_.insert(notes_.end(), balance.notes.begin(), balance.notes.end());
    const JobReport report = finish(notes_);
    if (request_.json) {
      nlohmann::ordered_json summary{{"base", request_.base},
                                     {"output", request_.output},
                                     {"outputs", outputs_json({request_.output, request_.codes})},
                                     {"vectors", index.codes.size()},
                                     {"dimensions", planes.dimensions()},
                                     {"planes", name_of(planes.kind).word},
                                     {"seed", seeded ? nlohmann::ordered_json(planes.seed) : nullptr},
                                     {"metric", name_of(index.metric).word},
                                     {"bits", bits},
                                     {"lopsided_bits", lopsided}};
      summary.update(figures);
      report.add_to(summary);
      print_json(summary);
      return;
    }
    print_line("wrote", request_.output + (request_.codes.empty() ? "" : " and " + request_.codes));
    print_line("base",
               counted(index.codes.size(), "vector") + " of " + counted(planes.dimensions(), "dimension"));
    print_line("planes",
               seeded ? std::format("{}, seed {}", name_of(planes.kind).word, planes.seed) : "from a file");
    print_line("metric", std::string(name_of(index.metric).word));
    print_line("lopsided bits",
               std::format("{} of {} are the same in over 90% of the codes", lopsided, bits));
    for (const auto& [name, value] : lines) print_line(name, value);
    report.print();
  }

 private:
  const HashRequest& request_;
  Notes notes_;
};

void run_hash_index(const HashRequest& request) {
  HashJob job(request);
  request.require_safe_output(request.output);
  request.require_safe_output(request.codes);
  if (std::ranges::count(hash::vector_extensions, extension_of(request.output)) > 0 ||
      extension_of(request.output) == ".ivecs")
    throw FileError(request.output,
                    "that is a name for vectors; give the index another, as in base.urchinhash");
  if (!request.codes.empty() && extension_of(request.codes) != ".npy")
    throw FileError(request.codes, "codes are written as .npy");
  OutputFile output(request.output);
  const auto codes = request.codes.empty() ? nullptr : std::make_unique<OutputFile>(request.codes);

  const hash::Index index = job.index_of(job.read(request.base));
  job.progress().stage("write", [&] {
    write_index(output, index);
    if (codes) write_codes(*codes, index);
    commit_together({&output, codes.get()}, job.progress());
  });
  job.report(index, {{"codes", codes ? nlohmann::ordered_json(request.codes) : nullptr}}, {});
}

void run_hash_search(const HashRequest& request) {
  HashJob job(request);
  const hash::SearchOptions& options = request.search;
  request.require_safe_output(request.output);
  OutputFile output(request.output);
  const hash::VectorSet base = job.read(request.base);
  const hash::VectorSet queries = job.read(request.query);
  require_comparable(base, queries);
  std::optional<hash::GroundTruth> truth;
  if (!request.truth.empty()) truth.emplace(job.read(request.truth), base, queries, options.k);

  const hash::Index index = job.index_of(base);
  const gpu::Crew& crew = job.crew();
  const hash::Matches matches = job.progress().stage(
      "search", [&] { return search(crew, index, base, queries, options, job.progress()); });
  job.progress().stage("write", [&] {
    write_matches(output, matches, job.progress());
    commit_together({&output}, job.progress());
  });

  if (matches.found < matches.k)
    job.note("The base has only " + counted(base.size(), "vector") + ", so each list is filled up with -1.");
  const std::size_t shortlist = std::min(options.shortlisted(), base.size());
  const std::size_t reranked = std::min(static_cast<std::size_t>(options.rerank), shortlist);
  nlohmann::ordered_json figures{{"query", request.query}, {"queries", queries.size()}, {"k", options.k},
                                 {"rerank", reranked},     {"shortlist", shortlist},    {"recall", nullptr}};
  std::vector<std::pair<std::string, std::string>> lines{
      {"queries", grouped(queries.size())},
      {"matches", reranked == 0
                      ? std::format("the {} nearest codes", grouped(matches.found))
                      : std::format("{} of {} re-ranked, from the {} nearest codes", grouped(matches.found),
                                    grouped(reranked), grouped(shortlist))}};
  if (truth) {
    figures["recall"] = truth->recall(matches);
    lines.emplace_back(std::format("recall@{}", matches.found),
                       std::format("{:.4f}", truth->recall(matches)));
  }
  job.report(index, figures, lines);
}

/// The options that say how to hash.
std::array<CLI::Option*, 4> add_base_options(CLI::App& command, HashRequest& request) {
  command.add_option("BASE", request.base, "Vectors, as .bvecs, .fvecs or .npy")->required()->type_name("");
  const auto take_seed = [&request](std::string_view text) {
    const std::optional<std::size_t> seed = parse_count(text);
    if (!seed) throw Error(excerpt(text) + " is not a whole number from 0 to 2^64 - 1");
    request.planes.seed = *seed;
  };
  for (const Parameter& parameter : parameters_of(request.planes)) add_parameter(command, parameter);
  return {
      command.get_option("--metric"), command.get_option("--bits"),
      add_parsed_option(
          command, "--planes", "itq|random|centred|FILE",
          std::string(hash::planes_help) + "; a file is a .npy with a row for each bit. The default is itq",
          [&request](std::string_view text) { request.planes.set_source(text); }),
      add_parsed_option(command, "--seed", "N", std::string(hash::seed_help) + "; 0 by default", take_seed)};
}

void add_hash_index(CLI::App& parent) {
  const auto request = std::make_shared<HashRequest>();
  CLI::App& command =
      *parent.add_subcommand("index", "Hash vectors to binary codes, and store them for searches");
  add_base_options(command, *request);
  command
      .add_option("-o,--output", request->output, "The index; the window knows it by the ending .urchinhash")
      ->required()
      ->type_name("INDEX");
  command.add_option("--codes", request->codes, "Also write the codes, as uint64")->type_name("OUT.npy");
  add_placement_options(command, request->placement);
  add_json_flag(command, request->json);
  command.callback([request] { run_hash_index(*request); });
}

void add_hash_search(CLI::App& parent) {
  const auto request = std::make_shared<HashRequest>();
  CLI::App& command = *parent.add_subcommand(
      "search", "Find each query's nearest vectors by their codes, and rank them exactly");
  const auto [metric, bits, planes, seed] = add_base_options(command, *request);
  command.add_option("QUERY", request->query, "The same, of as many dimensions")->required()->type_name("");
  command
      .add_option("-o,--output", request->output,
                  "An .ivecs file of rows, or a .csv file of query,rank,index,hamming,distance")
      ->required()
      ->type_name("OUT");
  command.add_option("--index", request->index, "One made from BASE; without it, BASE is hashed now")
      ->type_name("INDEX")
      ->excludes(metric, bits, planes, seed);
  for (const Parameter& parameter : parameters_of(request->search)) add_parameter(command, parameter);
  command.add_option("--truth", request->truth, "Each query's true nearest, to print the recall")
      ->type_name("FILE.ivecs");
  add_placement_options(command, request->placement);
  add_json_flag(command, request->json);
  command.callback([request, &command] {
    hash::SearchOptions& options = request->search;
    if (command.count("--rerank") == 0) options.rerank = std::max(options.rerank, options.k);
    as_usage("", [&] { options.check(); });
    static_cast<void>(hash::match_format_of(request->output));
    run_hash_search(*request);
  });
}

}  // namespace

void add_hash_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("hash", "Binary codes for descriptors: make them, and search by them");
  command.require_subcommand(1);
  add_hash_index(command);
  add_hash_search(command);
}

}  // namespace urchin::cli
