// libFuzzer's entry points. $URCHIN_FUZZ_SUBJECT names one subject; without it, each input goes to all.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/mutations.hpp"
#include "tests/fuzz/subjects.hpp"

namespace {

std::span<const urchin::test::FuzzSubject> chosen_subjects() {
  const auto all = urchin::test::fuzz_subjects();
  const char* const name = std::getenv("URCHIN_FUZZ_SUBJECT");  // NOLINT(concurrency-mt-unsafe): none sets it
  if (name == nullptr || *name == '\0') return all;
  for (const auto& subject : all) {
    if (subject.name == name) return {&subject, 1};
  }
  std::cerr << "There is no subject " << name << "; there are:";
  for (const auto& subject : all) std::cerr << ' ' << subject.name;
  std::cerr << '\n';
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto subjects = chosen_subjects();
  for (const auto& subject : subjects) subject.exercise({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  const auto choice = random() % 6;
  const bool changed = choice == 0 ? urchin::test::change_a_number(bytes, random)
                                   : choice <= 3 && urchin::test::change_a_json_value(bytes, random);
  if (!changed || bytes.size() > most) return LLVMFuzzerMutate(data, size, most);
  return bytes.copy(reinterpret_cast<char*>(data), bytes.size());
}
