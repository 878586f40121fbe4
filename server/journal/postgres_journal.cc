// The journal in PostgreSQL, which replicas on several machines may share.

#include <endian.h>
#include <fmt/core.h>
#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "server/journal/backend.h"

namespace emend {
namespace {

// The lock keeps replicas that start together from colliding over the tables.
constexpr const char* kSchema = R"(
  SELECT pg_advisory_xact_lock(x'656d6e64'::int);
  CREATE TABLE IF NOT EXISTS emend_format (version bigint NOT NULL);
  CREATE TABLE IF NOT EXISTS emend_sessions (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    length bigint NOT NULL,
    summary bytea NOT NULL);
  CREATE TABLE IF NOT EXISTS emend_records (
    session bigint REFERENCES emend_sessions ON DELETE CASCADE,
    position bigint,
    record bytea NOT NULL,
    PRIMARY KEY (session, position));
  INSERT INTO emend_format SELECT {} WHERE NOT EXISTS (SELECT FROM emend_format);
)";

// An acknowledged answer has to be on disk, whatever the database's default. A replica that hangs
// in a transaction must not keep its sessions locked.
constexpr const char* kConnectionSettings = R"(
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = '60s';
  SET idle_in_transaction_session_timeout = '30s';
)";

// Each write is one statement, which returns the new head if its condition held.
constexpr const char* kCreate = R"(
  WITH created AS (
    INSERT INTO emend_sessions (id, length, summary) VALUES ($1, 1, $2)
    ON CONFLICT (id) DO NOTHING RETURNING serial)
  INSERT INTO emend_records SELECT serial, 0, $3 FROM created RETURNING session, position + 1)";
constexpr const char* kAppend = R"(
  WITH advanced AS (
    UPDATE emend_sessions SET length = length + 1, summary = $3
    WHERE serial = $1 AND length = $2 RETURNING serial)
  INSERT INTO emend_records SELECT serial, $2, $4 FROM advanced RETURNING session, position + 1)";
constexpr const char* kSummarize = R"(
  UPDATE emend_sessions SET summary = $3 WHERE serial = $1 AND length = $2
  RETURNING serial, length)";
constexpr const char* kErase =
    "DELETE FROM emend_sessions WHERE id = $1 RETURNING 0::bigint, 0::bigint";

// One statement, and so one snapshot. The CASE is FirstUnknown.
constexpr const char* kRead = R"(
  SELECT serial, length, record FROM emend_sessions LEFT JOIN emend_records
    ON session = serial AND position >= CASE WHEN serial = $2 AND length >= $3 THEN $3 ELSE 0 END
  WHERE id = $1 ORDER BY position)";
constexpr const char* kHeads = R"(
  SELECT coalesce(serial, 0), coalesce(length, 0)
  FROM unnest(string_to_array($1, ' ')) WITH ORDINALITY AS asked (id, place)
  LEFT JOIN emend_sessions USING (id) ORDER BY place)";
constexpr const char* kList = R"(
  SELECT serial, length, id, summary FROM emend_sessions WHERE serial < $1
  ORDER BY serial DESC LIMIT $2)";

// Arguments and results travel in binary form, so nothing is ever escaped.
class Argument {
 public:
  Argument(const std::string& bytes) : bytes_(&bytes) {}
  Argument(std::int64_t number) : big_endian_(htobe64(number)) {}

  const char* data() const {
    return bytes_ ? bytes_->data() : reinterpret_cast<const char*>(&big_endian_);
  }
  int size() const { return static_cast<int>(bytes_ ? bytes_->size() : sizeof big_endian_); }

 private:
  const std::string* bytes_ = nullptr;
  std::uint64_t big_endian_ = 0;
};

class Rows {
 public:
  explicit Rows(PGresult* result) : result_(result, PQclear) {}

