#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace urchin::cloud {

/// What a worker made for its last task, in case the next needs the same. It holds one thing at a time.
class Shelf {
 public:
  /// A kind of thing, and which of that kind. Equal labels must be for equal types.
  using Label = std::pair<std::size_t, std::size_t>;

  template <class Make>
  auto& take(Label label, const Make& make) {
    using Thing = decltype(make());
    if (!held_ || label != label_) {
      clear();
      held_ = std::make_shared<Thing>(make());
      label_ = label;
    }
    return *static_cast<Thing*>(held_.get());
  }

  void clear() { held_.reset(); }

 private:
  Label label_;
  std::shared_ptr<void> held_;
};

}  // namespace urchin::cloud
