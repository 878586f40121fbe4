#pragma once

#include <absl/container/inlined_vector.h>

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/error.h"
#include "engine/model/record.h"
#include "engine/model/value.h"

namespace emend {

using AtomId = std::uint32_t;

enum class InputKind : std::uint8_t { kFlag, kAttribute, kNumber };

// The numbers from `low` to `high` with at most `places` digits after the point.
struct Range {
  Decimal low;
  Decimal high;
  int places = 0;

  Decimal step() const { return Decimal::Unit(-places); }
  bool operator==(const Range&) const = default;
};

struct Input {
  std::string name;
  InputKind kind = InputKind::kFlag;
  // An attribute whose values were listed, so that any other is taken for a typing mistake.
  bool declared = false;
  // Null is an ordinary value of it, as in DMN, so proofs and made-up cases include it.
  bool nullable = false;
  bool whole = false;   // A number without a range that has no fraction.
  bool opaque = false;  // It stands for an expression that emend does not compute.
  std::shared_ptr<const Range> shared_range;  // Most inputs have none, so it is kept apart.
  absl::InlinedVector<AtomId, 4> atoms;

  // Of a number, if it was declared. Without one, proofs cover every number.
  std::optional<Range> range() const {
    return shared_range ? std::optional(*shared_range) : std::nullopt;
  }
  bool is_flag() const { return kind == InputKind::kFlag; }
  bool is_attribute() const { return kind == InputKind::kAttribute; }
  bool is_number() const { return kind == InputKind::kNumber; }
};

// `x != 3` is a negated kEquals. No test but `= null` holds of null.
enum class Test : std::uint8_t { kEquals, kLess, kAtMost, kAbove, kAtLeast };

// "=", "<", "<=", ">" or ">=".
std::string_view Symbol(Test test);

// A test of one input, which is the leaf of a rule: `age >= 18`, `colour=red`, or for a flag
// "equals true". A predicate that has an id in a vocabulary is called an atom.
struct Predicate {
  InputId input = 0;
  Test test = Test::kEquals;
  Value constant;

  // False if the value is missing.
  bool Holds(const Value& value) const;
  auto operator<=>(const Predicate&) const = default;
};

// The inputs of cases, and the predicates on them that have come up so far. Ids are given in order
// of arrival and never change. A session's inputs are settled when it starts, but a copy of its
// vocabulary may gain atoms at any time.
class Vocabulary {
 public:
  // These return what exists already. They fail if the name is of another kind.
  Expected<InputId> AddInput(std::string_view name, InputKind kind);
  Expected<AtomId> AddBoolean(std::string_view name);
  Expected<AtomId> AddValue(std::string_view attribute, std::string_view value);
  // The predicate has to suit its input: only numbers are compared, and only with numbers.
  AtomId Add(const Predicate& predicate);

  void MarkDeclared(InputId attribute) { inputs_[attribute].declared = true; }
  void MarkNullable(InputId input) { inputs_[input].nullable = true; }
  void MarkWhole(InputId number) { inputs_[number].whole = true; }
  void MarkOpaque(InputId input) { inputs_[input].opaque = true; }
  void SetRange(InputId number, Range range) {
    inputs_[number].shared_range = std::make_shared<const Range>(range);
  }
  // Adds the inputs and atoms of `other` that are missing here. A new number keeps its range.
  Expected<void> Merge(const Vocabulary& other);

  std::optional<InputId> FindInput(std::string_view name) const;
  std::optional<AtomId> Find(const Predicate& predicate) const;
  std::optional<AtomId> FindBoolean(std::string_view name) const;
  std::optional<AtomId> FindValue(std::string_view attribute, std::string_view value) const;
  // The atom here that says the same of the same input as an atom of another vocabulary.
  std::optional<AtomId> FindSame(const Vocabulary& other, AtomId atom) const;

  // The number of atoms.
  std::size_t size() const { return atoms_.size(); }
  const std::vector<Input>& inputs() const { return inputs_; }
  const Predicate& atom(AtomId id) const { return atoms_[id]; }
  const Input& InputOf(AtomId id) const { return inputs_[atoms_[id].input]; }
  bool has_attributes() const { return has_attributes_; }
  bool has_numbers() const { return has_numbers_; }
  // "light", "colour=red" or "age >= 18", unquoted.
  std::string Name(AtomId id) const;

  // Flags are false and all else is null.
  Record EmptyRecord() const;
  // A record over another vocabulary, matched by name. Inputs that it lacks are as in EmptyRecord.
  Record Translate(const Vocabulary& other, const Record& record) const;

 private:
  std::size_t SlotOf(std::string_view name) const;

  std::vector<Input> inputs_;
  std::vector<Predicate> atoms_;
  // Finds inputs by name, without a second copy of the names. Open addressing; a slot holds an id
  // plus 1, or 0 if it is free.
  std::vector<InputId> slots_ = std::vector<InputId>(8);
  std::map<Predicate, AtomId> atom_ids_;  // Flags are left out.
  bool has_attributes_ = false;
  bool has_numbers_ = false;
};

}  // namespace emend
