#include "tests/fuzz/subjects.hpp"

#include <algorithm>

#include "core/io/extension.hpp"
#include "tests/fuzz/exercise.hpp"

namespace urchin::test {

std::span<const FuzzSubject> fuzz_subjects() {
  static const std::vector<FuzzSubject> all{
      {"clouds", {}, exercise_parsers},
      {"alto", {".xml"}, exercise_alto},
      {"font", {".urchinfont"}, exercise_font},
      {"book", {".urchinbook"}, exercise_book},
      {"text", {".text"}, exercise_text},
      {"exif", {".exif"}, exercise_exif},
      {"hash", {".bvecs", ".fvecs", ".ivecs", ".vectors", ".urchinhash"}, exercise_hashing},
      {"lts", {".aut"}, exercise_system},
      {"project", {".project"}, exercise_project},
      {"recipe", {".json"}, exercise_recipe}};
  return all;
}

const FuzzSubject& subject_of_case(const std::filesystem::path& name) {
  for (const FuzzSubject& subject : fuzz_subjects()) {
    if (std::ranges::count(subject.extensions, extension_of(name)) > 0) return subject;
  }
  return fuzz_subjects().front();
}

}  // namespace urchin::test
