// What can go wrong with each kind of journal.

#include <gmock/gmock.h>
#include <libpq-fe.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "server/journal/journal.h"
#include "tests/support/postgres.h"
#include "tests/support/rules.h"
#include "tests/support/scratch_folder.h"

namespace emend {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

Expected<Head> Append(Journal& journal, Head expected, const std::string& record) {
  const Write write{.id = "a", .expected = expected, .record = record};
  return journal.Commit({&write, 1}).map([](const auto& results) { return results[0].value(); });
}

Error ErrorOpening(const std::string& location) {
  const auto journal = OpenJournal(location);
  return journal ? Error{.reason = "none"} : journal.error();
}

std::string Contents(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

class SqliteJournalTest : public testing::Test {
 protected:
  void Execute(const char* sql) {
    sqlite3* database = nullptr;
    sqlite3_open(path_.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }
  void Fill(int records) {
    const auto journal = ValueOrThrow(OpenJournal(path_));
    Head head;
    while (head.length < records)
      head = ValueOrThrow(Append(*journal, head, std::string(999, 'r')));
  }

  ScratchFolder folder_;
  std::string path_ = folder_ / "journal.db";
};

TEST_F(SqliteJournalTest, KeepsItsFilesAndNewFoldersPrivate) {
  std::ofstream(path_) << "";
  fs::permissions(path_, fs::perms::others_read, fs::perm_options::add);
  for (const std::string& path : {path_, folder_ / "new/deep/journal.db"}) {
    const auto journal = ValueOrThrow(OpenJournal(path));
    ASSERT_TRUE(Append(*journal, {}, "record"));
    for (const char* suffix : {"", "-wal", "-shm"}) {
      EXPECT_EQ(fs::status(path + suffix).permissions(),
                fs::perms::owner_read | fs::perms::owner_write)
          << path << suffix;
    }
  }
  EXPECT_EQ(fs::status(folder_ / "new").permissions(), fs::perms::owner_all);
}

TEST_F(SqliteJournalTest, CanBeSetUpByManyAtOnce) {
  for (int round = 0; round < 10; ++round) {
    const std::string path = folder_ / std::to_string(round);
    std::vector<std::jthread> openers(4);
    for (std::jthread& opener : openers) {
      opener = std::jthread([&] { EXPECT_EQ(ErrorOpening(path).message, ""); });
    }
  }
}

TEST_F(SqliteJournalTest, RefusesANewerVersionByName) {
  Fill(1);
  Execute("PRAGMA user_version = 7");
  EXPECT_EQ(ErrorOpening(path_).reason, "JOURNAL_TOO_NEW");
  EXPECT_THAT(ErrorOpening(path_).message, HasSubstr("version 7"));
}

TEST_F(SqliteJournalTest, LeavesOtherFilesAsTheyAre) {
  Execute("CREATE TABLE orders (id)");
  const std::string before = Contents(path_);
  EXPECT_THAT(ErrorOpening(path_).message, HasSubstr("another program's database"));
  EXPECT_EQ(Contents(path_), before);

  const std::string rules = folder_ / "cup.rules";
  std::ofstream(rules) << "cup := stable & liftable\n";
  EXPECT_EQ(ErrorOpening(rules).reason, "JOURNAL_DAMAGED");
  EXPECT_EQ(Contents(rules), "cup := stable & liftable\n");
  EXPECT_THAT(ErrorOpening(folder_ / ".").message, HasSubstr("not a file"));
}

TEST_F(SqliteJournalTest, ReportsAMissingRecordAndACutFile) {
  Fill(40);
  Execute("DELETE FROM records WHERE position = 3");
  EXPECT_EQ(ValueOrThrow(OpenJournal(path_))->Read("a", {}).error().reason, "JOURNAL_DAMAGED");

  fs::resize_file(path_, fs::file_size(path_) / 2);
  const auto tail =
      OpenJournal(path_).and_then([](auto journal) { return journal->Read("a", {}); });
  EXPECT_EQ(tail.error().reason, "JOURNAL_DAMAGED");
  EXPECT_THAT(tail.error().message, HasSubstr(path_));
}

// A limit on the size of files fails writes as a full disk does, and needs no privileges.
TEST_F(SqliteJournalTest, KeepsWhatItAcknowledgedWhenTheDiskFillsAndGoesOnAfterwards) {
  const auto journal = ValueOrThrow(OpenJournal(path_));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{200'000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  Head acknowledged;
  Expected<Head> next = acknowledged;
  while (next && acknowledged.length < 1000) {
    acknowledged = *next;
    next = Append(*journal, acknowledged, std::string(5000, 'r'));
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  ASSERT_FALSE(next);
  EXPECT_EQ(next.error().code, Code::kUnavailable);
  EXPECT_THAT(next.error().message, HasSubstr(path_));
  EXPECT_THAT(next.error().message, HasSubstr("full"));
  EXPECT_GT(acknowledged.length, 0);
  EXPECT_EQ(ValueOrThrow(ValueOrThrow(OpenJournal(path_))->Read("a", {})).head, acknowledged);
  EXPECT_TRUE(Append(*journal, acknowledged, "there is room again"));
}

TEST(PostgresJournalTest, OutlastsACrashOfTheDatabase) {
  Postgres postgres;
  const auto busy = ValueOrThrow(OpenJournal(postgres.url()));
  const auto idle = ValueOrThrow(OpenJournal(postgres.url()));
  const Head first = ValueOrThrow(Append(*busy, {}, "first"));

  postgres.Crash();
  const auto refused = Append(*busy, first, "second");
  EXPECT_EQ(refused.error().code, Code::kUnavailable);
  EXPECT_THAT(refused.error().message, Not(HasSubstr(postgres.password())));
  EXPECT_EQ(busy->Read("a", {}).error().reason, "JOURNAL_UNAVAILABLE");

  postgres.Start();
  EXPECT_TRUE(Append(*idle, first, "second"));
  EXPECT_THAT(ValueOrThrow(busy->Read("a", {})).records, testing::ElementsAre("first", "second"));
}

TEST(PostgresJournalTest, UndoesAFailedBatchAndRefusesANewerVersion) {
  const Postgres postgres;
  const auto journal = ValueOrThrow(OpenJournal(postgres.url()));
  PGconn* other = PQconnectdb(postgres.url().c_str());
  PQclear(PQexec(other,
                 "ALTER TABLE emend_sessions ADD CHECK (id <> 'b');"
                 "UPDATE emend_format SET version = 7"));
  PQfinish(other);

  const std::vector<Write> batch = {{.id = "a"}, {.id = "b"}, {.id = "c"}};
  EXPECT_FALSE(journal->Commit(batch));
  EXPECT_FALSE(ValueOrThrow(journal->Read("a", {})).head.exists());
  EXPECT_THAT(ErrorOpening(postgres.url()).message, HasSubstr("version 7"));
}

TEST(PostgresJournalTest, NeverQuotesThePasswordOfAMalformedUrl) {
  for (const char* url :
       {"postgresql://u:sec%zzret@127.0.0.1/d", "postgresql://u:x@sec@127.0.0.1/d",
        "postgresql://u:sec/ret@127.0.0.1/d", "postgresql://u:secret@[::1/d",
        "postgre://u:secret@127.0.0.1/d", "host=127.0.0.1 password=secret"}) {
    EXPECT_EQ(ErrorOpening(url).reason, "BAD_OPTION") << url;
    EXPECT_THAT(ErrorOpening(url).message, Not(HasSubstr("sec"))) << url;
  }
}

}  // namespace
}  // namespace emend
