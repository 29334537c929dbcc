#include "tests/support/suite.hpp"

#include <iostream>
#include <map>
#include <string_view>

#include "core/error.hpp"
#include "tests/support/files.hpp"

namespace urchin::test {
namespace {

auto& suites() {
  static std::map<std::string, std::unique_ptr<QObject> (*)(), std::less<>> by_name;
  return by_name;
}

BackendChoice backend = BackendChoice::cpu;

}  // namespace

Registration::Registration(const char* name, std::unique_ptr<QObject> (*create)()) noexcept {
  suites()[name] = create;
}

int run_suite(int argc, char** argv) {
  const std::string_view argument = argc > 1 ? argv[1] : "";
  if (argument.ends_with(".cuda")) backend = BackendChoice::cuda;
  const auto found = suites().find(argument.substr(0, argument.find('.')));
  if (found == suites().end()) {
    std::cerr << "Name a suite, with .cpu or .cuda after it if it takes a back end:\n";
    for (const auto& suite : suites()) std::cerr << "  " << suite.first << '\n';
    return 2;
  }
  return QTest::qExec(found->second().get(), argc - 1, argv + 1);
}

BackendChoice chosen_backend() { return backend; }
std::shared_ptr<gpu::Device> open_chosen_device() { return gpu::open_device(backend); }

void BackendSuite::initTestCase() {
  if (backend == BackendChoice::cuda && !gpu::survey_devices().why_no_cuda.empty()) {
    QSKIP(gpu::survey_devices().why_no_cuda.c_str());
  }
}

void DataSuite::initTestCase() {
  if (!std::filesystem::is_directory(data_folder())) QSKIP("the data folder is absent; set URCHIN_DATA");
  if (backend == BackendChoice::cuda && !gpu::survey_devices().why_no_cuda.empty()) {
    QSKIP(gpu::survey_devices().why_no_cuda.c_str());
  }
}

QString error_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace urchin::test
