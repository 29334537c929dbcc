#include "core/cloud/simulation/surveys.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cloud/simulation/places.hpp"

namespace urchin::cloud::simulation {
namespace {

/// A place in `box` with room for a scanner; the roomiest that was tried, if there is none.
Vec3 free_place(const World& world, const Box& box, Dice& dice) {
  Vec3 best = dice.between(box.low, box.high);
  for (int attempt = 0; attempt < 50 && world.clearance(best) < 0.5F; ++attempt) {
    const Vec3 other = dice.between(box.low, box.high);
    if (world.clearance(other) > world.clearance(best)) best = other;
  }
  return best;
}

std::vector<Station> stations_in(const World& world, const Box& box, int count, Dice& dice) {
  std::vector<Station> stations;
  stations.reserve(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index)
    stations.push_back({free_place(world, box, dice), Axes::yawed(dice.angle())});
  return stations;
}

/// Evenly from `from` to `to`.
std::vector<Station> stations_along(Vec3 from, Vec3 to, int count, const Axes& axes) {
  std::vector<Station> stations;
  stations.reserve(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index)
    stations.push_back(
        {from + (to - from) * ((static_cast<float>(index) + 0.5F) / static_cast<float>(count)), axes});
  return stations;
}

constexpr FloorPlan two_rooms{.room = {5, 5.5F, 2.7F}, .columns = 2, .furniture = 0.45F};

/// For a profiler that moves along x.
constexpr Axes across_x{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};

/// Chooses a scanner and its stations for each subject.
class Surveyor {
 public:
  Surveyor(std::uint64_t seed, std::size_t count) : dice_(seed), count_(count) {}

  Survey rooms() {
    const FloorPlan plan = any_plan();
    const World world = building(plan, dice_);
    const bool carried = dice_.chance(0.4F);
    const int count = carried ? one_or_up_to(30) : one_or_up_to(2 + 2 * plan.columns * plan.rows);
    std::vector<Station> stations = stations_in(world, indoors(plan), count, dice_);
    if (carried && count > 1) {
      for (Station& station : stations)
        station.axes = Axes::facing(station.axes.x + Vec3{0, 0, 0.3F * dice_.gaussian()});
    }
    Survey survey = take(world, carried ? any_lidar() : any_tripod(), stations);
    if (!dice_.chance(0.2F)) return survey;
    return cropped(survey,
                   {{-0.2F, -0.2F, -1}, plan.size() + Vec3{0.2F, 0.2F, dice_.chance(0.5F) ? -0.4F : 1}});
  }

  Survey corner() {
    const FloorPlan plan{.room = dice_.between({3, 3, 2.4F}, {7, 6, 3}),
                         .furniture = dice_.between(0.3F, 1.4F)};
    const World world = building(plan, dice_);
    const Vec3 middle = free_place(world, indoors(plan), dice_);
    const Vec3 reach = Vec3{1, 1, 0.2F} * dice_.between(0.1F, 0.8F);
    const Vec3 ahead = plan.room * 0.5F - middle;
    const float sweep = dice_.scale(0.4F, 3.1F);
    std::vector<Station> stations;
    for (int frame = one_or_up_to(40); frame > 0; --frame) {
      const Axes level = Axes::yawed(std::atan2(ahead.y, ahead.x) + dice_.between(-sweep, sweep));
      const Vec3 place = middle + dice_.between(reach * -1, reach);
      stations.push_back(
          {world.clearance(place) > 0.3F && world.clearance((place + middle) * 0.5F) > 0.3F ? place : middle,
           Axes::facing(level.x + Vec3{0, 0, dice_.between(-0.8F, 0.1F)})});
    }
    Scanner camera = Scanner::depth_camera();
    camera.most_range = dice_.between(3.5F, 7);
    camera.noise_growth *= dice_.scale(0.2F, 1.5F);
    camera.warp *= dice_.scale(0.3F, 3);
    camera.misregistration = dice_.scale(0.002F, 0.025F);
    return take(world, camera, stations);
  }

  Survey house() {
    const FloorPlan plan = any_plan();
    const World world = building(plan, dice_);
    const Vec3 size = plan.size();
    std::vector<Station> stations =
        stations_in(world, indoors(plan), dice_.chance(0.5F) ? dice_.whole(1, 5) : 0, dice_);
    const float arc = dice_.between(0.2F, 1) * full_turn;
    const float height = dice_.chance(0.3F) ? 6 + size.z : 1.6F;  // a drone's, or a tripod's
    for (int count = dice_.whole(2, 8); count > 0; --count) {
      const Vec3 way = Axes::yawed(dice_.between(0, arc)).x;
      const Vec3 rim = way * (1 / std::max(std::abs(way.x), std::abs(way.y)));
      const Vec3 place{size.x / 2 + rim.x * (size.x / 2 + 5), size.y / 2 + rim.y * (size.y / 2 + 5), height};
      stations.push_back({place, Axes::facing(size * 0.5F - place)});
    }
    const Vec3 margin{dice_.scale(0.5F, 15), dice_.scale(0.5F, 15), 20};
    Scanner scanner = any_tripod();
    if (stations.front().position.z > size.z || dice_.chance(0.3F)) scanner.width = full_turn / 3;
    return take(world, scanner, stations, {margin * -1, size + margin});
  }

