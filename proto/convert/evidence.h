#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "emend/v1/evidence.pb.h"
#include "engine/model/theory.h"
#include "engine/query/fact.h"

namespace emend {

// The API speaks in names and the engine in ids. An unknown name is an error that gives the nearest
// known one. An attribute can have a value that the rules do not mention, unless its values were
// declared. Labels come out canonical.

v1::Case ToProto(const Record& input, const Vocabulary& vocabulary);
// The same into an empty message, which may be on an arena.
void ToProto(const Record& input, const Vocabulary& vocabulary, v1::Case& proto);
Expected<Record> FromProto(const v1::Case& input, const Vocabulary& vocabulary);

v1::Label ToProto(const Label& label, const Theory& theory);
Expected<Label> FromProto(const v1::Label& label, const Theory& theory);

v1::Example ToProto(const Example& example, const Theory& theory);
Expected<Example> FromProto(const v1::Example& example, const Theory& theory);

// An atom is named "light" or "colour=red".
Expected<AtomId> AtomNamed(const std::string& name, const Vocabulary& vocabulary);

v1::Clause ToProto(const HornClause& clause, const Vocabulary& vocabulary);
Expected<HornClause> FromProto(const v1::Clause& clause, const Vocabulary& vocabulary);

v1::Entailment ToProto(Entailment entailment);
Expected<Entailment> FromProto(v1::Entailment entailment);

v1::ClauseVerdict ToProto(const LabelledClause& verdict, const Vocabulary& vocabulary);
Expected<LabelledClause> FromProto(const v1::ClauseVerdict& verdict, const Vocabulary& vocabulary);

v1::Fact ToProto(const Fact& fact, FactId id, const Theory& theory);
v1::FactSource ToProto(Source source);
Expected<Finding> FindingOf(const v1::Fact& fact, const Theory& theory);
Expected<Stamp> StampOf(const v1::Fact& fact);

google::protobuf::Timestamp ToTimestamp(std::int64_t time_ms);

}  // namespace emend
