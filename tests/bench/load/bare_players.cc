#include <grpcpp/grpcpp.h>

#include <algorithm>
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

class BarePlayer final : public Player, grpc::ClientBidiReactor<Ping, Pong> {
 public:
  BarePlayer(Bare::Stub& stub, const Script& script, Wave& wave) : script_(script), wave_(wave) {
    stub.async()->Play(&context_, this);
    AddHold();  // Play starts a write from outside the reactions.
    Serve();
    StartCall();
  }

  ~BarePlayer() override {
    if (!ping_.last()) {
      context_.TryCancel();
      RemoveHold();
    }
    done_.wait();
  }

  void Play() override {
    meter.Sent();
    Serve();
  }

 private:
  void Serve() {
    const auto [request_bytes, response_bytes] = script_.exchanges[next_++];
    ping_.mutable_padding()->resize(std::max(0, request_bytes - kPingOverhead));
    ping_.set_pong_bytes(response_bytes - kPongOverhead);
    ping_.set_last(next_ == script_.exchanges.size());
    StartWrite(&ping_);
  }

  void OnWriteDone(bool ok) override { ok ? StartRead(&pong_) : Die("a bare stream broke"); }
  void OnReadDone(bool ok) override {
    if (!ok) Die("a bare stream ended early");
    if (next_ == 1) return wave_.opened.count_down();
    meter.Received();
    if (!ping_.last()) return Play();
    RemoveHold();
    wave_.ended.count_down();
  }
  void OnDone(const grpc::Status& /*status*/) override { done_.count_down(); }

  const Script& script_;
  Wave& wave_;
  grpc::ClientContext context_;
  std::size_t next_ = 0;
  Ping ping_;
  Pong pong_;
  std::latch done_{1};
};

}  // namespace

Opener ConnectToBare(const std::string& address, const Script& script) {
  // As the client library sets them.
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  channel->WaitForConnected(std::chrono::system_clock::now() + std::chrono::seconds(10));
  return [&script, stub = std::shared_ptr(Bare::NewStub(channel))](Wave& wave) {
    return std::make_unique<BarePlayer>(*stub, script, wave);
  };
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
