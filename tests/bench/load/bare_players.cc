#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <condition_variable>
#include <iostream>

#include "ping.grpc.pb.h"
#include "tests/bench/load/players.h"

namespace emend::bench {
namespace {

// What the tags and lengths of a Ping and a Pong take.
constexpr int kPingOverhead = 5;
constexpr int kPongOverhead = 3;

class Returner final : public grpc::ServerBidiReactor<Ping, Pong> {
 public:
  Returner() { StartRead(&ping_); }

  void OnReadDone(bool ok) override {
    if (!ok) return Finish(grpc::Status::OK);
    pong_.mutable_padding()->resize(ping_.pong_bytes());
    if (ping_.last()) return StartWriteAndFinish(&pong_, {}, grpc::Status::OK);
    StartWrite(&pong_);
  }
  void OnWriteDone(bool ok) override { ok ? StartRead(&ping_) : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  Ping ping_;
  Pong pong_;
};

class BareService final : public Bare::CallbackService {
  Returner* Play(grpc::CallbackServerContext* /*context*/) override { return new Returner; }
};

class BarePlayer final : public Player {
 public:
  BarePlayer(std::shared_ptr<Bare::Stub> stub, const Script& script, bool answers)
      : stub_(std::move(stub)), script_(script), answers_(answers) {
    const std::lock_guard lock(mutex_);
    rally_ = std::make_unique<Rally>(this);
  }

  ~BarePlayer() override {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    rally_->context.TryCancel();
    stopped_.wait(lock, [this] { return !rally_; });
  }

 private:
  // One stream, as long as one session.
  class Rally final : public grpc::ClientBidiReactor<Ping, Pong> {
   public:
    explicit Rally(BarePlayer* player) : player_(*player) {
      player_.stub_->async()->Play(&context, this);
      Serve();
      StartCall();
    }

    void OnWriteDone(bool ok) override {
      if (ok) StartRead(&pong_);
    }
    void OnReadDone(bool ok) override {
      if (!ok) return;
      if (next_ > 1 || !player_.answers_) player_.meter.Received();
      if (player_.answers_ && !ping_.last()) Serve();
    }
    void OnDone(const grpc::Status& status) override { player_.OnRallyDone(status); }

    grpc::ClientContext context;

   private:
    void Serve() {
      const auto [request_bytes, response_bytes] = player_.script_.exchanges[next_++];
      ping_.mutable_padding()->resize(std::max(0, request_bytes - kPingOverhead));
      ping_.set_pong_bytes(response_bytes - kPongOverhead);
      ping_.set_last(next_ == player_.script_.exchanges.size());
      player_.meter.Sent();
      StartWrite(&ping_);
    }

    BarePlayer& player_;
    std::size_t next_ = 0;
    Ping ping_;
    Pong pong_;
  };

  void OnRallyDone(const grpc::Status& status) {
    const std::lock_guard lock(mutex_);
    if (!stopping_ && !status.ok()) Die(status.error_message());
    rally_ = stopping_ ? nullptr : std::make_unique<Rally>(this);
    if (stopping_) stopped_.notify_one();
  }

  const std::shared_ptr<Bare::Stub> stub_;
  const Script& script_;
  const bool answers_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  std::unique_ptr<Rally> rally_;
};

}  // namespace

Players BarePlayers(const std::string& address, const Script& script, const Load& load) {
  // As the client library sets them.
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  std::vector<std::shared_ptr<Bare::Stub>> stubs;
  while (std::ssize(stubs) < load.connections) {
    const auto channel =
        grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
    channel->WaitForConnected(std::chrono::system_clock::now() + std::chrono::seconds(10));
    stubs.push_back(Bare::NewStub(channel));
  }
  Players players;
  for (int i = 0; i < load.sessions; ++i) {
    players.push_back(
        std::make_unique<BarePlayer>(stubs[i % load.connections], script, load.answers));
  }
  return players;
}

void ServeBare() {
  BareService service;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.RegisterService(&service);
  const auto server = builder.BuildAndStart();
  std::cout << "grpc 127.0.0.1:" << port << '\n' << std::flush;
  server->Wait();
}

}  // namespace emend::bench
