#include "tests/client/daemon.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>
#include <stdexcept>

#include "client/io/line_reader.h"

namespace emend::client {

Daemon::Daemon(const std::string& command) {
  const std::string line = "exec env " + command;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  output_ = Descriptor(ends[0]);
  const Descriptor writing(ends[1]);
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start " + command);
  if (pid_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(writing.get(), STDOUT_FILENO);
  execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
  _exit(127);
}

Daemon::~Daemon() {
  if (has_ended_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Daemon::Freeze() const { kill(pid_, SIGSTOP); }

std::optional<int> Daemon::Terminate() {
  kill(pid_, SIGTERM);
  int status = 0;
  has_ended_ = Eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; });
  return has_ended_ && WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

std::string Daemon::Address() const {
  const std::string line = LineReader(output_.get(), {}).Read(kLongEnough).value();
  return line.substr(line.find(' ') + 1);
}

std::string Serve(const std::string& address, const std::string& flags) {
  return fmt::format(R"("$EMEND" serve --listen {} --log-level off {})", address, flags);
}

// Below the range from which the system picks ports, so that no other test is given it meanwhile.
std::string FreeAddress() {
  for (std::random_device random;;) {
    const std::uint16_t port = 10'000 + random() % 10'000;
    const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
      return fmt::format("127.0.0.1:{}", port);
    }
  }
}

}  // namespace emend::client
