#include "engine/belief/search_space.h"

#include <algorithm>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/case_maker.h"
#include "engine/belief/result_tests.h"
#include "engine/model/domain.h"

namespace emend {
namespace {

// This many cases show well enough how an input's values are spread.
constexpr std::size_t kSampleSize = 1'024;
constexpr std::size_t kMadeUpSampleSize = 256;

std::vector<const Value*> ValuesOf(std::span<const Record* const> records, InputId input) {
  std::vector<const Value*> values;
  values.reserve(records.size());
  for (const Record* record : records) values.push_back(&(*record)[input]);
  return values;
}

// Made-up cases keep to this range. If it followed the new constants, it would grow without end.
Range RangeWith(Range range, std::span<const Value* const> values) {
  for (const Value* value : values) {
    if (!value->is_number()) continue;
    range = {std::min(range.low, value->number()), std::max(range.high, value->number()),
             std::max(range.places, value->number().places())};
  }
  return range;
}

void Propose(const Vocabulary& written, std::span<const Record* const> labelled,
             std::span<const Record* const> sample, bool new_constants, Vocabulary& wide) {
  for (InputId id = 0; id < written.inputs().size(); ++id) {
    const Input& input = written.inputs()[id];
    if (input.is_flag() || (input.is_number() && !new_constants)) continue;
    const std::vector<const Value*> seen = ValuesOf(labelled, id);
    const std::vector<const Value*> spread = ValuesOf(sample, id);
    for (const Predicate& predicate : Domain::Of(input).Propose(written, id, seen, spread))
      wide.Add(predicate);
    if (input.is_number() && !input.range()) {
      wide.SetRange(id, RangeWith(RangeWith(LikelyRange(written, id), seen), spread));
    }
  }
}

// An edit from elsewhere has no site. It is priced a little above an ordinary one of its length, so
// that the search prefers its own version.
float BitsOfKnown(const Edit& edit, const Vocabulary& vocabulary, std::size_t node_count) {
  std::size_t conditions = 0;
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { each.atom; } || requires { each.condition; }) ++conditions;
        if constexpr (requires { each.body; }) conditions += each.body.size();
        if constexpr (requires { each.conclusions; }) conditions += each.conclusions.size();
      },
      edit);
  const double per_condition = std::log2(2 * vocabulary.size() + 2);
  return static_cast<float>(2 + std::log2(node_count + 1) +
                            per_condition * static_cast<double>(conditions));
}

}  // namespace

std::vector<std::uint32_t> SpreadOver(std::size_t size, std::size_t count, std::uint64_t seed) {
  count = std::min(count, size);
  Random random(seed);
  std::vector<std::uint32_t> positions;
  positions.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = i * size / count;
    positions.push_back(begin + random.Below((i + 1) * size / count - begin));
  }
  return positions;
}

SearchSpace::SearchSpace(const Situation& situation, std::span<const Lane> lanes,
                         std::span<const Hypothesis> known)
    : written_(*situation.theory), disagreements_(written_, known, lanes) {
  const Vocabulary& vocabulary = written_.vocabulary();
  std::vector<const Record*> inputs;
  for (const Lane& lane : lanes) inputs.push_back(lane.input);

  std::vector<const Record*> sample;
  for (const std::uint32_t i : SpreadOver(situation.records.size(), kSampleSize, situation.seed)) {
    sample.push_back(&situation.records[i].input);
  }
  std::vector<Record> made_up;
  if (sample.empty() && situation.goal == Goal::kNoQuestions &&
      inputs.size() >= kMadeUpSampleSize) {
    for (const std::uint32_t i : SpreadOver(inputs.size(), kSampleSize, situation.seed))
      sample.push_back(inputs[i]);
  } else if (sample.empty() && vocabulary.has_numbers()) {
    const CaseMaker maker(vocabulary, CaseMaker::Numbers::kAny);
    Random random(situation.seed);
    while (made_up.size() < kMadeUpSampleSize) made_up.push_back(maker.Make(random));
    for (const Record& record : made_up) sample.push_back(&record);
  }

  auto wide = std::make_shared<Vocabulary>(vocabulary);
  Propose(vocabulary, inputs, sample, situation.options->new_constants, *wide);
  if (situation.expressiveness.rows) tests_ = ProposeResultTests(written_, lanes, situation.seed);
  for (const Hypothesis& hypothesis : known) {
    std::vector<PricedEdit>& start = starts_.emplace_back();
    Revision edits = EditsOver(written_, hypothesis, *wide);
    RenumberTests(written_, edits, hypothesis.tests, tests_);
    for (Edit& edit : edits) {
      const float bits = BitsOfKnown(edit, *wide, written_.nodes().size());
      start.push_back({std::move(edit), bits});
    }
  }
  theory_ = disagreements_.WithValues(Widen(written_, {{}, std::move(wide), tests_}), lanes);

  conditions_ = std::make_unique<ConditionPrior>(theory_, written_, situation.expressiveness,
                                                 sample, *situation.options);
  prior_ = std::make_unique<EditPrior>(theory_, situation.expressiveness, *conditions_,
                                       disagreements_, *situation.options);
}

Hypothesis SearchSpace::HypothesisOf(Revision edits) const {
  return Narrow(written_, theory_.vocabulary(), std::move(edits), tests_);
}

}  // namespace emend
