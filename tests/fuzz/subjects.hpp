#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace urchin::test {

/// Parsers that are fuzzed together.
struct FuzzSubject {
  std::string_view name;
  std::vector<std::string_view> extensions;  ///< Of its files among the cases.
  /// Gives the bytes to the parsers, and uses what they return as the programs would. Says how many took the
  /// bytes. A parser may refuse them with an Error; any other exception is a find.
  int (*exercise)(std::string_view bytes);
};

[[nodiscard]] std::span<const FuzzSubject> fuzz_subjects();
/// By its extension. Those that no subject lists are clouds.
[[nodiscard]] const FuzzSubject& subject_of_case(const std::filesystem::path& name);

int exercise_alto(std::string_view bytes);
int exercise_font(std::string_view bytes);
int exercise_book(std::string_view bytes);
/// A transcription, or a text for the n-gram.
int exercise_text(std::string_view bytes);
/// What Urchin itself reads of an image: its orientation tag.
int exercise_exif(std::string_view bytes);
/// Vectors, ground truth and indexes. An index's length and checksum are put right first.
int exercise_hashing(std::string_view bytes);
int exercise_system(std::string_view bytes);
/// A project without its ZIP archive: the manifest, and then the .npy files in the order that it lists them.
int exercise_project(std::string_view bytes);
int exercise_recipe(std::string_view bytes);

}  // namespace urchin::test
