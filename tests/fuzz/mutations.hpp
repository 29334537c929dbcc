#pragma once

#include <random>
#include <string>

// Changing bytes at random nearly always breaks the syntax of JSON or XML. These changes keep it, and so
// reach the checks behind it.

namespace urchin::test {

/// Puts an awkward number in the place of one that is written in digits. False if there is none.
bool change_a_number(std::string& bytes, std::minstd_rand& random);

/// Removes, repeats or replaces one value of the JSON that comes before any NumPy array. False if it is no
/// JSON.
bool change_a_json_value(std::string& bytes, std::minstd_rand& random);

}  // namespace urchin::test