  const PGresult* get() const { return result_.get(); }
  int size() const { return PQntuples(get()); }
  bool IsNull(int row, int column) const { return PQgetisnull(get(), row, column) != 0; }
  std::string Bytes(int row, int column) const {
    return {PQgetvalue(get(), row, column), static_cast<size_t>(PQgetlength(get(), row, column))};
  }
  std::int64_t Integer(int row, int column) const {
    std::uint64_t big_endian = 0;
    std::memcpy(&big_endian, PQgetvalue(get(), row, column), sizeof big_endian);
    return static_cast<std::int64_t>(be64toh(big_endian));
  }
  // From the first two columns.
  Head HeadIn(int row) const { return {Integer(row, 0), Integer(row, 1)}; }

 private:
  std::unique_ptr<PGresult, decltype(&PQclear)> result_;
};

class PostgresJournal final : public Journal {
 public:
  explicit PostgresJournal(std::string url) : url_(std::move(url)) {}

  Expected<void> Open() {
    const auto version = Attempt([&] {
      if (Query("SELECT to_regclass('emend_format')", {}).IsNull(0, 0)) {
        Execute(fmt::format(kSchema, kJournalVersion).c_str());
      }
      return Query("SELECT coalesce(max(version), 0) FROM emend_format", {}).Integer(0, 0);
    });
    if (!version) return Fail(version.error());
    if (*version > kJournalVersion) return Fail(JournalTooNew(*version));
    return {};
  }