  Survey street() {
    const float width = dice_.between(9, 30);
    const World world = town(width, dice_);
    const float run = dice_.scale(5, 50);
    Box kept = everywhere;
    if (dice_.chance(0.3F))
      kept = {{-run - 10, dice_.chance(0.5F) ? width / 2 - 3 : -width, -9}, {run + 10, width + 9, 50}};
    const int way = dice_.whole(0, 9);
    if (way < 3)
      return take(world, any_tripod(),
                  stations_in(world, {{-run, -2, 1.6F}, {run, 2, 2}}, one_or_up_to(6), dice_), kept);
    if (way == 3)
      return take(world, Scanner::profiler(), stations_along({-run, 0, 2.4F}, {run, 0, 2.4F}, 250, across_x),
                  kept);
    Scanner lidar = any_lidar();
    lidar.misregistration = dice_.scale(0.01F, 0.08F);
    return take(world, lidar, stations_along({-run, 0, 2}, {run, 1, 2}, one_or_up_to(25), {}), kept);
  }

  Survey aerial() {
    const World world = dice_.chance(0.6F) ? town(dice_.between(9, 30), dice_) : terrain(dice_);
    const float height = dice_.scale(60, 300);
    const float half = dice_.between(25, 60);
    const float spread = std::atan(half / height);
    const Scanner scanner{
        .width = 2 * spread, .lowest = -spread, .highest = spread, .most_range = 500, .noise = 0.03F};
    std::vector<Station> stations;
    for (int pass = dice_.whole(1, 5); pass > 0; --pass) {
      const Vec3 place = dice_.between({-0.4F, -0.4F, 1}, {0.4F, 0.4F, 1}) * height;
      stations.push_back({place, Axes::facing(place * -1)});
    }
    return take(world, scanner, stations, {{-half, -half, -50}, {half, half, 50}});
  }

  Survey hillside() {
    const World world = terrain(dice_);
    std::vector<Station> stations;
    for (int count = one_or_up_to(6); count > 0; --count) {
      const Vec3 above = dice_.between({-20, -20, 50}, {20, 20, 50});
      const float drop = world.cast(above, {0, 0, -1}, 100, dice_).value_or(Hit{50, {}}).range;
      stations.push_back({above - Vec3{0, 0, drop - 1.8F}});
    }
    return take(world, any_tripod(), stations, {{-50, -50, -50}, {50, 50, 50}});
  }

  Survey tunnel() {
    const float radius = dice_.between(1.8F, 5);
    const World world = simulation::tunnel(radius, dice_);
    const Vec3 end{dice_.between(8, 25), 0, 0};
    const Vec3 aside = dice_.between({0, 0, -0.2F}, {0, 0.3F, 0.2F}) * radius;
    if (dice_.chance(0.5F))
      return take(world, Scanner::profiler(),
                  stations_along(aside - end, aside + end, dice_.whole(60, 250), across_x));
    const Scanner scanner = dice_.chance(0.5F) ? any_tripod() : any_lidar();
    return take(world, scanner, stations_along(aside - end, aside + end, one_or_up_to(10), {}));
  }

  Survey object() {
    World world;
    world.add(any_object());
    const bool on_table = dice_.chance(0.3F);
    if (on_table) {
      const float half = dice_.between(0.7F, 2);
      world.add({{block({-half, -half, -0.6F}, {half, half, -0.35F})}});
    }
    const Scanner camera{.width = 0.6F,
                         .lowest = -0.3F,
                         .highest = 0.3F,
                         .noise = dice_.scale(0.0003F, 0.006F),
                         .misregistration = dice_.scale(0.0005F, 0.01F)};
    const float lowest = on_table || dice_.chance(0.6F) ? 0.15F : -1.5F;
    std::vector<Station> stations;
    for (int view = one_or_up_to(24); view > 0; --view) {
      const Vec3 level = Axes::yawed(dice_.angle()).x;
      const Vec3 way = normalised(level + Vec3{0, 0, dice_.between(lowest, 1.2F)});
      stations.push_back({way * 5, Axes::facing(way * -1)});
    }
    rays_for_each_point_ *= 3;  // most of them miss
    return take(world, camera, stations);
  }

