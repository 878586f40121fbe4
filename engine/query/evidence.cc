#include "engine/query/evidence.h"

#include <cassert>
#include <utility>

namespace emend {
namespace {

template <typename Key>
std::optional<FactId> Lookup(const std::map<Key, FactId>& index, const Key& key) {
  const auto found = index.find(key);
  if (found == index.end()) return std::nullopt;
  return found->second;
}

template <typename Key>
void Update(std::map<Key, FactId>& index, const Key& key, FactId id, bool present) {
  if (present) {
    index[key] = id;
  } else {
    index.erase(key);
  }
}

}  // namespace

std::optional<FactId> Evidence::Find(const Case& input) const { return Lookup(by_case_, input); }

std::optional<FactId> Evidence::Find(const HornClause& clause) const {
  return Lookup(by_clause_, clause);
}

std::optional<FactId> Evidence::Find(const Finding& finding) const {
  if (const auto* example = std::get_if<Example>(&finding)) return Find(example->input);
  return Find(std::get<ClauseVerdict>(finding).clause);
}

std::size_t Evidence::Streak(bool (*is_of_kind)(const Fact&), FactId oldest) const {
  std::size_t length = 0;
  for (FactId end = facts_.size(); end > oldest; --end) {
    if (!Has(end - 1)) continue;
    if (!is_of_kind(facts_[end - 1])) break;
    ++length;
  }
  return length;
}

FactId Evidence::Append(Fact fact) {
  assert(!Find(fact.finding));
  facts_.push_back(std::move(fact));
  const FactId id = facts_.size() - 1;
  Index(id, true);
  const Example* labelled = example(id);
  sample_.Add(labelled ? labelled->input : Case(), labelled ? labelled->label : Label());
  return id;
}

void Evidence::Replace(FactId id, Fact fact) {
  Index(id, false);
  facts_[id] = std::move(fact);
  Index(id, true);
  sample_.Relabel(id, example(id) ? example(id)->label : Label());
}

void Evidence::Index(FactId id, bool present) {
  const Fact& fact = facts_[id];
  if (fact.retracted) return;
  if (const auto* example = std::get_if<Example>(&fact.finding)) {
    Update(by_case_, example->input, id, present);
  } else {
    Update(by_clause_, std::get<ClauseVerdict>(fact.finding).clause, id, present);
  }
}

}  // namespace emend