  Expected<std::vector<Written>> Commit(std::span<const Write> writes) override {
    // Replicas lock rows in one order, or their batches could deadlock.
    std::vector<std::size_t> order(writes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
      return std::pair<std::string_view, std::size_t>(writes[i].id, i);
    });
    if (auto begun = AttemptTwice([&] { return Query("BEGIN", {}); }); !begun) {
      return Fail(begun.error());
    }
    return Attempt([&] {
      PQenterPipelineMode(connection_.get());
      for (const std::size_t i : order) Send(writes[i]);
      Send("COMMIT", {});
      PQpipelineSync(connection_.get());
      std::vector<Written> results(writes.size());
      for (const std::size_t i : order) {
        if (const Rows rows = Receive(); rows.size() > 0) results[i] = rows.HeadIn(0);
      }
      Receive();
      Checked(PQgetResult(connection_.get()));  // The end of the pipeline.
      PQexitPipelineMode(connection_.get());
      return results;
    });
  }

  Expected<Tail> Read(const std::string& id, Head known) override {
    return AttemptTwice([&] {
      const Rows rows = Query(kRead, {id, known.serial, known.length});
      Tail tail;
      for (int row = 0; row < rows.size(); ++row) {
        tail.head = rows.HeadIn(row);
        if (!rows.IsNull(row, 2)) tail.records.push_back(rows.Bytes(row, 2));
      }
      if (FirstUnknown(known, tail.head) + std::ssize(tail.records) != tail.head.length) {
        throw JournalFailure{JournalDamaged("a record is missing")};
      }
      return tail;
    });
  }

  Expected<std::vector<Head>> Heads(std::span<const std::string> ids) override {
    std::string list;  // An id holds no space.
    for (const std::string& id : ids) list.append(list.empty() ? "" : " ").append(id);
    return AttemptTwice([&] {
      const Rows rows = Query(kHeads, {list});
      std::vector<Head> heads(ids.size());
      for (int row = 0; row < rows.size(); ++row) heads.at(row) = rows.HeadIn(row);
      return heads;
    });
  }

  Expected<std::vector<Listed>> List(std::int64_t before, int limit) override {
    return AttemptTwice([&] {
      const Rows rows = Query(kList, {before, limit});
      std::vector<Listed> page(rows.size());
      for (int row = 0; row < rows.size(); ++row) {
        page[row] = {rows.Bytes(row, 2), rows.HeadIn(row), rows.Bytes(row, 3)};
      }
      return page;
    });
  }

 private:
  // Any failure closes the connection, which rolls back, and the next call makes a new one.
  template <typename Body>
  auto Attempt(Body body) -> Expected<decltype(body())> {
    try {
      if (!connection_) Connect();
      return body();
    } catch (const JournalFailure& failure) {
      connection_.reset();
      return Fail(failure.error);
    } catch (...) {
      connection_.reset();
      throw;
    }
  }

  // For what is safe to repeat: an old connection is only found dead by using it.
  template <typename Body>
  auto AttemptTwice(Body body) -> Expected<decltype(body())> {
    const bool was_connected = connection_ != nullptr;
    auto result = Attempt(body);
    return result || !was_connected ? std::move(result) : Attempt(body);
  }

  void Connect() {
    // The URL comes last, so that it can override the rest. Without the timeouts, a database that
    // drops off the network would hold up every session for a quarter of an hour.
    const std::array<const char*, 7> keys = {"fallback_application_name", "connect_timeout",
                                             "keepalives_idle",           "keepalives_interval",
                                             "tcp_user_timeout",          "dbname"};
    const std::array<const char*, 7> values = {"emend", "5", "10", "5", "20000", url_.c_str()};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) Throw(nullptr);
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
    Execute(kConnectionSettings);
  }

  [[noreturn]] void Throw(const PGresult* result) const {
    const char* primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const std::string_view message = primary ? primary : PQerrorMessage(connection_.get());
    const std::string cause = fmt::format("PostgreSQL: {}", message.substr(0, message.find('\n')));
    const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const std::string_view state = field ? field : "";
    if (state == "53100") throw JournalFailure{JournalFull(cause)};
    if (state == "XX001" || state == "XX002") throw JournalFailure{JournalDamaged(cause)};
    throw JournalFailure{JournalUnavailable(cause)};
  }

  Rows Checked(PGresult* result) const {
    Rows rows(result);
    const ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_PIPELINE_SYNC) {
      Throw(result);
    }
    return rows;
  }

  void Send(const char* sql, std::initializer_list<Argument> arguments) {
    std::vector<const char*> values;
    std::vector<int> sizes;
    for (const Argument& argument : arguments) {
      values.push_back(argument.data());
      sizes.push_back(argument.size());
    }
    constexpr int kBinary = 1;
    const std::vector<int> formats(values.size(), kBinary);
    if (PQsendQueryParams(connection_.get(), sql, static_cast<int>(values.size()), nullptr,
                          values.data(), sizes.data(), formats.data(), kBinary) == 0) {
      Throw(nullptr);
    }
  }

  void Send(const Write& write) {
    const auto [serial, length] = write.expected;
    if (write.kind == Write::Kind::kErase) return Send(kErase, {write.id});
    if (write.kind == Write::Kind::kSummarize) {
      return Send(kSummarize, {serial, length, write.summary});
    }
    if (!write.expected.exists()) return Send(kCreate, {write.id, write.summary, write.record});
    Send(kAppend, {serial, length, write.summary, write.record});
  }

  // Each statement's result is followed by a null one.
  Rows Receive() {
    Rows rows = Checked(PQgetResult(connection_.get()));
    PQclear(PQgetResult(connection_.get()));
    return rows;
  }

  Rows Query(const char* sql, std::initializer_list<Argument> arguments) {
    Send(sql, arguments);
    return Receive();
  }

  // Several statements, as one transaction.
  void Execute(const char* sql) { Checked(PQexec(connection_.get(), sql)); }

  std::string url_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
};

// libpq quotes the part of a URL that it cannot parse. It also ends the password at the first `@`
// or `/`, and would then name the rest of it as a host, port or database that it cannot find.
bool IsSafeToReport(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  const bool parses = options != nullptr;
  PQconninfoFree(options);
  const std::size_t at = url.rfind('@');
  return parses && (at == std::string::npos || url.find_first_of("@/", url.find("//") + 2) == at);
}

}  // namespace

Expected<std::unique_ptr<Journal>> OpenPostgresJournal(const std::string& url) {
  if (!IsSafeToReport(url)) {
    return Fail(Code::kInvalidArgument, "BAD_OPTION",
                "the journal's URL is malformed; write postgresql://USER:PASSWORD@HOST/DATABASE, "
                "with any @, / or % inside a part as %40, %2F or %25");
  }
  auto journal = std::make_unique<PostgresJournal>(url);
  return journal->Open().map([&] { return std::unique_ptr<Journal>(std::move(journal)); });
}

}  // namespace emend
