#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/logic/bit_set.h"
#include "engine/logic/error.h"

namespace emend {

using AtomId = std::uint32_t;
using InputId = std::uint32_t;

// The set of atoms that hold.
using Case = BitSet;

// A Boolean input, which is one atom, or an attribute, which has an atom for each known value.
struct Input {
  std::string name;
  bool is_attribute = false;
  bool declared = false;  // Its values were listed, so any other is taken for a typing mistake.
  std::vector<AtomId> atoms;
};

struct Atom {
  InputId input = 0;
  std::string value;  // Only for an attribute.
};

// The inputs that cases are made of. Ids are given in order of arrival and never change.
class Vocabulary {
 public:
  // These return the atom if it exists already. They fail if the name is of the other kind.
  Expected<AtomId> AddBoolean(std::string_view name);
  Expected<AtomId> AddValue(std::string_view attribute, std::string_view value);
  void MarkDeclared(InputId attribute) { inputs_[attribute].declared = true; }
  // Adds the atoms of `other` that are missing here.
  Expected<void> Merge(const Vocabulary& other);

  std::optional<InputId> FindInput(std::string_view name) const;
  std::optional<AtomId> FindBoolean(std::string_view name) const;
  std::optional<AtomId> FindValue(std::string_view attribute, std::string_view value) const;
  // The atom here with the same name as an atom of another vocabulary.
  std::optional<AtomId> FindSame(const Vocabulary& other, AtomId atom) const;

  std::size_t size() const { return atoms_.size(); }
  const std::vector<Input>& inputs() const { return inputs_; }
  const Atom& atom(AtomId id) const { return atoms_[id]; }
  const Input& InputOf(AtomId id) const { return inputs_[atoms_[id].input]; }
  bool has_attributes() const { return !values_.empty(); }
  // "light" or "colour=red", unquoted.
  std::string Name(AtomId id) const;

  // Sets an atom, and clears the other values of its attribute.
  void Assign(Case& input, AtomId id, bool value) const;
  // Whether no attribute has two values.
  bool IsWellFormed(const Case& input) const;

 private:
  Expected<InputId> AddInput(std::string_view name, bool is_attribute);
  AtomId AddAtom(InputId input, std::string_view value);

  std::vector<Input> inputs_;
  std::vector<Atom> atoms_;
  std::unordered_map<std::string, InputId> input_ids_;
  std::unordered_map<std::string, AtomId> values_;  // By "<input id>=<value>".
};

}  // namespace emend
