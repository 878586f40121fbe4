#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/belief/belief.h"
#include "engine/belief/bits.h"
#include "engine/belief/case_solver.h"
#include "engine/belief/search_space.h"
#include "engine/logic/check.h"
#include "engine/model/number_domain.h"

namespace emend {
namespace {

constexpr int kFarFactor = 1'000;

std::vector<InputId> UnboundedNumbers(const Vocabulary& vocabulary) {
  std::vector<InputId> numbers;
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    if (vocabulary.inputs()[id].is_number() && !vocabulary.inputs()[id].range())
      numbers.push_back(id);
  }
  return numbers;
}

Range TestedRange(const Vocabulary& vocabulary, InputId unbounded) {
  const Range likely = LikelyRange(vocabulary, unbounded);
  const Decimal most = Decimal::Unit(Decimal::kMaxDigits - 4);
  const auto farther = [&](Decimal end) {
    return -most < end && end < most ? end * kFarFactor : end;
  };
  return {farther(likely.low), farther(likely.high), likely.places};
}

// Tests come in families: a case that aims at something, and a few cases near it.
class TestGenerator {
 public:
  TestGenerator(const Situation& situation, const Hypothesis& repair, std::uint64_t batch)
      : situation_(situation),
        unedited_(Widen(*situation.theory, repair)),
        revised_(Apply(unedited_, repair.edits)),
        maker_(unedited_.vocabulary(), CaseMaker::Numbers::kAny),
        solver_(unedited_, revised_, maker_, situation.options->witness_conflicts, {}),
        random_(Digest().Add(situation.seed).Add(batch).value()) {
    for (NodeId id = 0; id < revised_.nodes().size(); ++id) {
      const Node& node = revised_.node(id);
      const bool assumed =
          revised_.concepts()[revised_.rules()[node.rule].head].role == Role::kAssumptions;
      if (!assumed && (node.op == Op::kLeaf || node.parent == kNone)) targets_.push_back(id);
    }
    Random(situation.seed).Shuffle(targets_);
    unbounded_ = UnboundedNumbers(situation.theory->vocabulary());
  }

  std::vector<Record> Generate(std::uint64_t batch, std::size_t count) && {
    // In a large batch, solving for every case would take longer than a program takes to label it.
    constexpr std::size_t kSmallBatch = 200;
    const std::size_t family = count <= kSmallBatch ? 1 : 3;
    // Each batch goes on about where the last one of its size stopped.
    turn_ = batch * (count / family / 4 * 4);
    constexpr std::size_t kTriesPerTest = 3;
    tests_.reserve(count + family);
    for (std::size_t tries = 0; tests_.size() < count && tries < kTriesPerTest * count;
         tries += family) {
      const std::optional<Record> first = Aim();
      if (!first) continue;
      Add(*first);
      if (batch > 0) AddFarCase(*first);
      for (std::size_t i = 1; i < family; ++i) {
        Record near = maker_.Near(*first, 1 + random_.Below(i), random_);
        if (!unedited_.Find(Role::kAssumptions) || IsPossible(unedited_, near))
          Add(std::move(near));
      }
    }
    tests_.resize(std::min(count, tests_.size()));
    return std::move(tests_);
  }

 private:
  void Add(Record record) {
    Digest digest;
    AddTo(digest, record);
    if (seen_.insert(digest.value()).second) tests_.push_back(std::move(record));
  }

  // Where the file declares no range, a limit may be missing far beyond those that it has.
  void AddFarCase(Record record) {
    constexpr std::size_t kRarity = 8;
    if (unbounded_.empty() || !random_.OneIn(kRarity)) return;
    const InputId id = unbounded_[random_.Below(unbounded_.size())];
    const Range tested = TestedRange(unedited_.vocabulary(), id);
    const Decimal end = tested.low < Decimal() && random_.OneIn(2) ? tested.low : tested.high;
    const Decimal number = Decimal().Towards(end, std::pow(kFarFactor, -Uniform(random_)));
    record.Set(id, Value::Of(number.Floor(tested.step())));
    if (IsPossible(unedited_, record)) Add(std::move(record));
  }

