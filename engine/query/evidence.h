#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/logic/sample.h"
#include "engine/query/fact.h"

namespace emend {

// All that is known about a target, oldest first, with at most one fact about any case or clause.
// A fact keeps its slot when it is amended or retracted.
class Evidence {
 public:
  explicit Evidence(const Theory& theory)
      : sample_(theory.vocabulary().size(), theory.outputs().size()) {}

  // Retracted facts included.
  const std::vector<Fact>& facts() const { return facts_; }
  const Fact& operator[](FactId id) const { return facts_[id]; }
  bool Has(FactId id) const { return id < facts_.size() && !facts_[id].retracted; }
  // The number of facts that are not retracted.
  std::size_t count() const { return by_case_.size() + by_clause_.size(); }
  // Lane i is fact i, blank unless that is a labelled case.
  const Sample& sample() const { return sample_; }

  std::optional<FactId> Find(const Case& input) const;
  std::optional<FactId> Find(const HornClause& clause) const;
  // The fact about the same case or clause.
  std::optional<FactId> Find(const Finding& finding) const;
  // Null if the fact is retracted or about a clause.
  const Example* example(FactId id) const {
    return Has(id) ? std::get_if<Example>(&facts_[id].finding) : nullptr;
  }

  // How many facts in a row, from the latest back to `oldest`, are of a kind.
  std::size_t Streak(bool (*is_of_kind)(const Fact&), FactId oldest = 0) const;

  // Nothing may be known yet about its case or clause.
  FactId Append(Fact fact);
  // The new fact must be about the same case or clause.
  void Replace(FactId id, Fact fact);

 private:
  void Index(FactId id, bool present);

  std::vector<Fact> facts_;
  Sample sample_;
  std::map<Case, FactId> by_case_;
  std::map<HornClause, FactId> by_clause_;
};

}  // namespace emend
