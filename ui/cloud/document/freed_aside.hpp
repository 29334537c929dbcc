#pragma once

#include <QThreadPool>
#include <memory>

namespace urchin::ui {

/// Giving gigabytes back takes too long for the GUI thread, which often holds the last reference.
template <class T>
std::shared_ptr<const T> freed_aside(std::unique_ptr<T> large) {
  return {large.release(),
          [](const T* unwanted) { QThreadPool::globalInstance()->start([unwanted] { delete unwanted; }); }};
}

}  // namespace urchin::ui
