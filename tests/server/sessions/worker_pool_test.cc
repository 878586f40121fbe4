#include "server/sessions/worker_pool.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "server/journal/async_journal.h"
#include "tests/server/memory_journal.h"

namespace emend {
namespace {

TEST(WorkerPoolTest, RunsEveryTaskAndThoseThatTheyPostBeforeItStops) {
  std::atomic<int> runs = 0;
  WorkerPool pool(2, 8);
  {
    std::vector<std::jthread> posters(4);
    for (std::jthread& poster : posters) {
      poster = std::jthread([&] {
        for (int i = 0; i < 2000; ++i) pool.Post([&] { pool.Post([&] { ++runs; }); });
      });
    }
  }
  pool.Stop();
  EXPECT_EQ(runs, 8000);
}

TEST(WorkerPoolTest, RunsATaskThatComesAfterItHasStopped) {
  WorkerPool pool(1, 1);
  pool.Stop();
  bool ran = false;
  pool.Post([&] { ran = true; });
  EXPECT_TRUE(ran);
}

// It would never end if a task had to wait for an earlier one.
TEST(WorkerPoolTest, LongTasksHoldNobodyUp) {
  std::latch all_running(7);
  std::atomic<int> passed = 0;
  WorkerPool pool(1, 7);
  for (int i = 0; i < 7; ++i) {
    pool.Post([&] {
      all_running.arrive_and_wait();
      ++passed;
    });
  }
  pool.Stop();
  EXPECT_EQ(passed, 7);
}

TEST(AsyncJournalTest, WritesThatArriveDuringACommitShareTheNext) {
  MemoryStore store;
  std::latch committing(1);
  std::latch all_sent(1);
  std::vector<std::size_t> batches;
  store.before_commit = [&](std::span<const Write> writes) {
    batches.push_back(writes.size());
    if (batches.size() == 1) committing.count_down();
    all_sent.wait();
    return MemoryStore::Fault::kNone;
  };
  int acknowledged = 0;
  {
    AsyncJournal journal(store.Connect(), store.Connect());
    for (int i = 0; i < 51; ++i) {
      journal.Commit({.id = std::to_string(i)}, [&](const Expected<Written>& written) {
        acknowledged += written && *written;
      });
      committing.wait();
    }
    all_sent.count_down();
  }
  EXPECT_THAT(batches, testing::ElementsAre(1, 50));
  EXPECT_EQ(acknowledged, 51);
}

}  // namespace
}  // namespace emend
