#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/parameter.hpp"
#include "core/project/project.hpp"

// How an operation is declared. Its command, its form, its JSON and its place in a recipe follow from that.
// Each is one file in gpu/operations, and one line in the CMakeLists.txt there.

namespace urchin::project {

/// Whether a form shows an option, given the choices made in it so far.
enum class Relevance : std::uint8_t { shown, folded, hidden };

/// The values that a form's slider offers, on a logarithmic scale.
struct Slider {
  double least;
  double usual;
  double most;
};

// The forms of the values that the window lets the user draw in the view.
inline constexpr std::string_view box_form = "X0,Y0,Z0,X1,Y1,Z1";
inline constexpr std::string_view pair_form = "X,Y,Z:X,Y,Z";

/// An option of an operation. Every front end hands it over as text.
struct Option {
  std::string_view name;  ///< Its flag without the dashes, and its key in a recipe.
  std::string_view label;
  std::string_view help;
  std::string_view form{};  ///< How a value is written: "X,Y,Z".
  /// Called for each value. Throws an Error that says what was expected.
  std::function<void(std::string_view)> take{};
  /// For a value in the cloud's coordinates: what it becomes when the cloud moves; empty if that cannot be
  /// said.
  std::string (*moved)(std::string_view, const Transform&) = nullptr;
  std::optional<Parameter> parameter{};  ///< For a number in a range, or a choice of words.
  std::optional<Slider> slider{};
  bool is_switch = false;  ///< Its choices are no and yes, and its flag takes no value.
  bool repeats = false;
  bool required = false;
  bool is_file = false;
  bool names_rows = false;  ///< So its value fits only the cloud that it was made for.
  Relevance relevance = Relevance::shown;
};

[[nodiscard]] Option option_of(const Parameter& parameter, Relevance relevance = Relevance::shown);

struct Work;
struct TileContext;
class TiledWork;

/// What an operation needs in order to run in tiles.
struct TileNeeds {
  std::string obstacle{};         ///< Why it cannot with these options; empty if it can.
  std::size_t device_bytes = 0;   ///< For each point of a tile; zero if it needs no tiles, but only pieces.
  std::size_t scratch_bytes = 0;  ///< For each point of the survey, besides its position.
  bool reads_normals = false;
  bool removes_rows = false;
  bool infers_sides = false;  ///< So neighbouring files may disagree unless they are taken as one.
};

/// One use of an operation, which holds the values of its options.
class Operation {
 public:
  Operation() = default;
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  /// They write to this object.
  [[nodiscard]] virtual std::vector<Option> options() { return {}; }
  /// Throws an Error if the options contradict each other.
  virtual void validate() const {}
  /// Reads the files that the options name, once for any number of clouds.
  virtual void prepare(Progress& /*progress*/) {}
  virtual void apply(Work& work) const = 0;

  // These two are for an operation that `runs_in_tiles`. The work refers to this object.
  [[nodiscard]] virtual TileNeeds tile_needs() const { return {}; }
  [[nodiscard]] virtual std::unique_ptr<TiledWork> in_tiles(const TileContext& context) const;
};

struct Declaration {
  std::string_view name;   ///< Of its command, and of its step in a recipe.
  std::string_view title;  ///< In the window's menu.
  std::string_view help;
  std::unique_ptr<Operation> (*make)();
  bool takes_reference = false;  ///< A second cloud, which it only reads.
  std::array<std::string_view, 2> roles{"Reference",
                                        "Query"};  ///< What that and the cloud itself are called.
  bool takes_several = false;                      ///< Any number of other clouds, together with the first.
  bool takes_rows = false;                         ///< A selection.
  bool uses_device = false;
  bool instant = false;  ///< Quick enough for the window to take without a job.
  /// It reads what an earlier step records only on demand; see `Context::keeps_records`.
  bool needs_records = false;
  /// Its result is the item that it adds: that is what a command writes, and what the window shows alone.
  bool adds_result = false;
  bool previews = false;  ///< The window shows its result before the user accepts it.
  bool runs_in_tiles = false;
};

template <class Kind>
[[nodiscard]] std::unique_ptr<Operation> make() {
  return std::make_unique<Kind>();
}

/// Every operation, in the order of menus.
[[nodiscard]] std::span<const Declaration> catalogue();

/// Throws an Error that lists the operations if there is none of that name.
[[nodiscard]] const Declaration& declaration_of(std::string_view name);

/// A bad value of one option. The message does not name the option.
class OptionError : public Error {
 public:
  OptionError(std::string_view option_name, const std::string& cause) : Error(cause), option(option_name) {}

  std::string_view option;
};

/// An operation with its options set and checked.
struct Call {
  const Declaration* declaration;
  Arguments arguments;
  std::shared_ptr<Operation> operation;

  /// Those that its options name.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

/// The step's arguments for its cloud once that has moved.
[[nodiscard]] Arguments moved_arguments(const Step& step, const Transform& transform);

/// Throws an Error for an unknown, missing, repeated or bad option. It reads no file.
[[nodiscard]] Call call_of(std::string_view operation, Arguments arguments = {});

}  // namespace urchin::project
