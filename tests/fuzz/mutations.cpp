#include "tests/fuzz/mutations.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/io/npy.hpp"
#include "core/project/json_text.hpp"
#include "tests/fuzz/checks.hpp"

namespace urchin::test {
namespace {

using project::Json;

constexpr std::array awkward_numbers{"0",          "1",
                                     "2",          "3",
                                     "4",          "5",
                                     "9",          "10",
                                     "-1",         "0.5",
                                     "1e-9",       "1e-320",
                                     "30",         "255",
                                     "256",        "4096",
                                     "65535",      "999999999",
                                     "2147483647", "4294967295",
                                     "4294967296", "18446744073709551615",
                                     "1e39",       "1e308",
                                     "-1e308"};
constexpr std::array awkward_values{"null",
                                    "true",
                                    "false",
                                    "[]",
                                    "{}",
                                    R"("")",
                                    R"(" ")",
                                    R"("a b")",
                                    R"("a\nb")",
                                    R"("\u0000")",
                                    R"({"hex": "ff"})",
                                    R"("nan")",
                                    R"("int8")"};

template <class List>
auto& one_of(List& list, std::minstd_rand& random) {
  return list[random() % list.size()];
}

/// A value, and the list or object that holds it.
struct Member {
  Json* parent;
  Json::iterator place;
};

std::vector<Member> members_in(Json& document) {
  constexpr std::size_t most_of_one = 32;  // or a font's logits would draw nearly every change
  std::vector<Member> members;
  for (std::vector<Json*> left{&document}; !left.empty();) {
    Json* const parent = left.back();
    left.pop_back();
    if (!parent->is_structured()) continue;
    auto place = parent->begin();
    for (std::size_t count = 0; count < std::min(parent->size(), most_of_one); ++count, ++place) {
      members.push_back({parent, place});
      left.push_back(&*place);
    }
  }
  return members;
}

}  // namespace

bool change_a_number(std::string& bytes, std::minstd_rand& random) {
  constexpr const char* digits = "0123456789";
  const std::size_t within = bytes.find_first_of(digits, random() % (bytes.size() + 1));
  if (within == std::string::npos) return false;
  const std::size_t first = bytes.find_last_not_of(digits, within) + 1;
  bytes.replace(first, bytes.find_first_not_of(digits, within) - first, one_of(awkward_numbers, random));
  return true;
}

bool change_a_json_value(std::string& bytes, std::minstd_rand& random) {
  const std::string_view text = std::string_view(bytes).substr(0, bytes.find(npy_magic));
  Json document;
  if (!text.starts_with('{') || attempted([&] { document = project::parse_json(text); }) == 0) return false;
  const std::vector<Member> members = members_in(document);
  if (members.empty()) return false;
  const auto [parent, place] = one_of(members, random);
  const auto choice = random() % 6;
  if (choice == 0) {
    parent->erase(place);
  } else if (choice == 1 && parent->is_array()) {
    parent->push_back(Json(*place));
  } else if (choice <= 3) {
    // Another value of the same type is the likeliest to be accepted.
    std::vector<Member> alike = members;
    std::erase_if(alike, [type = place->type()](const Member& other) { return other.place->type() != type; });
    *place = Json(*one_of(choice == 3 ? members : alike, random).place);
  } else {
    *place =
        Json::parse(place->is_number() ? one_of(awkward_numbers, random) : one_of(awkward_values, random));
  }
  bytes.replace(0, text.size(), document.dump());
  return true;
}

}  // namespace urchin::test
