#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/belief/options.h"
#include "engine/model/hypothesis.h"
#include "engine/model/table.h"

namespace emend {

// The general learner. It holds one belief about what the right rules are:
//
//   cost(edits) = bits to name the edits + bits to name the observations that they get wrong
//
// The cheapest edits are the repair. The next question is the case on which likely repairs disagree
// most, an answer is doubted when the cheapest repair calls it a slip, and the session can end when
// likely repairs agree on nearly all cases. Every function here depends on its arguments alone, and
// counts its effort in work, so a session that is replayed asks the same questions.

// How far a label can be trusted.
enum class Trust : std::uint8_t {
  kCertain,   // A `--must` row, a confirmed answer, or any answer of a target.
  kReported,  // Somebody picked the case out as wrong: a counterexample, or an imported fact.
  kAnswer,    // An answer to a question. Each author has a rate of slips.
  kTable,     // A row of past decisions. The table has a rate of slips.
};

// What somebody said of a case. There may be several about one case, and they may disagree.
struct CaseObservation {
  const Record* input = nullptr;
  const Label* label = nullptr;  // Canonical. Blank for "don't know".
  Trust trust = Trust::kAnswer;
  std::uint32_t author = 0;  // Any number that tells authors apart.
  // The rules have to give this label whatever the case's empty cells hold. Otherwise it is enough
  // that they could.
  bool must_be_decided = false;
};

// What the questions are for.
enum class Goal : std::uint8_t {
  kNoQuestions,  // Only the repair is wanted.
  // The oracle judges proposals, so cases are asked only while they are worth more than a proposal.
  kPropose,
  // The oracle only labels cases. They are asked until single mistakes are ruled out.
  kProbe,
  // Only `records` are asked, until the estimate is below `tolerance`.
  kRecords,
};

// All that the belief is computed from. What it points to must outlive the call.
struct Situation {
  const Theory* theory = nullptr;  // Unedited.
  Expressiveness expressiveness;
  std::uint64_t seed = 0;
  std::vector<CaseObservation> observations;  // Oldest first.
  // Real cases. They show what is common and what values look like, whatever the goal.
  std::span<const Row> records;
  // Cases that cannot occur. They are no evidence, and cases like them are avoided.
  std::vector<const Record*> impossible;
  // Cases that are being asked already, or were passed over. They are not asked.
  std::vector<const Record*> taken;
  // Positions in the label of the outputs that the oracle does not label. No question is about
  // them.
  std::vector<std::uint32_t> unlabelled_outputs;
  // A repair known from elsewhere, such as another learner's, which competes with those found.
  std::optional<Hypothesis> known_repair;

  Goal goal = Goal::kPropose;
  std::size_t questions_wanted = 1;  // At most. Those of one call are about different doubts.
  // Generated tests that a repair has to survive afterwards. Many of them make probing needless.
  std::int64_t tests_to_follow = 0;
  double tolerance = 0.002;
  // How many times worse it is to judge a true output false than a false one true, in a table.
  double miss_cost = 1;
  const Options* options = &DefaultOptions();
};

struct CaseQuestion {
  Record input;
  std::optional<std::uint32_t> record;       // Its position in `records`, from 0.
  std::optional<std::uint32_t> observation;  // It asks this one again.
  // Positions in the label of the outputs that are in doubt. Empty means all.
  std::vector<std::uint32_t> outputs;
  std::vector<InputId> key_inputs;   // Those that the doubt is about, the most important first.
  std::vector<Label> likely_labels;  // The likeliest first.
};

// The share of cases like the records that the repair still misjudges. The truth is below
// `at_most` nine times in ten.
struct Estimate {
  double expected = 0;
  double at_most = 0;

  bool operator==(const Estimate&) const = default;
};

// The constants that fit the evidence as well as an edit's own does, both ends included.
struct OpenRange {
  std::uint32_t edit = 0;  // A position in the repair.
  InputId input = 0;
  Decimal low;
  Decimal high;
};

struct Assessment {
  Hypothesis repair;
  std::vector<double> confidence;  // For each edit: how likely it is that its effect is right.
  std::vector<OpenRange> open_ranges;
  // Other repairs that fit about as well and differ from it on some case, the likeliest first.
  std::vector<Hypothesis> alternatives;
  // The observations that the repair gets wrong, and so takes for slips. If one of them is certain,
  // no repair was found that fits.
  std::vector<std::uint32_t> doubted;
  // Over the records, or without any over a table's rows or over generated cases. While a program
  // is probed with many questions at a time there is none, as it would take longer than they do.
  std::optional<Estimate> estimate;
  int questions_left = 0;  // A forecast.
  // Empty once the goal is reached, or if nothing more can be asked.
  std::vector<CaseQuestion> questions;
  // With no questions: whether the goal was reached. If not, "don't know" has left a doubt open.
  bool settled = false;
};

// Nothing if a stop was requested.
std::optional<Assessment> Assess(const Situation& situation, const std::stop_token& stop);

// The repair with the fewest edits that can be found among those proved equivalent to an accepted
// one. It asks nobody, since the accepted rules label any case that it needs.
Hypothesis Minimise(const Situation& situation, const Hypothesis& accepted,
                    const std::stop_token& stop);

// For "fix these cases and break nothing else": short repairs that fit the certain observations,
// starting with the one that changes the fewest other cases. `changed` is a share of the records,
// or without any of all cases. Empty if none was found.
struct ScopedRepair {
  Hypothesis repair;
  double changed = 0;
};
std::vector<ScopedRepair> NarrowRepairs(const Situation& situation, const std::stop_token& stop);

// Made-up cases on which to test a repair: around each constant, at several densities, valid and
// just invalid under constraints, near the records, and reaching every rule. They are possible
// cases, and depend only on the rules, the repair, the records, the seed and `batch`. There may be
// fewer than `count` if few cases exist.
std::vector<Record> GenerateTests(const Situation& situation, const Hypothesis& repair,
                                  std::uint64_t batch, std::size_t count);
// Says which values those tests give to numbers that have no declared range, if there are any.
std::optional<std::string> NoteOnTestedRanges(const Vocabulary& vocabulary);

}  // namespace emend
