#include "engine/model/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

namespace emend {
namespace {

std::string UseOf(std::string_view name, InputKind kind) {
  if (kind == InputKind::kFlag) return "a true-or-false input";
  if (kind == InputKind::kNumber) return "a number";
  return fmt::format("an attribute with values ({}=...)", name);
}

}  // namespace

std::string_view Symbol(Test test) {
  constexpr std::array<std::string_view, 5> kSymbols = {"=", "<", "<=", ">", ">="};
  return kSymbols[static_cast<std::size_t>(test)];
}

bool Predicate::Holds(const Value& value) const {
  if (test == Test::kEquals) return value == constant;
  if (!value.is_number()) return false;
  const auto order = value.number() <=> constant.number();
  if (order == 0) return test == Test::kAtMost || test == Test::kAtLeast;
  return (order < 0) == (test == Test::kLess || test == Test::kAtMost);
}

std::size_t Vocabulary::SlotOf(std::string_view name) const {
  for (std::size_t probe = std::hash<std::string_view>()(name);; ++probe) {
    const std::size_t slot = probe & (slots_.size() - 1);
    if (slots_[slot] == 0 || inputs_[slots_[slot] - 1].name == name) return slot;
  }
}

Expected<InputId> Vocabulary::AddInput(std::string_view name, InputKind kind) {
  if (inputs_.size() * 2 > slots_.size()) {
    slots_.assign(slots_.size() * 2, 0);
    for (InputId id = 0; id < inputs_.size(); ++id) slots_[SlotOf(inputs_[id].name)] = id + 1;
  }
  InputId& slot = slots_[SlotOf(name)];
  const InputId id = slot == 0 ? inputs_.size() : slot - 1;
  if (slot == 0) {
    slot = id + 1;
    inputs_.push_back({.name = std::string(name), .kind = kind});
    has_attributes_ |= kind == InputKind::kAttribute;
    has_numbers_ |= kind == InputKind::kNumber;
    if (kind == InputKind::kFlag) {
      inputs_[id].atoms.push_back(atoms_.size());
      atoms_.push_back({id, Test::kEquals, Value::Of(true)});
    }
  }
  if (inputs_[id].kind != kind) {
    return Fail(Code::kInvalidArgument, "INPUT_KIND_CONFLICT",
                fmt::format("'{}' is used both as {} and as {}; use it in one way", name,
                            UseOf(name, std::min(kind, inputs_[id].kind)),
                            UseOf(name, std::max(kind, inputs_[id].kind))));
  }
  return id;
}

Expected<AtomId> Vocabulary::AddBoolean(std::string_view name) {
  return AddInput(name, InputKind::kFlag).map([&](InputId id) { return inputs_[id].atoms[0]; });
}

Expected<AtomId> Vocabulary::AddValue(std::string_view attribute, std::string_view value) {
  return AddInput(attribute, InputKind::kAttribute).map([&](InputId id) {
    return Add({id, Test::kEquals, Value::Text(value)});
  });
}

AtomId Vocabulary::Add(const Predicate& predicate) {
  Input& input = inputs_[predicate.input];
  if (input.is_flag()) return input.atoms.front();
  const auto [place, is_new] = atom_ids_.try_emplace(predicate, atoms_.size());
  if (is_new) {
    input.atoms.push_back(atoms_.size());
    atoms_.push_back(predicate);
  }
  return place->second;
}

Expected<void> Vocabulary::Merge(const Vocabulary& other) {
  std::vector<InputId> ids;
  for (const Input& input : other.inputs_) {
    const bool is_new = !FindInput(input.name);
    const auto id = AddInput(input.name, input.kind);
    if (!id) return Fail(id.error());
    if (is_new) inputs_[*id].shared_range = input.shared_range;
    if (is_new) inputs_[*id].whole = input.whole;
    inputs_[*id].nullable |= input.nullable;
    ids.push_back(*id);
  }
  for (const Predicate& atom : other.atoms_) Add({ids[atom.input], atom.test, atom.constant});
  return {};
}

std::optional<InputId> Vocabulary::FindInput(std::string_view name) const {
  const InputId slot = slots_[SlotOf(name)];
  return slot == 0 ? std::nullopt : std::optional(slot - 1);
}

std::optional<AtomId> Vocabulary::Find(const Predicate& predicate) const {
  const Input& input = inputs_[predicate.input];
  if (input.is_flag()) {
    if (atoms_[input.atoms.front()] != predicate) return std::nullopt;
    return input.atoms.front();
  }
  const auto found = atom_ids_.find(predicate);
  if (found == atom_ids_.end()) return std::nullopt;
  return found->second;
}

std::optional<AtomId> Vocabulary::FindBoolean(std::string_view name) const {
  const auto input = FindInput(name);
  if (!input || !inputs_[*input].is_flag()) return std::nullopt;
  return inputs_[*input].atoms.front();
}

std::optional<AtomId> Vocabulary::FindValue(std::string_view attribute,
                                            std::string_view value) const {
  const auto input = FindInput(attribute);
  if (!input) return std::nullopt;
  return Find({*input, Test::kEquals, Value::Text(value)});
}

std::optional<AtomId> Vocabulary::FindSame(const Vocabulary& other, AtomId atom) const {
  const auto input = FindInput(other.InputOf(atom).name);
  if (!input) return std::nullopt;
  return Find({*input, other.atom(atom).test, other.atom(atom).constant});
}

std::string Vocabulary::Name(AtomId id) const {
  const Input& input = InputOf(id);
  const Predicate& atom = atoms_[id];
  if (input.is_flag()) return input.name;
  if (input.is_attribute()) return input.name + "=" + atom.constant.ToString();
  return fmt::format("{} {} {}", input.name, Symbol(atom.test), atom.constant.ToString());
}

Record Vocabulary::EmptyRecord() const {
  Record record(inputs_.size());
  for (InputId id = 0; id < inputs_.size(); ++id) {
    if (inputs_[id].is_flag()) record.SetTruth(id, false);
  }
  return record;
}

Record Vocabulary::Translate(const Vocabulary& other, const Record& record) const {
  Record translated = EmptyRecord();
  for (InputId id = 0; id < inputs_.size(); ++id) {
    if (const auto same = other.FindInput(inputs_[id].name)) translated.Set(id, record[*same]);
  }
  return translated;
}

}  // namespace emend
