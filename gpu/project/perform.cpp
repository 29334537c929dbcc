#include "gpu/project/perform.hpp"

#include <algorithm>

#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

bool same_surface(const Item& a, const Item& b) {
  return same_normals(a, b) && a.flipped == b.flipped && a.deleted == b.deleted;
}

bool same_item(const Item& a, const Item& b) {
  return same_surface(a, b) && a.name == b.name && a.columns == b.columns && a.chosen == b.chosen &&
         a.seen_from == b.seen_from && a.distances == b.distances && a.header.crs == b.header.crs;
}

void require_operands(const Declaration& declaration, const Item* item, const Operands& operands) {
  const std::string name(declaration.name);
  if (item == nullptr) throw Error("the cloud for " + name + " is no longer in the project");
  if (declaration.takes_reference && !operands.reference) throw Error(name + " needs a reference");
  if (declaration.takes_rows && operands.rows.empty()) throw Error(name + " needs at least one row");
  if (!operands.rows.is_all() && operands.rows.end() > item->rows()) {
    throw Error("there is no row " + std::to_string(operands.rows.end() - 1) + ": the cloud has " +
                counted(item->rows(), "row") + ", counted from 0");
  }
}

std::vector<Item> copies_of_others(const Project& project, const Operands& operands) {
  std::vector<Item> copies;
  for (const ItemId id : operands.others) {
    const auto other = project.find(id);
    if (!other) throw Error("one of the clouds is no longer in the project");
    if (std::ranges::count(operands.items(), id) > 1 || other == operands.reference)
      throw Error(printable(other->name) + " is named twice");
    copies.push_back(*other);
  }
  return copies;
}

/// All of the step that is known before it is taken.
Step step_for(const Call& call, const Item& item, const Operands& operands, const Context& context) {
  Step step{.operation = std::string(call.declaration->name),
            .item = item.id,
            .item_name = item.name,
            .others = operands.others,
            .arguments = call.arguments,
            .rows = operands.rows};
  if (operands.reference) step.reference = operands.reference->id;
  if (operands.reference && step.reference == no_item) {
    step.file = operands.reference->source.path;
    step.file_options = file_options_of(*operands.reference);
  }
  bool names_rows = call.declaration->takes_rows && !operands.rows.is_all();
  for (const Option& option : call.operation->options()) {
    for (Argument& argument : step.arguments) {
      if (argument.name != option.name) continue;
      if (option.is_file) argument.text = std::filesystem::absolute(argument.text).string();
      names_rows = names_rows || option.names_rows;
    }
  }
  if (names_rows && context.keeps_records) step.fingerprint = fingerprint_of(item);
  return step;
}

}  // namespace

std::vector<ItemId> Operands::items() const {
  std::vector all{item};
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

Outcome perform(const Project& project, const Call& call, const Operands& operands, Context& context) {
  const std::shared_ptr<const Item> before = project.find(operands.item);
  require_operands(*call.declaration, before.get(), operands);
  Step step = step_for(call, *before, operands, context);
  if (call.declaration->uses_device) context.last_job.reset();

  const RowSet rows =
      operands.rows.is_all() ? before->deleted.complement(before->rows()) : operands.rows - before->deleted;
  Work work{context, project, operands.reference.get(), rows, *before, copies_of_others(project, operands)};
  work.title = call.declaration->title;
  for (const Argument& argument : call.arguments)
    work.title += (&argument == call.arguments.data() ? ": " : "; ") + argument.name + ' ' + argument.text;
  const auto earlier_stages = std::ssize(context.progress.times());
  call.operation->apply(work);
  step.title = std::move(work.title);
  step.findings = std::move(work.findings);
  step.notes = std::move(work.notes);
  step.times.assign(context.progress.times().begin() + earlier_stages, context.progress.times().end());

  Outcome outcome{project, std::move(work.summary), work.added || work.removes_item};
  auto& items = outcome.project.items;
  for (Item* const item : work.items()) {
    auto& place = *std::ranges::find(items, project.find(item->id));
    if (same_item(*place, *item)) continue;
    if (!same_surface(*place, *item)) item->revision = work.step() + 1;
    place = std::make_shared<const Item>(std::move(*item));
    outcome.changed = true;
  }
  if (work.removes_item) std::erase(items, outcome.project.find(operands.item));
  if (work.added) step.added = outcome.project.add(std::move(*work.added));
  outcome.project.steps.push_back(std::make_shared<const Step>(std::move(step)));
  return outcome;
}

}  // namespace urchin::project
