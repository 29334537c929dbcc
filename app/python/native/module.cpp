#include "app/python/native/bindings.hpp"
#include "core/error.hpp"

namespace urchin::python {
namespace {

/// `kind` names a class of `urchin._messages`.
void raise_as(const char* kind, const Error& error) {
  const nb::module_ messages = nb::module_::import_("urchin._messages");
  PyErr_SetObject(messages.attr(kind).ptr(), messages.attr("reworded")(bytes_of(error.what())).ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const FileError& error) {
    raise_as("FileError", error);
  } catch (const OutOfMemory& error) {
    raise_as("OutOfMemoryError", error);
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error);
  } catch (const Error& error) {
    raise_as("InputError", error);
  }
}

}  // namespace
}  // namespace urchin::python

NB_MODULE(_native, module) {  // NOLINT: the macro is nanobind's
  using namespace urchin::python;
  nb::set_leak_warnings(false);  // a program's globals may outlast the module
  nb::register_exception_translator(translate);
  module.attr("version") = URCHIN_VERSION;
  bind_jobs(module);
  bind_clouds(module);
  bind_projects(module);
  bind_surveys(module);
  bind_neighbours(module);
  bind_hashing(module);
  bind_emission(module);
  bind_systems(module);
}
