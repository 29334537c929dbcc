#pragma once

#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace urchin {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error whose message starts with the file that it is about.
class FileError : public Error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause)
      : Error(path.string() + ": " + cause) {}
};

/// A device has too little memory for the work.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A card cannot be used, or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Unwinds a job that was asked to stop. It is not a failure, so it is no Error.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Runs `work`, and names `path` in any error that does not name a file yet.
template <class Work>
decltype(auto) about_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(path, error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(path, "the computer ran out of memory");
  }
}

}  // namespace urchin
