#include "app/cli/cluster.hpp"

#include <array>
#include <vector>

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "core/error.hpp"
#include "core/project/json_text.hpp"

namespace urchin::cli {

Cluster::Cluster(const std::string& address, const Placement& placement) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("Python cannot be started: " + system_cause());
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  // The module lies beside the folder of this program, in the build folder and in an installation.
  const std::filesystem::path prefix =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  std::vector<std::string> words{
      URCHIN_PYTHON,
      "-P",
      "-c",
      "import sys; sys.path[:0] = sys.argv[1:]; import urchin._cluster as cluster; cluster.serve()",
      prefix / "python",
      prefix / URCHIN_SITE_PACKAGES};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  errno = ::posix_spawn(&python_, arguments.front(), &actions, nullptr, arguments.data(), environ);
  const std::string cause = errno == 0 ? "" : system_cause();
  ::posix_spawn_file_actions_destroy(&actions);
  if (!cause.empty())
    throw Error("--scheduler needs Python, and " + words.front() + " cannot be started: " + cause);

  BackendChoice backend = placement.backend;
  send(project::Json{
      {"address", address},
      {"options",
       {{"backend", backend_parameter(backend).text()},
        {"devices", placement.devices.empty() ? project::Json() : project::Json(placement.devices)},
        {"memory_budget",
         placement.memory_budget ? project::Json(*placement.memory_budget) : project::Json()}}}}
           .dump());
}

Cluster::~Cluster() {
  socket_.close();  // at which it cancels its tasks, and ends
  ::waitpid(python_, nullptr, 0);
}

/// If Python has ended, `receive` will say why.
void Cluster::send(const std::string& line) const {
  const std::string whole = line + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
}

std::string Cluster::receive(const Progress& progress) {
  constexpr int patience_ms = 100;
  for (pollfd watched{.fd = socket_.get(), .events = POLLIN, .revents = 0};
       received_.find('\n') == std::string::npos;) {
    const bool is_ready = ::poll(&watched, 1, patience_ms) > 0;
    progress.throw_if_cancelled();
    if (!is_ready) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = ::read(socket_.get(), bytes.data(), bytes.size());
    if (count <= 0) throw DeviceError("the Python process that speaks to the scheduler has ended");
    received_.append(bytes.data(), static_cast<std::size_t>(count));
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

void Cluster::operator()(const std::filesystem::path& scratch, std::string_view pass,
                         std::span<const std::size_t> tasks, const Progress& progress) {
  send(
      project::Json{{"scratch", std::vector<unsigned char>(scratch.native().begin(), scratch.native().end())},
                    {"name", pass},
                    {"tasks", std::vector(tasks.begin(), tasks.end())}}
          .dump());
  for (std::size_t done = 0; done < tasks.size(); progress.advance(done, tasks.size())) {
    const project::Json reply = project::parse_json(receive(progress));
    if (reply.contains("input_error")) throw Error(reply["input_error"].get<std::string>());
    if (reply.contains("cluster_error")) throw DeviceError(reply["cluster_error"].get<std::string>());
    done = reply.at("done");
  }
}

}  // namespace urchin::cli
