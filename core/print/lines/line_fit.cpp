#include "core/print/lines/line_fit.hpp"

#include <cmath>
#include <numeric>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "core/print/weighted_median.hpp"

namespace urchin::print {
namespace {

// A profile is the mean darkness at each depth below the baseline, in steps of a 32nd of the x-height.
constexpr int steps_in_x_height = 32;
constexpr int steps_above = 80;
constexpr int profile_steps = 128;
using Profile = Eigen::Array<double, profile_steps, 1>;

double row_of_step(double step) {
  return baseline_row + (step - steps_above) * x_height_rows / steps_in_x_height;
}

Profile profile_between(const GreyImage& darkness, const TextLine& line, double first, double end) {
  Profile sums = Profile::Zero();
  const Point down = line.at(0, row_of_step(1)) - line.at(0, row_of_step(0));
  for (int half = 0; half < 2 * (end - first); ++half) {
    const Point top = line.at(first + half / 2.0, row_of_step(0));
    for (int step = 0; step < profile_steps; ++step) {
      if (darkness.holds(top + down * step)) sums[step] += darkness.sample(top + down * step);
    }
  }
  return sums;
}

/// How fast the darkness grows downward, over about a sixth of the x-height.
Profile gradient_of(const Profile& profile) {
  constexpr int radius = 3;
  Profile gradient = Profile::Zero();
  for (int step = radius; step < profile_steps - radius; ++step)
    gradient[step] = profile.segment<radius>(step + 1).sum() - profile.segment<radius>(step - radius).sum();
  return gradient;
}

/// The top of the parabola through a peak and its neighbours.
double refined_peak(const Profile& values, int step) {
  const double curvature = values[step - 1] - 2 * values[step] + values[step + 1];
  return step + (curvature == 0
                     ? 0
                     : std::clamp((values[step - 1] - values[step + 1]) / (2 * curvature), -0.5, 0.5));
}

/// The rows between which the small letters lie: a steep rise and a steep fall, with ink all the way between.
std::optional<std::pair<double, double>> body_of(const Profile& profile) {
  const Profile gradient = gradient_of(profile);
  double best = 0;
  std::optional<std::pair<double, double>> body;
  for (int bottom = steps_above - 22; bottom <= steps_above + 22; ++bottom) {
    for (int top = std::max(bottom - 66, 4); top <= bottom - 15; ++top) {
      if (gradient[top] <= 0 || gradient[bottom] >= 0) continue;
      const double thinnest = profile.segment(top + 3, bottom - top - 5).minCoeff();
      const double outside = std::max(profile[top - 4], profile[bottom + 4]);
      const double score = gradient[top] - gradient[bottom] + 1.5 * (thinnest - outside);
      if (score <= best) continue;
      best = score;
      body = {refined_peak(gradient, top), refined_peak(gradient, bottom)};
    }
  }
  return body;
}

/// How many steps lower the edges of `part` lie than those of `whole`.
double shift_between(const Profile& part, const Profile& whole) {
  constexpr int radius = 12;
  constexpr int first = steps_above - steps_in_x_height - 16;
  constexpr int count = steps_in_x_height + 32;
  Profile match = Profile::Zero();
  for (int shift = -radius - 1; shift <= radius + 1; ++shift)
    match[shift + radius + 1] = (part.segment<count>(first + shift) * whole.segment<count>(first)).sum();
  int best = 0;
  match.segment<2 * radius + 1>(1).maxCoeff(&best);
  return refined_peak(match, best + 1) - radius - 1;
}

/// A polynomial through the shifts that gives little weight to those far from it, at `knots` even places.
Eigen::VectorXd smoothed(const Eigen::VectorXd& shifts, const Eigen::VectorXd& inks, int knots) {
  const auto count = static_cast<int>(shifts.size());
  const int terms = std::clamp(1 + count / 2, 1, count < 9 ? 3 : 4);
  const auto powers = [terms](const Eigen::VectorXd& places) {
    Eigen::MatrixXd table(places.size(), terms);
    for (int term = 0; term < terms; ++term) table.col(term) = places.array().pow(term);
    return table;
  };
  const Eigen::MatrixXd design = powers(Eigen::VectorXd::LinSpaced(count, 1.0 / count - 1, 1 - 1.0 / count));
  Eigen::VectorXd weights = inks;
  Eigen::VectorXd curve;
  for (int round = 0; round < 5; ++round) {
    Eigen::MatrixXd normal = design.transpose() * weights.asDiagonal() * design;
    normal.diagonal().array() += 1e-3 * inks.mean() + 1e-9;
    curve = normal.ldlt().solve(design.transpose() * weights.cwiseProduct(shifts));
    weights = inks.array() / (1 + ((design * curve - shifts).array() / 1.5).square());
  }
  return powers(Eigen::VectorXd::LinSpaced(knots, -1, 1)) * curve;
}

/// The line with its baseline lower by so many steps at evenly spaced knots.
TextLine lowered(const TextLine& line, const Eigen::VectorXd& steps) {
  TextLine result = line;
  result.baseline.clear();
  const double columns = line.length() / line.x_height * x_height_rows;
  for (Eigen::Index knot = 0; knot < steps.size(); ++knot) {
    result.baseline.push_back(
        line.at(columns * static_cast<double>(knot) / static_cast<double>(steps.size() - 1),
                row_of_step(steps_above + steps[knot])));
  }
  return result;
}

}  // namespace

TextLine fitted_to_ink(const GreyImage& darkness, TextLine line) {
  constexpr int knots = 9;
  for (int round = 0; round < 5; ++round) {
    const auto columns = static_cast<double>(line.columns());
    const int count = std::max(static_cast<int>(columns / (3.5 * x_height_rows)), 1);
    std::vector<Profile> parts;
    Profile whole = Profile::Zero();
    for (int part = 0; part < count; ++part)
      whole += parts.emplace_back(
          profile_between(darkness, line, columns * part / count, columns * (part + 1) / count));
    if (round % 2 == 0) {
      const auto body = body_of(whole);
      if (!body) break;
      line = lowered(line, Eigen::VectorXd::Constant(knots, body->second - steps_above));
      line.x_height =
          std::max(line.x_height * (body->second - body->first) / steps_in_x_height, least_x_height);
    } else if (count > 1) {
      Eigen::VectorXd shifts(count);
      Eigen::VectorXd inks(count);
      for (int part = 0; part < count; ++part) {
        const Profile& own = parts[static_cast<std::size_t>(part)];
        shifts[part] = shift_between(gradient_of(own), gradient_of(whole));
        inks[part] = own.segment<steps_in_x_height>(steps_above - steps_in_x_height).sum();
      }
      line = lowered(line, smoothed(shifts, inks, knots));
    }
  }
  return line;
}

double usual_x_height(std::span<const TextLine> lines) {
  std::vector<Weighted> sizes;
  for (const TextLine& line : lines) sizes.push_back({line.x_height, line.length()});
  return weighted_median(sizes);
}

void even_out_sizes(std::span<TextLine> lines) {
  const double usual = usual_x_height(lines);
  for (TextLine& line : lines) {
    const double tolerance = line.length() < 12 * usual ? 0.15 : 0.08;
    if (std::abs(line.x_height / usual - 1) < tolerance) line.x_height = usual;
  }
}

}  // namespace urchin::print
