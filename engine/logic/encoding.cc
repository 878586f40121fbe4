#include "engine/logic/encoding.h"

#include <algorithm>
#include <array>

#include "engine/model/domain.h"

namespace emend {
namespace {

// Sets the words of one input's atoms for 64 records at a time. A record's value is looked up once
// among the sorted constants, however many atoms there are.
class InputEncoder {
 public:
  InputEncoder(const Vocabulary& vocabulary, InputId input)
      : vocabulary_(vocabulary), input_(input) {
    const std::span<const AtomId> atoms = vocabulary.inputs()[input].atoms;
    for (const AtomId atom : atoms) constants_.push_back(vocabulary.atom(atom).constant);
    std::sort(constants_.begin(), constants_.end());
    constants_.erase(std::unique(constants_.begin(), constants_.end()), constants_.end());
    for (const AtomId atom : atoms) slots_.push_back(SlotOf(vocabulary.atom(atom).constant));
  }

  void Encode(std::span<const Record* const> records, std::span<Word> words) {
    below_.assign(2 * constants_.size() + 2, 0);
    Word numbers = 0;
    for (std::size_t lane = 0; lane < records.size(); ++lane) {
      const Value& value = (*records[lane])[input_];
      below_[SlotOf(value) + 1] |= Word{1} << lane;
      if (value.is_number()) numbers |= Word{1} << lane;
    }
    for (std::size_t slot = 1; slot < below_.size(); ++slot) below_[slot] |= below_[slot - 1];
    const std::span<const AtomId> atoms = vocabulary_.inputs()[input_].atoms;
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const Word less = below_[slots_[i]];
      const Word at_most = below_[slots_[i] + 1];
      const std::array by_test = {at_most & ~less, numbers & less, numbers & at_most,
                                  numbers & ~at_most, numbers & ~less};
      words[atoms[i]] = by_test[static_cast<std::size_t>(vocabulary_.atom(atoms[i]).test)];
    }
  }

 private:
  // Odd slots are the constants, and even ones the gaps around them.
  std::size_t SlotOf(const Value& value) const {
    const auto next = std::lower_bound(constants_.begin(), constants_.end(), value);
    return 2 * (next - constants_.begin()) + (next != constants_.end() && *next == value ? 1 : 0);
  }

  const Vocabulary& vocabulary_;
  InputId input_;
  std::vector<Value> constants_;
  std::vector<std::size_t> slots_;  // Of each atom's constant.
  std::vector<Word> below_;         // For each slot, the lanes whose value is in an earlier one.
};

Value DecodeInput(const Vocabulary& vocabulary, InputId id, const Case& atoms, const Record* near) {
  const Input& input = vocabulary.inputs()[id];
  const auto fits = [&](const Value& value) {
    return !value.is_missing() && std::ranges::all_of(input.atoms, [&](AtomId atom) {
      return vocabulary.atom(atom).Holds(value) == atoms[atom];
    });
  };
  if (near != nullptr && fits((*near)[id])) return (*near)[id];
  for (const AtomId atom : input.atoms) {
    const Predicate& predicate = vocabulary.atom(atom);
    if (atoms[atom] && predicate.test == Test::kEquals) return predicate.constant;
  }
  const Partition partition = Domain::Of(input).Divide(vocabulary, id);
  const auto region = std::ranges::find_if(partition.regions, fits, &Partition::Region::value);
  return region == partition.regions.end() ? Value::Null() : region->value;
}

void EncodeOutcome(const Outcome& outcome, const Value& value, Truths& truths) {
  const bool total = outcome.policy == HitPolicy::kSum || outcome.policy == HitPolicy::kCount;
  for (const auto& [key, id] : outcome.values) {
    if (value.is_missing() || total) {
      truths.push_back(Truth::kUnknown);
    } else if (!outcome.collects()) {
      truths.push_back(ToTruth(value == key.first));
    } else {
      truths.push_back(ToTruth(value.is_list() && value != outcome.fallback &&
                               std::ranges::count(value.list(), key.first) >= key.second));
    }
  }
}

}  // namespace

bool IsBlank(const Truths& truths) {
  return std::ranges::all_of(truths, [](Truth truth) { return truth == Truth::kUnknown; });
}

