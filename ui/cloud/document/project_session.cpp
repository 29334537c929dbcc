#include "ui/cloud/document/project_session.hpp"

#include <QThreadPool>
#include <algorithm>

#include "core/cloud/faces.hpp"
#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

using project::Display;

project::Displayer displayer_for(const Placement& placement, std::vector<Display> known) {
  return {placement, std::move(known),
          [](std::function<void()> free) { QThreadPool::globalInstance()->start(std::move(free)); }};
}

/// The target's current cloud; if that has gone, its last that is shown.
project::ItemId current_of(const Target& target) {
  const auto& items = target.project.items;
  if (items.empty()) throw Error("a project needs at least one cloud");
  if (target.project.find(target.visibility.current)) return target.visibility.current;
  const auto shown = std::ranges::find_if(items.rbegin(), items.rend(), [&](const auto& item) {
    return !target.visibility.hidden.contains(item->id);
  });
  return (shown == items.rend() ? items.back() : *shown)->id;
}

/// The current one first, so that it has the first claim on the card.
std::vector<std::shared_ptr<const project::Item>> items_on_show(const Target& target) {
  std::vector items{target.project.find(current_of(target))};
  for (const auto& item : target.project.items) {
    if (item != items.front() && !target.visibility.hidden.contains(item->id)) items.push_back(item);
  }
  return items;
}

bool any_fits(const std::vector<Display>& displays, const project::Item& item) {
  return std::ranges::any_of(displays, [&item](const Display& display) { return display.fits(item); });
}

/// The displays that the target needs beyond the `known` ones.
std::vector<Display> make_displays(const Target& target, const std::vector<Display>& known,
                                   const Placement& placement, project::Context& context) {
  project::Displayer displayer = displayer_for(placement, known);
  std::vector<Display> made;
  for (const auto& item : items_on_show(target)) {
    if (any_fits(known, *item)) continue;
    made.push_back(
        displayer.display_of(item, context.last_job ? &*context.last_job : nullptr, context.progress));
    // A card finds the regions again too quickly to be worth a question.
    const bool had_regions = std::ranges::any_of(known, [&item](const Display& old) {
      return old.item->id == item->id && old.draft.model->analysed();
    });
    const cloud::Model& model = *made.back().draft.model;
    if (had_regions && item->normals && !model.analysed() && model.device().backend() == gpu::Backend::cuda &&
        cloud::analysis_memory(item->rows(), item->normals->graph) < model.device().room() &&
        !placement.memory_budget)
      made.back() = displayer.analysed(made.back(), context.progress);
  }
  return made;
}

/// Whether the step has made an item that the one it was taken on would cover.
bool hides_its_item(const project::Step& step) {
  return std::ranges::any_of(project::catalogue(), [&step](const project::Declaration& declaration) {
    return declaration.name == step.operation && declaration.adds_result;
  });
}

void hide_sources(const project::Step& step, Visibility& visibility) {
  if (!hides_its_item(step)) return;
  visibility.hidden.insert(step.item);
  visibility.hidden.insert(step.others.begin(), step.others.end());
}

}  // namespace

Target target_after(project::Outcome outcome, Visibility visibility) {
  const project::Step& step = outcome.step();
  const auto item = outcome.project.find(step.item);
  visibility.hidden.erase(step.reference);
  if (item && item->distances && item->distances->step + 1 == outcome.project.steps.size())
    visibility.hidden.insert(step.reference);
  hide_sources(step, visibility);
  if (step.added != project::no_item || step.reference != project::no_item) {
    visibility.current = step.added != project::no_item ? step.added : step.item;
    visibility.hidden.erase(visibility.current);
  }
  return {std::move(outcome.project), std::move(visibility)};
}

project::Argument target_in(const project::Item& reference) {
  return {"to", corners_of(reference.header) != nullptr ? "surface" : "points"};
}

bool ProjectSession::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    Q_EMIT failed(message_of(error));
  }
  return false;
}

std::vector<Display> ProjectSession::known_displays() const {
  std::vector<Display> known;
  known.reserve(displays_.size() + 1);
  for (const auto& [id, display] : displays_) known.push_back(display);
  if (spare_) known.push_back(*spare_);
  return known;
}

ProjectSession::Record ProjectSession::recording(Entry entry) {
  if (entry == Entry::next_version) return [this](const project::Project& next) { history_.push(next); };
  if (entry == Entry::instead_of_last) {
    return [this](const project::Project& next) {
      history_.forget_last();
      history_.push(next);
    };
  }
  return [this](const project::Project& first) {
    spare_.reset();
    auto old = std::make_shared<project::History>(std::exchange(history_, project::History(first)));
    QThreadPool::globalInstance()->start([unwanted = std::move(old)] {});
  };
}

void ProjectSession::commit(const Target& target, std::vector<Display> made, const Record& record) {
  constexpr std::size_t largest_spare = std::size_t{1} << 30U;
  std::ranges::move(known_displays(), std::back_inserter(made));
  project::Displayer displayer = displayer_for(placement(), std::move(made));
  std::map<project::ItemId, Display> displays;
  Progress progress;
  for (const auto& item : items_on_show(target))
    displays.emplace(item->id, displayer.display_of(item, nullptr, progress));

  const project::ItemId current = current_of(target);
  const bool is_new_model =
      !is_open() || current != visibility_.current || displays.at(current).draft.model != draft().model;
  if (is_open() && is_new_model && model().analysed() && model().device().backend() == gpu::Backend::cpu &&
      model().device().bytes_in_use() <= largest_spare) {
    Display spare = display();
    spare.draft = cloud::select(draft(), cloud::part::All(), cloud::Selecting::subtract);
    spare_ = std::move(spare);
  }

  // Nothing below can fail.
  if (record) record(target.project);
  displays_ = std::move(displays);
  visibility_ = {current, target.visibility.hidden};
  if (is_new_model) {
    Q_EMIT model_replaced();
    Q_EMIT model_changed();
  }
  Q_EMIT project_changed();
  Q_EMIT marks_changed();
}