  Survey solids() {
    World world;
    const int count = dice_.chance(0.25F) ? dice_.whole(2, 6) : 1;
    for (int index = 0; index < count; ++index) {
      Body body = any_object();
      if (dice_.chance(0.3F)) body.wall = dice_.scale(0.03F, 0.2F);
      const Vec3 place = Axes::yawed(full_turn * static_cast<float>(index) / static_cast<float>(count)).x;
      world.add(std::move(body), Axes::random(dice_),
                place * (0.45F * static_cast<float>(count > 1 ? count : 0)));
    }
    const float noise = dice_.chance(0.5F) ? 0 : dice_.scale(0.001F, 0.015F);
    return sample_evenly(world, 1.6F + 0.45F * static_cast<float>(count - 1) + (count > 1 ? 0.45F : 0),
                         count_, noise, dice_);
  }

 private:
  static constexpr Box everywhere{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

  static Box indoors(const FloorPlan& plan) {
    return {{0.6F, 0.6F, 1.1F}, {plan.size().x - 0.6F, plan.size().y - 0.6F, 1.8F}};
  }

  int one_or_up_to(int most) { return dice_.chance(0.2F) ? 1 : dice_.whole(2, most); }

  Body any_object() { return dice_.chance(0.6F) ? figure(dice_) : machined_part(dice_); }

  FloorPlan any_plan() {
    const float furniture = dice_.chance(0.1F) ? 0 : dice_.scale(0.1F, 0.8F);
    const bool windows = dice_.chance(0.75F);
    switch (dice_.whole(0, 4)) {
      case 0:  // a hall
        return {dice_.between({12, 8, 3}, {40, 25, 10}), 1, 1, furniture / 3, windows};
      case 1:  // a corridor
        return {dice_.between({10, 1.8F, 2.4F}, {30, 3.5F, 3.5F}), 1, dice_.whole(1, 2), furniture / 3,
                windows};
      default:
        return {dice_.between({3, 3, 2.4F}, {8, 7, 3.4F}), dice_.whole(1, 3), dice_.whole(1, 2), furniture,
                windows};
    }
  }

  Scanner any_tripod() {
    Scanner scanner = Scanner::tripod();
    scanner.lowest = dice_.between(-1.2F, -0.5F);
    scanner.highest = dice_.chance(0.6F) ? 1.55F : dice_.between(0.5F, 1.2F);
    scanner.width = dice_.chance(0.8F) ? full_turn : full_turn / 2;
    scanner.noise = dice_.scale(0.001F, 0.02F);
    scanner.misregistration = dice_.scale(0.001F, 0.02F);
    return scanner;
  }

  Scanner any_lidar() {
    Scanner scanner = Scanner::spinning_lidar(16 << dice_.whole(0, 2));
    scanner.noise = dice_.between(0.005F, 0.03F);
    scanner.misregistration = dice_.scale(0.003F, 0.03F);
    return scanner;
  }

  /// Most jobs take more points than they need, and thin them to an even density.
  Survey take(const World& world, const Scanner& scanner, const std::vector<Station>& stations,
              const Box& kept = everywhere) {
    const bool thins = dice_.chance(stations.size() > 1 ? 0.8F : 0.4F);
    const std::size_t rays = count_ * rays_for_each_point_ * (thins ? 5 : 1);
    const Survey survey = cropped(scan(world, scanner, stations, rays, dice_), kept);
    return thins ? thinned(survey, std::min(count_, survey.positions.size() / 3 + 1)) : survey;
  }

  Dice dice_;
  std::size_t count_;
  std::size_t rays_for_each_point_ = 1;
};

}  // namespace

Survey random_survey(Subject subject, std::uint64_t seed, std::size_t count) {
  constexpr std::array jobs{&Surveyor::rooms,  &Surveyor::corner, &Surveyor::house,
                            &Surveyor::street, &Surveyor::aerial, &Surveyor::hillside,
                            &Surveyor::tunnel, &Surveyor::object, &Surveyor::solids};
  const auto index = static_cast<std::size_t>(subject);
  Surveyor surveyor(seed * jobs.size() + index, count);
  return (surveyor.*jobs.at(index))();
}

Survey merged_rooms(std::size_t rays) {
  Dice dice(3);
  const World world = building(two_rooms, dice);
  std::vector<Station> stations = stations_in(world, {{1, 1, 1.5F}, {4, 4.5F, 1.7F}}, 3, dice);
  std::ranges::copy(stations_in(world, {{6, 1, 1.5F}, {9, 4.5F, 1.7F}}, 2, dice),
                    std::back_inserter(stations));
  return scan(world, Scanner::tripod(), stations, rays, dice);
}

Survey furnished_rooms(std::size_t count) {
  const Box below_ceiling{{-0.2F, -0.2F, -1}, two_rooms.size() + Vec3{0.2F, 0.2F, -0.6F}};
  return thinned(cropped(merged_rooms(5 * count), below_ceiling), count);
}

}  // namespace urchin::cloud::simulation
