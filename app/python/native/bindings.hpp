#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "core/cloud/formats.hpp"
#include "core/project/json_text.hpp"
#include "core/raw_vector.hpp"

// The private module `urchin._native`. It trusts the package beside it to have checked shapes and types.

namespace urchin::python {

namespace nb = nanobind;

void bind_jobs(nb::module_& module);
void bind_clouds(nb::module_& module);
void bind_projects(nb::module_& module);
void bind_surveys(nb::module_& module);
void bind_neighbours(nb::module_& module);
void bind_hashing(nb::module_& module);
void bind_emission(nb::module_& module);
void bind_systems(nb::module_& module);

/// Options by name, as the command line would spell their values.
using Texts = std::vector<std::pair<std::string, nb::bytes>>;

[[nodiscard]] cloud::ReadOptions reading_of(const Texts& texts);

template <class T>
using NumPyArray = nb::ndarray<nb::numpy, T>;

/// A flat array that owns the values.
template <class T>
[[nodiscard]] NumPyArray<T> array_of(RawVector<T> values) {
  auto owned = std::make_unique<RawVector<T>>(std::move(values));
  const nb::capsule owner(owned.get(), [](void* held) noexcept { delete static_cast<RawVector<T>*>(held); });
  RawVector<T>& held = *owned.release();
  return NumPyArray<T>(held.data(), {held.size()}, owner);
}

[[nodiscard]] inline std::string text_of_json(const project::Json& json) {
  return json.dump(-1, ' ', false, project::Json::error_handler_t::replace);
}

/// For a name or a label, which need not be UTF-8.
[[nodiscard]] inline nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }
[[nodiscard]] inline std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

}  // namespace urchin::python
