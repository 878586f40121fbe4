// The journal as one SQLite file, which several processes may share.

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <unordered_map>
#include <utility>

#include "server/journal/backend.h"

namespace emend {
namespace {

constexpr int kApplicationId = 0x656d6e64;  // "emnd"
constexpr int kBusyTimeoutMs = 10'000;

// Records go to the end of their table and only a small index is ordered by session, so that a
// commit for many sessions dirties few pages.
constexpr const char* kSchema = R"(
  CREATE TABLE sessions (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    length INTEGER NOT NULL,
    summary BLOB NOT NULL);
  CREATE TABLE records (
    session INTEGER NOT NULL,
    position INTEGER NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (session, position));
)";

[[noreturn]] void Throw(sqlite3* database, const std::string& path) {
  const int code = sqlite3_errcode(database);
  std::string cause = fmt::format("{}: {}", path, sqlite3_errmsg(database));
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw JournalFailure{JournalDamaged(cause)};
  if (code == SQLITE_FULL) throw JournalFailure{JournalFull(cause)};
  // A quota or a limit on file sizes looks like any other failed write.
  if (code == SQLITE_IOERR) cause += "; the disk may be full or failing";
  throw JournalFailure{JournalUnavailable(cause)};
}

struct Blob {
  std::string_view bytes;
};

// One run of a prepared statement. Its arguments must outlive it.
class Rows {
 public:
  template <typename... Arguments>
  Rows(sqlite3_stmt* statement, const std::string* path, const Arguments&... arguments)
      : statement_(statement), path_(path) {
    [[maybe_unused]] int place = 0;
    (Check(Bind(++place, arguments)), ...);
  }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() { sqlite3_reset(statement_); }

  bool Next() {
    const int result = sqlite3_step(statement_);
    if (result != SQLITE_ROW && result != SQLITE_DONE) Check(result);
    return result == SQLITE_ROW;
  }
  std::int64_t Integer(int column) const { return sqlite3_column_int64(statement_, column); }
  std::string Bytes(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
  }

 private:
  int Bind(int place, std::int64_t value) { return sqlite3_bind_int64(statement_, place, value); }
  int Bind(int place, const std::string& text) {
    return sqlite3_bind_text64(statement_, place, text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int Bind(int place, Blob blob) {
    return sqlite3_bind_blob64(statement_, place, blob.bytes.data(), blob.bytes.size(),
                               SQLITE_STATIC);
  }
  void Check(int result) const {
    if (result != SQLITE_OK) Throw(sqlite3_db_handle(statement_), *path_);
  }

  sqlite3_stmt* statement_;
  const std::string* path_;
};

// SQLite would let others read a file that it creates, and gives its other files the same mode.
Expected<void> CreatePrivately(const std::filesystem::path& path) {
  std::filesystem::path folder;
  for (const auto& part : path.parent_path()) {
    folder /= part;
    mkdir(folder.c_str(), S_IRWXU);  // If this matters and fails, so does the next step.
  }
  // Closing a descriptor releases all the process's locks on its file, so this must never happen
  // once another connection has the file open.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const int problem = file >= 0 ? close(file) : errno;
  if (problem == 0 || (problem == EEXIST && std::filesystem::is_regular_file(path))) return {};
  return Fail(JournalUnavailable(
      fmt::format("{}: {}", path.string(),
                  problem == EEXIST ? "not a file" : std::generic_category().message(problem))));
}

class SqliteJournal final : public Journal {
 public:
  explicit SqliteJournal(std::string path) : path_(std::move(path)) {}
  ~SqliteJournal() override {
    for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
    sqlite3_close(database_);
  }

  Expected<void> Open() try {
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path_.c_str(), &database_, flags, nullptr) != SQLITE_OK) {
      Throw(database_, path_);
    }
    sqlite3_busy_timeout(database_, kBusyTimeoutMs);
    const bool is_new = IsNew();  // Before anything is done to what may be another's file.
    KeepPrivate();
    EnterWalMode();
    Execute("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
    if (is_new) SetUp();
    return {};
  } catch (const JournalFailure& failure) {
    return Fail(failure.error);
  }

  Expected<std::vector<Written>> Commit(std::span<const Write> writes) override {
    return Transaction("BEGIN IMMEDIATE", [&] {
      std::vector<Written> results;
      results.reserve(writes.size());
      for (const Write& write : writes) results.push_back(Carry(write));
      return results;
    });
  }

  Expected<Tail> Read(const std::string& id, Head known) override {
    return Transaction("BEGIN", [&] {
      Tail tail{.head = HeadOf(id)};
      const std::int64_t first = FirstUnknown(known, tail.head);
      Rows rows =
          Query("SELECT record FROM records WHERE session = ? AND position >= ? ORDER BY position",
                tail.head.serial, first);
      while (rows.Next()) tail.records.push_back(rows.Bytes(0));
      if (first + std::ssize(tail.records) != tail.head.length) {
        throw JournalFailure{JournalDamaged(path_ + ": a record is missing")};
      }
      return tail;
    });
  }

  Expected<std::vector<Head>> Heads(std::span<const std::string> ids) override {
    return Transaction("BEGIN", [&] {
      std::vector<Head> heads;
      heads.reserve(ids.size());
      for (const std::string& id : ids) heads.push_back(HeadOf(id));
      return heads;
    });
  }

  Expected<std::vector<Listed>> List(std::int64_t before, int limit) override {
    return Transaction("BEGIN", [&] {
      std::vector<Listed> page;
      Rows rows = Query(
          "SELECT id, serial, length, summary FROM sessions WHERE serial < ? "
          "ORDER BY serial DESC LIMIT ?",
          before, limit);
      while (rows.Next()) {
        page.push_back({rows.Bytes(0), {rows.Integer(1), rows.Integer(2)}, rows.Bytes(3)});
      }
      return page;
    });
  }

 private:
  // Statements are prepared once, and found again by the address of their text.
  template <typename... Arguments>
  Rows Query(const char* sql, const Arguments&... arguments) {
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr &&
        sqlite3_prepare_v2(database_, sql, -1, &statement, nullptr) != SQLITE_OK) {
      Throw(database_, path_);
    }
    return Rows(statement, &path_, arguments...);
  }

