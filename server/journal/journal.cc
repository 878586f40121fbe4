#include "server/journal/journal.h"

#include <fmt/core.h>

#include "server/journal/backend.h"

namespace emend {

Expected<std::unique_ptr<Journal>> OpenJournal(const std::string& location) {
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    return OpenPostgresJournal(location);
  }
  // Taken for a path, a mistyped URL would put its password into file names and messages.
  if (location.find("://") != std::string::npos ||
      location.find("password=") != std::string::npos) {
    return Fail(Code::kInvalidArgument, "BAD_OPTION",
                "the journal has to be a file's path, a postgresql:// URL or 'off'");
  }
  return OpenSqliteJournal(location);
}

std::int64_t FirstUnknown(Head known, Head head) {
  return known.serial == head.serial && known.length <= head.length ? known.length : 0;
}

Error JournalUnavailable(std::string_view cause) {
  return {Code::kUnavailable, "JOURNAL_UNAVAILABLE",
          fmt::format("the journal cannot be used ({}); no acknowledged answer is lost, so try "
                      "again once that is fixed",
                      cause)};
}

Error JournalFull(std::string_view cause) {
  return {Code::kUnavailable, "JOURNAL_FULL",
          fmt::format("the journal's disk is full ({}); no acknowledged answer is lost, so free "
                      "some space and try again",
                      cause)};
}

Error JournalDamaged(std::string_view cause) {
  return {Code::kDataLoss, "JOURNAL_DAMAGED",
          fmt::format("the journal is damaged ({}) and was left as it is; restore it from a "
                      "backup, or use another one",
                      cause)};
}

Error JournalTooNew(std::int64_t version) {
  return {Code::kFailedPrecondition, "JOURNAL_TOO_NEW",
          fmt::format("a newer emend wrote to this journal in format version {}, and this one "
                      "reads up to version {}; upgrade emend",
                      version, kJournalVersion)};
}

}  // namespace emend