  Record Background() {
    if (situation_.records.empty() || random_.OneIn(3)) return maker_.Make(random_);
    return maker_.Complete(situation_.records[random_.Below(situation_.records.size())].input,
                           random_);
  }

  std::optional<Record> Aim() {
    Record near = Background();
    std::vector<Signal> aim;
    const std::size_t kind = turn_++ % 4;
    if (kind % 2 == 0 && !targets_.empty()) {
      // One condition or rule decides the result, so a mistake in it shows.
      const std::size_t step = turn_ / 2;
      const NodeId node = targets_[step % targets_.size()];
      aim = solver_.PathFrom(node, random_);
      // The node has the value that decides its parent alone, or in every third pass the other one.
      const bool is_constraint =
          revised_.concepts()[revised_.rules()[revised_.node(node).rule].head].needs_all_rules();
      const NodeId parent = revised_.node(node).parent;
      const Op around =
          parent == kNone ? (is_constraint ? Op::kAnd : Op::kOr) : revised_.node(parent).op;
      const bool is_body = around == Op::kImplies && revised_.children(parent).front() == node;
      const bool controlling = around != Op::kAnd && !is_body;
      aim.push_back(
          solver_.Holds(node).NegatedIf(controlling == (step / targets_.size() % 3 == 2)));
    } else if (kind == 1 && !revised_.output_bits().empty()) {
      // A result that may be rare, such as a valid product. A missing rule shows in such cases.
      const ConceptId id = revised_.output_bits()[random_.Below(revised_.output_bits().size())];
      const bool is_constraint = revised_.concepts()[id].needs_all_rules();
      aim = {solver_.Holds(Literal::OfConcept(id, !is_constraint && random_.OneIn(2)))};
      for (std::size_t more = random_.Below(4); more > 0 && unedited_.vocabulary().size() > 0;
           --more) {
        const bool negated = random_.OneIn(3);
        const AtomId atom = random_.Below(unedited_.vocabulary().size());
        aim.push_back(solver_.Holds(Literal::OfAtom(atom, negated)));
      }
    } else if (!unedited_.Find(Role::kAssumptions)) {
      return near;
    }
    return solver_.Find(std::move(aim), near, random_);
  }

  const Situation& situation_;
  Theory unedited_;
  Theory revised_;
  CaseMaker maker_;
  CaseSolver solver_;
  Random random_;
  std::vector<NodeId> targets_;
  std::vector<InputId> unbounded_;
  std::size_t turn_ = 0;
  absl::flat_hash_set<std::uint64_t> seen_;
  std::vector<Record> tests_;
};

}  // namespace

std::vector<Record> GenerateTests(const Situation& situation, const Hypothesis& repair,
                                  std::uint64_t batch, std::size_t count) {
  return TestGenerator(situation, repair, batch).Generate(batch, count);
}

std::optional<std::string> NoteOnTestedRanges(const Vocabulary& vocabulary) {
  constexpr std::size_t kMostNamed = 3;
  const std::vector<InputId> numbers = UnboundedNumbers(vocabulary);
  if (numbers.empty()) return std::nullopt;
  std::vector<std::string> ranges;
  for (const InputId id : std::span(numbers).first(std::min(numbers.size(), kMostNamed))) {
    const Range range = TestedRange(vocabulary, id);
    ranges.push_back(fmt::format("{} in {}..{}", vocabulary.inputs()[id].name,
                                 range.low.ToString(range.places),
                                 range.high.ToString(range.places)));
  }
  return fmt::format(
      "the file declares no range for {}, so the tests kept to {}{}. Numbers outside that, or with "
      "more decimal places, were not tried",
      numbers.size() == 1 ? "one number" : "some numbers", fmt::join(ranges, ", "),
      numbers.size() > kMostNamed ? " and the like" : "");
}

}  // namespace emend
