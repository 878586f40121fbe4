#pragma once

#include <memory>
#include <optional>

#include "emend/connection.h"

namespace emend::client {

// One session's Revise stream, which holds no thread and outlives broken connections: it attaches
// again and resends the answers that have no receipt yet. Revise (emend/revise.h) is built on it;
// use it directly to drive many sessions from a few threads. It is thread safe.
class SessionStream {
 public:
  // Called on gRPC's threads, one call at a time, so none may block. They may call Send and Close.
  class Listener {
   public:
    virtual ~Listener() = default;
    // The session has changed. A question that has been answered here is not shown again.
    virtual void OnSession(v1::Session session) = 0;
    // One for each answer, in order, unless the session ends first. After a refusal the question
    // stands until another session is shown.
    virtual void OnReceipt(const v1::Receipt& /*receipt*/) {}
    // The server has gone away, and the stream is trying to get it back.
    virtual void OnOutage(const v1::Error& /*cause*/) {}
    // The last call. There is no error if the session SUCCEEDED or was CANCELLED, or after Close.
    virtual void OnClosed(std::optional<v1::Error> error) = 0;
  };

  // The listener must outlive the stream.
  SessionStream(const Connection& connection, Listener* listener);
  // Closes the stream and waits for OnClosed, so it must not run inside a listener's call.
  ~SessionStream();

  // Call one of these, once. Create chooses the session's id if the request has none.
  void Create(v1::CreateSessionRequest request);
  void Attach(v1::GetSessionRequest request);

  // The answer must carry its question's id.
  void Send(v1::Answer answer);
  // Drops the stream, which changes nothing in the session.
  void Close();

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace emend::client
