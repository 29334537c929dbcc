#include "ui/hash/hash_workspace.hpp"

#include "core/hash/sample_vectors.hpp"
#include "core/io/extension.hpp"
#include "core/text.hpp"
#include "ui/hash/balance_chart.hpp"
#include "ui/hash/code_panel.hpp"
#include "ui/hash/match_panel.hpp"
#include "ui/hash/recall_chart.hpp"
#include "ui/hash/scatter_picture.hpp"
#include "ui/hash/scatter_view.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QString search_report(const HashState& state) {
  return HashWorkspace::tr("Searched %1 for %2 %3 in %4")
      .arg(to_qt(counted(state.collection->base.size(), "code")),
           state.result->is_query ? HashWorkspace::tr("query") : HashWorkspace::tr("vector"),
           QString::number(state.result->row), to_qt(duration_text(state.result->milliseconds)));
}

}  // namespace

HashWorkspace::HashWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("hash", runner, given),
      actions_(*this),
      view_(new ScatterView(document_, given.interop)),
      code_panel_(new CodePanel(document_, actions_)),
      match_panel_(new MatchPanel(document_)) {
  lay_out();
  connect_commands();
}

HashWorkspace::~HashWorkspace() { dismantle(document_); }

void HashWorkspace::lay_out() {
  setCentralWidget(view_);
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) { actions_.fill(empty); });
  const QList docks{dock_for(code_panel_, tr("Descriptors"), "descriptorsDock"),
                    dock_for(match_panel_, tr("Matches"), "matchesDock"),
                    dock_for(new BalanceChart(document_), tr("Balance of the bits"), "balanceDock"),
                    dock_for(new RecallChart(document_), tr("Recall"), "recallDock")};
  addDockWidget(Qt::LeftDockWidgetArea, docks[0]);
  addDockWidget(Qt::RightDockWidgetArea, docks[1]);
  addDockWidget(Qt::BottomDockWidgetArea, docks[2]);
  tabifyDockWidget(docks[2], docks[3]);
  docks[2]->raise();
  connect(&document_, &HashDocument::trial_changed, this, [this, dock = docks[3]] {
    if (document_.trial().queries) dock->raise();
  });
  resizeDocks(docks.first(2), QList<int>(2, code_panel_->minimumWidth()), Qt::Horizontal);
  resizeDocks({docks[2]}, {160}, Qt::Vertical);
  list_panels(docks, bar);

  connect(view_, &GlView::failed, this, &Workspace::failed);
  connect(view_, &GlView::completed, this, [this] {
    const auto [summary, detail] =
        view_->describe_route(document_.state().collection->crew.device(0), tr("The scatter"));
    Q_EMIT path_changed(summary, detail);
  });
  connect(&searcher_, &JobRunner::failed, this, &Workspace::failed);
  connect(&document_, &HashDocument::changed, this, &HashWorkspace::update_actions);
  follow_jobs([this] {
    if (!busy()) code_panel_->describe();
    update_actions();
  });
}

