#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/session/event.h"
#include "engine/session/status.h"

namespace emend {

// The bytes that a journal stores, each with a checksum and a version. See docs/journal.md.

struct LinkAdded {
  std::string digest;
};
struct LinksRevoked {};

// What follows a session's opening record.
using Record = std::variant<Event, LinkAdded, LinksRevoked>;

// What a list shows of a session. It is stored beside the records, so a list loads no session.
struct Summary {
  std::int64_t revision = 0;
  State state = State::kComputing;
  std::string title;
  std::string format;
  std::int64_t created_ms = 0;
  std::int64_t updated_ms = 0;
  Settings settings;
  std::string algorithm;
  QuestionCounts counts;
  int fact_count = 0;
  int edit_count = 0;

  bool operator==(const Summary&) const = default;
};

std::string Encode(const Summary& summary);
Expected<Summary> DecodeSummary(std::string_view bytes);

// The names of a session's atoms and outputs, in the order in which its records number them.
struct Names {
  Vocabulary vocabulary;
  std::vector<std::string> outputs;
};

struct Opening {
  Specification specification;
  std::int64_t time_ms = 0;
  Names names;
};

std::string EncodeOpening(const Specification& specification, std::int64_t time_ms,
                          const Theory& theory);
Expected<Opening> DecodeOpening(std::string_view bytes);

// A permutation of the numbers below a size.
class Renumbering {
 public:
  explicit Renumbering(std::size_t size) : size_(size) {}
  explicit Renumbering(std::vector<std::uint32_t> live_of_stored);

  std::size_t size() const { return size_; }
  std::uint32_t Live(std::uint32_t stored) const { return live_.empty() ? stored : live_[stored]; }
  std::uint32_t Stored(std::uint32_t live) const { return live_.empty() ? live : stored_[live]; }

 private:
  std::size_t size_;
  // Both are empty if nothing moved, as is usual.
  std::vector<std::uint32_t> live_;
  std::vector<std::uint32_t> stored_;
};

// Writes and reads one session's records. They keep the numbering of the release that opened the
// session, whichever way this one numbers the same names.
class RecordCodec {
 public:
  // For a session that this release opens.
  explicit RecordCodec(const Theory& theory);
  // Fails if this release finds other names in the session's files.
  static Expected<RecordCodec> Matching(const Names& stored, const Theory& theory);

  std::string Encode(const Record& record) const;
  Expected<Record> Decode(std::string_view bytes) const;

 private:
  Renumbering atoms_;
  Renumbering outputs_;
};

}  // namespace emend
