#pragma once

#include "gpu/project/job_figures.hpp"

namespace urchin::cli {

/// A job's figures, which can also be printed for people.
struct JobReport : project::JobFigures {
  using JobFigures::JobFigures;

  void print() const;
};

}  // namespace urchin::cli
