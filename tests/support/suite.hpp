#pragma once

#include <QObject>
#include <QTest>
#include <functional>
#include <memory>
#include <string>

#include "gpu/device.hpp"

namespace urchin::test {

/// Makes a Qt Test class known to `run_suite`.
class Registration {
 public:
  template <class Suite>
  static Registration of(const char* name) noexcept {
    return {name, []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); }};
  }

 private:
  Registration(const char* name, std::unique_ptr<QObject> (*create)()) noexcept;
};

/// Runs the suite that the first argument names, as NAME, NAME.cpu or NAME.cuda. Qt Test gets the rest.
int run_suite(int argc, char** argv);

/// The back end that the command line named; the CPU if it named none.
[[nodiscard]] BackendChoice chosen_backend();
[[nodiscard]] std::shared_ptr<gpu::Device> open_chosen_device();

/// A suite for either back end. It is skipped when that is CUDA and there is no card.
class BackendSuite : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase();
};

/// The same, and it is skipped too when `data_folder()` is absent.
class DataSuite : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase();
};

/// The message of the Error that `work` throws; empty if it throws none.
[[nodiscard]] QString error_from(const std::function<void()>& work);

}  // namespace urchin::test

/// Checks that a QString holds `part`, and shows it whole if not.
#define VERIFY_CONTAINS(text, part)                                                                  \
  do {                                                                                               \
    /* NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may be part of a temporary */ \
    const QString whole_text = (text);                                                               \
    QVERIFY2(whole_text.contains(part), qPrintable(whole_text));                                     \
  } while (false)
