#include <optional>

#include "emend/session_stream.h"
#include "tests/bench/load/players.h"

namespace emend::bench {
namespace {

class RealPlayer final : public Player, client::SessionStream::Listener {
 public:
  RealPlayer(const client::Connection& connection, const Script& script, Wave& wave)
      : script_(script), wave_(wave), stream_(connection, this) {
    stream_.Create(script_.create);
  }

  void Play() override {
    meter.Sent();
    stream_.Send(script_.answers.at(next_answer_++));
  }

 private:
  void OnSession(v1::Session session) override {
    if (session.state() == v1::SESSION_STATE_COMPUTING) return;
    if (next_answer_ > 0) meter.Received();
    if (session.state() == v1::SESSION_STATE_SUCCEEDED) return wave_.ended.count_down();
    if (session.question().id() != script_.answers.at(next_answer_).question_id()) {
      Die("a session left the script");
    }
    next_answer_ == 0 ? wave_.opened.count_down() : Play();
  }

  void OnReceipt(const v1::Receipt& receipt) override {
    if (receipt.has_refusal()) Die(receipt.refusal().message());
  }
  void OnOutage(const v1::Error& cause) override { Die(cause.message()); }
  void OnClosed(std::optional<v1::Error> error) override {
    if (error) Die(error->message());
  }

  const Script& script_;
  Wave& wave_;
  std::size_t next_answer_ = 0;
  client::SessionStream stream_;  // Last, so that it has ended before the rest goes.
};

}  // namespace

Opener ConnectToEmend(const std::string& address, const Script& script) {
  return
      [&script, connection = Must(client::Connection::Open({.address = address, .token = kToken}))](
          Wave& wave) { return std::make_unique<RealPlayer>(connection, script, wave); };
}

}  // namespace emend::bench