void HashWorkspace::connect_commands() {
  for (std::size_t index = 0; index < actions_.exports.size(); ++index)
    connect(actions_.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<HashExport>(index)); });
  const auto asks = [this](QAction* action, const QString& filter,
                           const std::function<void(const std::filesystem::path&)>& use) {
    connect(action, &QAction::triggered, this, [this, action, filter, use] {
      ask_which_to_open(*this, plain_name(*action), document_.state().collection->base.path().parent_path(),
                        {filter}, use);
    });
  };
  asks(actions_.open_planes, name_filter(tr("Planes"), {".npy"}), [this](const auto& path) {
    hash_with({.kind = hash::PlaneKind::own, .file = path, .metric = code_panel_->options().metric});
  });
  asks(actions_.open_index, name_filter(tr("Indexes"), {to_qt(hash::index_extension)}),
       [this](const auto& path) { open_index(path); });
  asks(actions_.open_queries, name_filter(tr("Vectors"), extensions().first(hash::vector_extensions.size())),
       [this](const auto& path) { open_queries(path); });
  asks(actions_.open_truth, name_filter(tr("Lists of rows"), {".ivecs", ".npy"}),
       [this](const auto& path) { open_truth(path); });
  connect(actions_.hash, &QAction::triggered, this, &HashWorkspace::hash_again);
  connect(code_panel_, &CodePanel::options_changed, this, &HashWorkspace::hash_again);
  connect(actions_.fit, &QAction::triggered, view_, &ScatterView::fit);
  connect(actions_.frame_matches, &QAction::triggered, view_, &ScatterView::frame_matches);
  connect(actions_.clear, &QAction::triggered, this, [this] {
    searcher_.cancel_replaceable();
    const HashState& now = document_.state();
    document_.plane() ? document_.choose_plane(std::nullopt) : document_.show({now.collection, now.hashing});
  });
  connect(view_, &ScatterView::vector_picked, this, [this](std::uint32_t row) { find_matches(row, false); });
  connect(match_panel_, &MatchPanel::search_wanted, this, &HashWorkspace::find_matches);
}

void HashWorkspace::update_actions() {
  const auto& result = document_.state().result;
  // Esc cancels a job.
  for (QAction* const action : export_menu()->actions() + actions_.codes_menu->actions())
    action->setEnabled(!busy());
  actions_.open_truth->setEnabled(!busy() && document_.trial().queries);
  actions_.clear->setEnabled(!busy());
  actions_.exports.at(static_cast<std::size_t>(HashExport::matches))
      ->setEnabled(!busy() && (document_.trial().queries || (result && !result->matches.empty())));
  actions_.frame_matches->setEnabled(result != nullptr);
}

QStringList HashWorkspace::extensions() const {
  QStringList all;
  for (const std::string_view extension : hash::vector_extensions) all << to_qt(extension);
  return all << to_qt(hash::index_extension) << ".ivecs";
}

