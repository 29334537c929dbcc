#include "core/project/project.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/project/project_file.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

std::string names_in(const Project& project) {
  std::string names;
  for (const auto& item : project.items) names += (names.empty() ? "" : ", ") + printable(item->name);
  return names;
}

}  // namespace

std::string Step::caption(bool among_several) const {
  return printable(among_several && title.find(item_name) == std::string::npos ? title + " · " + item_name
                                                                               : title);
}

std::shared_ptr<const Item> Project::find(ItemId id) const {
  const auto match = std::ranges::find(items, id, &Item::id);
  return match == items.end() ? nullptr : *match;
}

std::shared_ptr<const Item> Project::find(std::string_view name) const {
  if (const auto exact = std::ranges::find(items, name, &Item::name); exact != items.end()) return *exact;
  const auto stem_of = [](const auto& item) { return std::filesystem::path(item->name).stem().string(); };
  if (std::ranges::count(items, name, stem_of) > 1)
    throw Error(excerpt(name) + " fits several clouds; the project has " + names_in(*this));
  const auto match = std::ranges::find(items, name, stem_of);
  return match == items.end() ? nullptr : *match;
}

const Item& Project::choose(std::string_view name, std::string_view flag) const {
  if (items.empty()) throw Error("the project has no clouds");
  if (name.empty() && items.size() == 1) return *items.front();
  if (name.empty())
    throw Error("there are " + grouped(items.size()) + " clouds, so choose one with " + std::string(flag) +
                ": " + names_in(*this));
  if (const auto item = find(name)) return *item;
  throw Error("no cloud is called " + excerpt(name) + "; the project has " + names_in(*this));
}

std::string Project::unused_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(items, name, &Item::name) > 0; ++number)
    name = wanted + " (" + std::to_string(number) + ')';
  return name;
}

ItemId Project::add(Item item) {
  item.id = ++last_id;
  item.name = unused_name(item.name);
  items.push_back(std::make_shared<const Item>(std::move(item)));
  return last_id;
}

ItemId Project::open(Item item, Notes notes) {
  const ItemId id = add(std::move(item));
  const Item& added = *items.back();
  steps.push_back(std::make_shared<const Step>(Step{.operation = std::string(opening),
                                                    .title = "Open " + added.name,
                                                    .item = id,
                                                    .item_name = added.name,
                                                    .added = id,
                                                    .file = added.source.path,
                                                    .file_options = file_options_of(added),
                                                    .notes = std::move(notes)}));
  return id;
}

Notes Project::merge(const Project& other) {
  Notes warnings;
  const auto renumbered = [offset = last_id](ItemId id) { return id == no_item ? id : id + offset; };
  const std::size_t earlier_steps = steps.size();
  for (const auto& theirs : other.steps) {
    auto step = std::make_shared<Step>(*theirs);
    for (ItemId* const id : {&step->item, &step->reference, &step->added}) *id = renumbered(*id);
    for (ItemId& id : step->others) id = renumbered(id);
    const std::string name = step->operation == opening ? unused_name(step->item_name) : step->item_name;
    if (name != step->item_name) step->title = "Open " + (step->item_name = name);
    const auto opened = step->operation == opening ? other.find(theirs->item) : nullptr;
    const auto unlike = std::ranges::find_if(
        items, [&](const auto& own) { return opened && !note_on_coordinate_systems(*opened, *own).empty(); });
    if (unlike != items.end())
      step->notes.push_back(warnings.emplace_back(note_on_coordinate_systems(*opened, **unlike)));
    steps.push_back(std::move(step));
  }
  for (const auto& theirs : other.items) {
    auto item = std::make_shared<Item>(*theirs);
    item->id = renumbered(item->id);
    item->name = unused_name(item->name);
    item->revision += earlier_steps;
    if (item->normals) {
      auto record = std::make_shared<NormalsRecord>(*item->normals);
      record->step += earlier_steps;
      item->normals = std::move(record);
    }
    const auto renumber = [&](DistancesRecord record) {
      record.step += earlier_steps;
      record.reference = renumbered(record.reference);
      return record;
    };
    if (item->distances)
      item->distances = std::make_shared<const DistancesRecord>(renumber(*item->distances));
    std::ranges::transform(item->earlier_distances, item->earlier_distances.begin(), renumber);
    items.push_back(std::move(item));
  }
  last_id += other.last_id;
  return warnings;
}

Notes notes_on_stale_distances(const Project& project, const Item& item) {
  std::vector<DistancesRecord> records = item.earlier_distances;
  if (item.distances) records.push_back(*item.distances);
  Notes notes;
  for (const DistancesRecord& record : records) {
    const auto reference = project.find(record.reference);
    // The item's own normals and deletions change no distance.
    const bool has_moved = record.transform != item.transform;
    if (!has_moved && (!reference || reference->revision <= record.step)) continue;
    notes.push_back(
        "The field " + printable(record.fields.front()) + " was measured before " +
        (has_moved ? "this cloud was transformed" : printable(reference->name) + " last changed") +
        "; compare them again to bring it up to date.");
  }
  return notes;
}

Arguments file_options_of(const Item& item) {
  if (is_project_file(item.source.path)) return {{"item", item.name}};
  Arguments arguments;
  for (const cloud::ReadOption& option : cloud::read_options()) {
    if (std::string text = option.text(item.source.reading); !text.empty())
      arguments.push_back({std::string(option.name), std::move(text)});
  }
  return arguments;
}

cloud::ReadOptions read_options_in(const Arguments& arguments) {
  cloud::ReadOptions reading;
  for (const auto& [name, text] : arguments) {
    for (const cloud::ReadOption& option : cloud::read_options()) {
      if (option.name == name) option.take(reading, text);
    }
  }
  return reading;
}

}  // namespace urchin::project