  // Whether it changed a row.
  template <typename... Arguments>
  bool Change(const char* sql, const Arguments&... arguments) {
    Query(sql, arguments...).Next();
    return sqlite3_changes(database_) > 0;
  }

  void Execute(const std::string& sql) {
    if (sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
      Throw(database_, path_);
    }
  }

  template <typename Body>
  auto Transaction(const char* begin, Body body) -> Expected<decltype(body())> {
    const auto roll_back = [&] { sqlite3_exec(database_, "ROLLBACK", nullptr, nullptr, nullptr); };
    try {
      Query(begin).Next();
      auto result = body();
      Query("COMMIT").Next();
      return result;
    } catch (const JournalFailure& failure) {
      roll_back();
      return Fail(failure.error);
    } catch (...) {
      roll_back();
      throw;
    }
  }

  // Whether the file is still empty. Throws if it holds anything but a journal that we can read.
  bool IsNew() {
    Rows rows = Query(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
        "FROM pragma_application_id, pragma_user_version");
    rows.Next();
    if (rows.Integer(0) == 0 && rows.Integer(2) == 0) return true;
    if (rows.Integer(0) != kApplicationId) {
      throw JournalFailure{
          {Code::kInvalidArgument, "BAD_OPTION",
           path_ + " is another program's database; give the journal its own file"}};
    }
    if (rows.Integer(1) > kJournalVersion) throw JournalFailure{JournalTooNew(rows.Integer(1))};
    return false;
  }

  // The file may have been made by `touch`, or restored from a backup.
  void KeepPrivate() const {
    namespace fs = std::filesystem;
    for (const char* suffix : {"", "-wal", "-shm"}) {
      std::error_code absent;
      fs::permissions(path_ + suffix, fs::perms::group_all | fs::perms::others_all,
                      fs::perm_options::remove, absent);
    }
  }

  // When two processes switch a new file at once, one is told "busy" without the usual wait.
  void EnterWalMode() {
    constexpr int kPauseMs = 5;
    for (int waited = 0;; waited += kPauseMs) {
      const int result =
          sqlite3_exec(database_, "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
      if (result == SQLITE_OK) return;
      if (result != SQLITE_BUSY || waited > kBusyTimeoutMs) Throw(database_, path_);
      sqlite3_sleep(kPauseMs);
    }
  }

  void SetUp() {
    Execute("BEGIN IMMEDIATE");
    if (IsNew()) {  // Another process may have been quicker.
      Execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", kSchema,
                          kApplicationId, kJournalVersion));
    }
    Execute("COMMIT");
  }

  Head HeadOf(const std::string& id) {
    Rows rows = Query("SELECT serial, length FROM sessions WHERE id = ?", id);
    return rows.Next() ? Head{rows.Integer(0), rows.Integer(1)} : Head{};
  }

  Written Carry(const Write& write) {
    if (write.kind == Write::Kind::kErase) return Erase(write.id);
    const bool appends = write.kind == Write::Kind::kAppend;
    Head head{write.expected.serial, write.expected.length + (appends ? 1 : 0)};
    if (appends && !write.expected.exists()) {
      if (!Change("INSERT INTO sessions (id, length, summary) VALUES (?, 1, ?) "
                  "ON CONFLICT (id) DO NOTHING",
                  write.id, Blob{write.summary})) {
        return std::nullopt;
      }
      head.serial = sqlite3_last_insert_rowid(database_);
    } else if (!Change(
                   "UPDATE sessions SET length = ?, summary = ? WHERE serial = ? AND length = ?",
                   head.length, Blob{write.summary}, head.serial, write.expected.length)) {
      return std::nullopt;
    }
    if (appends) {
      Change("INSERT INTO records VALUES (?, ?, ?)", head.serial, write.expected.length,
             Blob{write.record});
    }
    return head;
  }

  Written Erase(const std::string& id) {
    const Head head = HeadOf(id);
    if (!head.exists()) return std::nullopt;
    Change("DELETE FROM records WHERE session = ?", head.serial);
    Change("DELETE FROM sessions WHERE serial = ?", head.serial);
    return Head{};
  }

  std::string path_;
  sqlite3* database_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace

Expected<std::unique_ptr<Journal>> OpenSqliteJournal(const std::string& path) {
  // Made absolute, since SQLite gives names such as ":memory:" a meaning of their own.
  const std::filesystem::path file = std::filesystem::absolute(path);
  auto journal = std::make_unique<SqliteJournal>(file);
  return CreatePrivately(file).and_then([&] { return journal->Open(); }).map([&] {
    return std::unique_ptr<Journal>(std::move(journal));
  });
}

}  // namespace emend
