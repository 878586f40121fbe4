#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "server/limits.h"
#include "server/sessions/hosted_session.h"

namespace emend {

struct ListedSession {
  std::string id;
  std::int64_t serial = 0;
  Summary summary;
};

// The sessions in memory, by id. With a journal they load on first use and leave when idle.
// Thread-safe. Only Drain blocks.
class SessionTable {
 public:
  using Page = std::vector<ListedSession>;

  // The journal may be null.
  SessionTable(std::unique_ptr<AsyncJournal> journal, const ServerLimits& limits, Log log = {},
               Thinker think = &Session::Think);
  ~SessionTable() { Drain(); }

  void Submit(const std::string& id, Request request);
  // Only frees the watcher sooner: one whose Observe returns false is removed anyway.
  void Unwatch(const std::string& id, const Watcher* watcher);
  // The newest sessions with a serial below `before`. It loads none.
  void List(std::int64_t before, int limit, std::function<void(Expected<Page>)> done);

  // Refuses new requests, and returns once every request is done and every watcher has been told.
  void Drain();

  WorkerPool& workers() { return workers_; }
  std::size_t size() const;
  std::size_t learners_running() const { return learners_.taken(); }

 private:
  using Hosted = std::shared_ptr<HostedSession>;
  struct Entry {
    Hosted session;
    Clock::time_point used;
  };
  using Entries = std::list<Entry>;

  // These need the lock.
  Expected<Hosted> Use(const std::string& id, const Request& request);
  Hosted Remove(Entries::iterator entry);
  Hosted EvictOne(Clock::time_point unless_used_after);

  Hosted Find(const std::string& id) const;
  void OnWatched(const Hosted& session, bool watched);
  void OnVacant(const HostedSession& session);
  Page ListFromMemory(std::int64_t before, int limit) const;
  Page Decoded(const std::vector<Listed>& stored) const;

  void KeepHouse(std::stop_token stop);
  void EvictIdle();
  void Poll(const std::vector<Hosted>& watched);

  const ServerLimits limits_;
  const Log log_;
  Slots learners_;
  WorkerPool workers_;
  std::unique_ptr<AsyncJournal> journal_;
  const Host host_;

  mutable std::mutex mutex_;
  std::condition_variable emptied_;
  Entries entries_;  // The least recently used first.
  std::unordered_map<std::string_view, Entries::iterator> by_id_;
  bool draining_ = false;

  std::mutex rounds_mutex_;
  std::unordered_set<Hosted> watched_;
  Clock::time_point next_poll_;

  std::once_flag drained_;
  std::jthread housekeeper_;
};

}  // namespace emend