bool Agree(const Truths& a, const Truths& b) {
  return std::ranges::equal(a, b, [](Truth x, Truth y) {
    return x == y || x == Truth::kUnknown || y == Truth::kUnknown;
  });
}

Case Encode(const Vocabulary& vocabulary, const Record& record) {
  Case atoms(vocabulary.size());
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    if (input.is_flag()) {
      atoms.Set(input.atoms.front(), record.true_inputs()[id]);
      continue;
    }
    const Value& value = record[id];
    for (const AtomId atom : input.atoms) atoms.Set(atom, vocabulary.atom(atom).Holds(value));
  }
  return atoms;
}

Record Decode(const Vocabulary& vocabulary, const Case& input, const Record* near) {
  Record record(vocabulary.inputs().size());
  for (InputId id = 0; id < record.size(); ++id) {
    const Input& each = vocabulary.inputs()[id];
    if (each.is_flag()) {
      record.SetTruth(id, input[each.atoms.front()]);
    } else {
      record.Set(id, DecodeInput(vocabulary, id, input, near));
    }
  }
  return record;
}

Truths Encode(const Theory& theory, const Label& label) {
  Truths truths;
  truths.reserve(theory.output_bits().size());
  for (std::size_t i = 0; i < label.size(); ++i) {
    const ConceptId output = theory.outputs()[i];
    if (theory.concepts()[output].role == Role::kOutcome) {
      EncodeOutcome(theory.OutcomeOf(output), label[i], truths);
    } else {
      truths.push_back(label[i].is_truth() ? ToTruth(label[i].truth()) : Truth::kUnknown);
    }
  }
  return truths;
}

Label Decode(const Truths& truths) {
  Label label;
  label.reserve(truths.size());
  for (const Truth truth : truths) {
    label.push_back(truth == Truth::kUnknown ? Value::Missing() : Value::Of(truth == Truth::kTrue));
  }
  return label;
}

void Assign(const Vocabulary& vocabulary, Case& input, AtomId atom, bool value) {
  if (value) {
    for (const AtomId other : vocabulary.InputOf(atom).atoms) input.Set(other, false);
  }
  input.Set(atom, value);
}

bool IsWellFormed(const Vocabulary& vocabulary, const Case& input) {
  const auto has_two_values = [&](const Input& each) {
    return each.is_attribute() &&
           std::ranges::count_if(each.atoms, [&](AtomId id) { return input[id]; }) > 1;
  };
  return !vocabulary.has_attributes() || std::ranges::none_of(vocabulary.inputs(), has_two_values);
}

CaseBlocks::CaseBlocks(const Vocabulary& vocabulary, std::span<const Record* const> records)
    : atom_count_(vocabulary.size()), size_(records.size()), words_(block_count() * atom_count_) {
  const std::vector<Input>& inputs = vocabulary.inputs();
  std::vector<InputEncoder> encoders;
  for (InputId id = 0; id < inputs.size(); ++id) {
    if (!inputs[id].is_flag() && !inputs[id].atoms.empty()) encoders.emplace_back(vocabulary, id);
  }
  for (std::size_t b = 0; b < block_count(); ++b) {
    const auto lanes = records.subspan(b * kWordBits, std::min(kWordBits, size_ - b * kWordBits));
    const std::span<Word> words = std::span(words_).subspan(b * atom_count_, atom_count_);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      lanes[lane]->true_inputs().ForEach([&](InputId id) {
        if (id < inputs.size() && inputs[id].is_flag())
          words[inputs[id].atoms[0]] |= Word{1} << lane;
      });
    }
    for (InputEncoder& encoder : encoders) encoder.Encode(lanes, words);
  }
}

void CaseBlocks::Add(const Case& input) {
  const std::size_t start = size_ / kWordBits * atom_count_;
  const Word lane = Word{1} << (size_ % kWordBits);
  words_.resize(start + atom_count_);
  input.ForEach([&](AtomId atom) { words_[start + atom] |= lane; });
  ++size_;
}

std::vector<const Record*> RecordsOf(std::span<const Row> rows) {
  std::vector<const Record*> records;
  records.reserve(rows.size());
  for (const Row& row : rows) records.push_back(&row.input);
  return records;
}

}  // namespace emend