std::vector<SampleCard> HashWorkspace::samples() {
  const QString title = tr("Descriptors");
  const auto generate = [](Progress& progress, Notes& /*notes*/) {
    return progress.stage("generate",
                          [] { return hash::VectorSet("Patches", hash::sample_vectors(12'000)); });
  };
  return {{title, tr("Image patches, hashed to 64 bits and searched"), scatter_picture,
           [this, title, generate] { open_vectors(title, true, generate); }}};
}

MouseHelp HashWorkspace::mouse_help() const {
  return {{tr("Drag"), tr("Turn")},
          {tr("Shift-drag"), tr("Move; so does the middle button")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Click a vector"), tr("Find its matches")},
          {tr("Double-click a match"), tr("Go on from it")},
          {tr("Click a bar"), tr("Colour by that bit")}};
}

bool HashWorkspace::drawn() const { return view_->complete() && !searcher_.busy(); }

void HashWorkspace::open(const std::filesystem::path& path) {
  if (extension_of(path) == hash::index_extension) {
    open_index(path);
    return;
  }
  if (extension_of(path) == ".ivecs") {
    open_truth(path);
    return;
  }
  open_vectors(to_qt(path.filename().string()), false, [path](Progress& progress, Notes& notes) {
    return progress.stage("read", [&] { return hash::VectorSet(path, progress, notes); });
  });
}

void HashWorkspace::open_vectors(const QString& title, bool is_sample,
                                 const std::function<hash::VectorSet(Progress&, Notes&)>& load) {
  hash::PlaneOptions planes = code_panel_->options();
  if (planes.kind == hash::PlaneKind::own)
    planes = {.metric = planes.metric};  // those were for other vectors
  const auto finish = [this, title](const HashState& state) {
    title_ = title;
    searcher_.cancel_replaceable();
    document_.show_trial({});
    document_.show(state);
    Q_EMIT opened(title,
                  state.collection->is_sample ? std::filesystem::path() : state.collection->base.path());
    layout()->activate();  // the view must have its size before the scatter is fitted to it
    view_->fit();
    view_->setFocus();
    Q_EMIT said(tr("Click a vector to find its matches"));
  };
  jobs().start(tr("Opening %1").arg(title), JobRunner::Kind::replaceable,
               [=, where = settings().placement_on(code_panel_->backend()),
                options = match_panel_->options()](Progress& progress) {
                 Notes notes;
                 const hash::VectorSet base = load(progress, notes);
                 HashState state{collection_of(base, is_sample, where, notes, progress)};
                 state.hashing = hashing_of(*state.collection, planes, progress);
                 state.result =
                     progress.stage("search", [&] { return search_from(state, {}, 0, options, progress); });
                 return [finish, state] { finish(state); };
               });
}

void HashWorkspace::open_index(const std::filesystem::path& path) {
  if (!document_.state().collection) {
    Q_EMIT failed(tr("%1 is an index, which holds no vectors. Open those that it was made from first.")
                      .arg(to_qt(path.string())));
    return;
  }
  change_codes(tr("Opening %1").arg(to_qt(path.filename().string())),
               [path](const Collection& collection, Progress& progress) {
                 return hashing_in(collection, path, progress);
               });
}

void HashWorkspace::hash_with(const hash::PlaneOptions& options) {
  change_codes(tr("Hashing"), [options](const Collection& collection, Progress& progress) {
    return hashing_of(collection, options, progress);
  });
}

void HashWorkspace::hash_again() {
  if (!document_.state().collection) return;
  if (code_panel_->options().kind != hash::PlaneKind::own) {
    hash_with(code_panel_->options());
    return;
  }
  change_codes(tr("Hashing"),
               [before = document_.state().hashing](const Collection& collection, Progress& progress) {
                 return hashing_with(collection, before->index.blank(), before->source, progress);
               });
}

void HashWorkspace::change_codes(const QString& title, const Hash& hash) {
  const auto finish = [this](const HashState& state, const RecallTrial& trial, double milliseconds) {
    const std::shared_ptr<const SearchResult> latest = document_.state().result;
    searcher_.cancel_replaceable();
    document_.show_trial(trial);
    document_.show(state);
    if (latest && (!state.result || state.result->row != latest->row))
      find_matches(latest->row, latest->is_query);
    if (!isVisible()) Q_EMIT opened(title_, {});
    Q_EMIT said(
        tr("%1 ready in %2")
            .arg(to_qt(counted(state.collection->base.size(), "code")), to_qt(duration_text(milliseconds))));
  };
  jobs().start(title, JobRunner::Kind::replaceable,
               [hash, finish, before = document_.state(), trial = document_.trial(),
                where = settings().placement_on(code_panel_->backend()),
                options = match_panel_->options()](Progress& progress) {
                 const auto start = std::chrono::steady_clock::now();
                 const Collection& old = *before.collection;
                 HashState state{where == old.placement
                                     ? before.collection
                                     : collection_of(old.base, old.is_sample, where, old.notes, progress)};
                 state.hashing = hash(*state.collection, progress);
                 if (before.result)
                   state.result = progress.stage("search", [&] {
                     return search_from(state, before.result->is_query ? trial.queries : std::nullopt,
                                        before.result->row, options, progress);
                   });
                 const double milliseconds = milliseconds_since(start);
                 return [finish, state, milliseconds, tried = with_curve(trial, state, options.k, progress)] {
                   finish(state, tried, milliseconds);
                 };
               });
}

void HashWorkspace::open_queries(const std::filesystem::path& path) {
  const auto finish = [this](const hash::VectorSet& queries) {
    searcher_.cancel_replaceable();
    document_.show({document_.state().collection, document_.state().hashing});
    document_.show_trial({queries});
    find_matches(0, true);
  };
  jobs().start(tr("Opening %1").arg(to_qt(path.filename().string())), JobRunner::Kind::replaceable,
               [path, finish, base = document_.state().collection->base](Progress& progress) {
                 Notes notes;
                 const auto queries =
                     progress.stage("read", [&] { return hash::VectorSet(path, progress, notes); });
                 require_comparable(base, queries);
                 return [finish, queries] { finish(queries); };
               });
}

void HashWorkspace::open_truth(const std::filesystem::path& path) {
  if (!document_.trial().queries) {
    Q_EMIT failed(
        tr("%1 is taken for a ground truth. Open its base, and then its queries from the Codes menu, first.")
            .arg(to_qt(path.string())));
    return;
  }
  jobs().start(tr("Measuring recall"), JobRunner::Kind::replaceable,
               [this, path, state = document_.state(), queries = document_.trial().queries,
                k = match_panel_->options().k](Progress& progress) {
                 Notes notes;
                 return [this, trial = with_curve({queries, hash::VectorSet(path, progress, notes)}, state, k,
                                                  progress)] {
                   document_.show_trial(trial);
                   Q_EMIT said(tr("Choose other bits or planes to add their curve"));
                 };
               });
}

void HashWorkspace::find_matches(std::uint32_t row, bool is_query) {
  searcher_.start(
      {}, JobRunner::Kind::replaceable,
      [this, row, before = document_.state(), queries = is_query ? document_.trial().queries : std::nullopt,
       options = match_panel_->options()](const Progress& progress) {
        return [this, state = HashState{before.collection, before.hashing,
                                        search_from(before, queries, row, options, progress)}] {
          document_.show(state);
          if (!busy()) Q_EMIT said(search_report(state));
        };
      });
}

void HashWorkspace::ask_to_export(HashExport what) {
  const std::array<std::vector<ExportFormat>, 4> formats{
      {{{tr("Urchin index"), to_qt(hash::index_extension.substr(1))}},
       {{"NumPy", "npy"}},
       {{"CSV", "csv"}, {"ivecs", "ivecs"}},
       {{"PNG", "png"}}}};
  constexpr std::array endings{"", "-codes", "-matches", ""};
  const auto index = static_cast<std::size_t>(what);
  const auto export_to = [this, what](const std::filesystem::path& path, std::size_t /*format*/) {
    const HashState& state = document_.state();
    if (what == HashExport::picture) {
      export_picture(path, [this] { return view_->image(); });
      return;
    }
    const std::optional<hash::VectorSet>& queries = document_.trial().queries;
    const auto write = [what, state, queries, options = match_panel_->options()](OutputFile& file,
                                                                                 const Progress& progress) {
      if (what == HashExport::index) write_index(file, state.hashing->index);
      if (what == HashExport::codes) write_codes(file, state.hashing->index);
      if (what == HashExport::matches && queries) {
        const Collection& collection = *state.collection;
        write_matches(
            file, search(collection.crew, state.hashing->index, collection.base, *queries, options, progress),
            progress);
      }
      if (what != HashExport::matches || queries || !state.result) return;
      const std::vector<hash::Match>& all = state.result->matches;
      hash::write_matches(file, {all.size(), all.size(), {all.begin(), all.end()}}, progress,
                          state.result->row);
    };
    // An index may replace the one that it was read from.
    const bool from_index =
        what == HashExport::index && extension_of(state.hashing->source) == hash::index_extension;
    std::vector inputs{state.collection->base.path(), from_index ? "" : state.hashing->source};
    for (const auto& set : {queries, document_.trial().truth}) {
      if (set) inputs.push_back(set->path());
    }
    export_file(path, inputs, write);
  };
  ask_where_to_save(*this, plain_name(*actions_.exports.at(index)),
                    std::filesystem::path(document_.state().collection->base.path()).replace_extension() +=
                    endings.at(index),
                    formats.at(index), export_to);
}

}  // namespace urchin::ui