void ProjectSession::start_job(const QString& title, Plan plan, Record record, Done done) {
  const auto work = [this, plan = std::move(plan), record = std::move(record), done = std::move(done),
                     known = known_displays(), geometry = is_open() ? display().geometry : nullptr,
                     where = placement()](Progress& progress) -> JobRunner::Completion {
    project::Context context{progress, project::crew_on_demand(where), true, geometry, cloud::Tables::keep};
    std::optional<Target> target = plan(context);
    if (!target)
      return [done] {
        if (done) done();
      };
    std::vector<Display> made = make_displays(*target, known, where, context);
    return [this, record, done, reached = std::move(*target), made = std::move(made)] {
      commit(reached, made, record);
      if (done) done();
    };
  };
  jobs_.start(title, JobRunner::Kind::replaceable, work);
}

void ProjectSession::run(const QString& title, Plan plan, Entry entry, Done done) {
  start_job(title, std::move(plan), recording(entry), std::move(done));
}

void ProjectSession::start_with(const Target& target) { commit(target, {}, recording(Entry::new_project)); }

void ProjectSession::move_to(const Target& target, const Record& record, Done done) {
  attempt([&] {
    const std::vector<Display> known = known_displays();
    if (!std::ranges::all_of(items_on_show(target),
                             [&](const auto& item) { return any_fits(known, *item); })) {
      start_job(
          tr("Preparing the view"), [target](project::Context& /*context*/) { return target; }, record,
          std::move(done));
      return;
    }
    commit(target, {}, record);
    if (done) done();
  });
}

void ProjectSession::perform(const project::Call& call, const project::Operands& operands, const Done& done) {
  const Done report = [this, done] {
    Q_EMIT said(to_qt(printable(project().steps.back()->title)));
    if (done) done();
  };
  if (!call.declaration->instant) {
    const Plan plan = [before = project(), shown = visibility_, call, operands](project::Context& context) {
      call.operation->prepare(context.progress);
      return target_after(project::perform(before, call, operands, context), shown);
    };
    run(to_qt(call.declaration->title), plan, Entry::next_version, report);
    return;
  }
  attempt([&] {
    Progress progress;
    project::Context context{progress, {}};
    project::Outcome outcome = project::perform(project(), call, operands, context);
    if (outcome.changed) {
      move_to(target_after(std::move(outcome), visibility_), recording(Entry::next_version), report);
    } else {
      Q_EMIT said(tr("That changes nothing"));
    }
  });
}

void ProjectSession::go_to(std::size_t place) {
  if (place == history_.place()) return;
  const bool undoes = place < history_.place();
  Target target{history_.versions().at(place), visibility_};
  // The step at the far end of the move, and the cloud that it was about, should be seen.
  const project::Step& step = *history_.versions().at(undoes ? place + 1 : place).steps.back();
  const project::ItemId subject = !undoes && step.added != project::no_item ? step.added : step.item;
  if (target.project.find(subject)) {
    target.visibility.current = subject;
    target.visibility.hidden.erase(subject);
  }
  if (undoes) {
    target.visibility.hidden.erase(step.reference);
    for (const project::ItemId other : step.others) target.visibility.hidden.erase(other);
  } else {
    hide_sources(step, target.visibility);
  }
  const QString report = (undoes ? tr("Undone: %1") : tr("Done again: %1")).arg(to_qt(printable(step.title)));
  move_to(
      target, [this, place](const project::Project& /*same*/) { history_.move_to(place); },
      [this, report] { Q_EMIT said(report); });
}

void ProjectSession::forget_last() {
  move_to(
      {history_.versions().at(history_.place() - 1), visibility_},
      [this](const project::Project& /*same*/) { history_.forget_last(); }, [this] { Q_EMIT said({}); });
}

void ProjectSession::show(Visibility visibility, Done done) {
  move_to({project(), std::move(visibility)}, {}, [this, done = std::move(done)] {
    Q_EMIT said({});
    if (done) done();
  });
}

void ProjectSession::analyse(Done done) {
  if (model().analysed()) {
    if (done) done();
    return;
  }
  jobs_.start(tr("Finding the regions"), JobRunner::Kind::replaceable,
              [this, done = std::move(done), plain = display(), where = placement()](Progress& progress) {
                return [this, done, analysed = displayer_for(where, {}).analysed(plain, progress)] {
                  commit({project(), visibility_}, {analysed}, {});
                  Q_EMIT said({});
                  if (done) done();
                };
              });
}

void ProjectSession::set_selection(cloud::Draft draft) {
  displays_.at(visibility_.current).draft = std::move(draft);
  Q_EMIT marks_changed();
}

std::filesystem::path ProjectSession::suggested_path() const {
  const std::filesystem::path own = project::suggested_path(item());
  return own.has_parent_path() ? own : project().items.front()->source.path.parent_path() / own;
}

}  // namespace urchin::ui
