#include "client/cli/interrupts.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

namespace emend::client {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
constexpr int kTimeToStopMs = 3000;

bool IsIgnored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

Interrupts::Interrupts(std::function<void()> last_words) : done_(eventfd(0, EFD_CLOEXEC)) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : kSignals) sigaddset(&set, signal);
  if (IsIgnored(SIGHUP)) sigdelset(&set, SIGHUP);  // Under nohup.
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  signals_ = Descriptor(signalfd(-1, &set, SFD_CLOEXEC));
  watcher_ = std::thread(&Interrupts::Watch, this, std::move(last_words));
}

Interrupts::~Interrupts() {
  eventfd_write(done_.get(), 1);
  watcher_.join();
}

// The signal is never consumed. So it is seen here even before the watcher has woken, which matters
// when the same Ctrl-C has just ended an oracle program.
int Interrupts::signal() const {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : kSignals) {
    if (sigismember(&pending, signal) == 1) return signal;
  }
  return 0;
}

void Interrupts::Await() const {
  pollfd event{signals_.get(), POLLIN, 0};
  while (signal() == 0) poll(&event, 1, -1);
}

void Interrupts::Watch(const std::function<void()>& last_words) {
  std::array<pollfd, 2> events{{{done_.get(), POLLIN, 0}, {signals_.get(), POLLIN, 0}}};
  while (poll(events.data(), events.size(), -1) <= 0) continue;
  if (events[0].revents != 0) return;
  source_.request_stop();
  if (!last_words || poll(events.data(), 1, kTimeToStopMs) != 0) return;
  last_words();
  std::_Exit(StatusAfter(signal()));
}

}  // namespace emend::client
