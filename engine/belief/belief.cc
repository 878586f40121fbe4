#include "engine/belief/belief.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/case_search.h"
#include "engine/belief/dead_rules.h"
#include "engine/belief/pricing.h"
#include "engine/belief/questions.h"
#include "engine/belief/summary.h"
#include "engine/belief/tidy_rows.h"

namespace emend {
namespace {

// Questions in larger batches are for programs, which need no help to answer.
constexpr std::size_t kMostDetailedQuestions = 8;

// The forecast for a tolerance of 0 is that for this one.
constexpr double kLeastTolerance = 0.0005;

class Assessor {
 public:
  Assessor(const Situation& situation, const std::stop_token& stop)
      : situation_(situation),
        options_(*situation.options),
        effort_(options_.max_work, stop),
        random_(situation.seed + kGoldenRatio * situation.observations.size()),
        posterior_(situation, effort_, random_),
        search_(*posterior_.search),
        history_(situation) {}

  Assessment Assess() && {
    if (is_stopped()) return {};
    assessment_.repair = posterior_.fitted.repair;
    assessment_.open_ranges = posterior_.fitted.open_ranges;
    assessment_.doubted =
        WrongObservations(Apply(*situation_.theory, assessment_.repair), situation_.observations);
    // Choosing questions has a budget of its own, so a hard search still ends in a question.
    effort_ = Effort(options_.max_work, effort_.stop());
    if (situation_.goal == Goal::kNoQuestions || situation_.goal == Goal::kRecords) {
      AssessOnRealCases();
    } else {
      AssessOnMadeUpCases();
    }
    AvoidDeadRules(*situation_.theory, assessment_);
    return std::move(assessment_);
  }

 private:
  bool is_stopped() const { return effort_.stop().stop_requested(); }

  Pricing PricingOfBest() { return {search_.best().edited, search_.labelled, options_, effort_}; }

  Committee FormCommittee() {
    Committee committee(search_, options_, random_);
    committee.ignored_outputs = situation_.unlabelled_outputs;
    return committee;
  }

  // The records, or else a table's rows, or else generated cases.
  std::vector<const Record*> TypicalCases(std::size_t most) {
    std::vector<const Record*> cases;
    sampled_records_ = SpreadOver(situation_.records.size(), most, situation_.seed);
    cases.reserve(sampled_records_.size());
    for (const std::uint32_t i : sampled_records_) cases.push_back(&situation_.records[i].input);
    if (cases.empty() && situation_.goal == Goal::kNoQuestions) {
      for (const Lane& lane : search_.labelled.lanes()) cases.push_back(lane.input);
    } else if (cases.empty()) {
      constexpr std::size_t kGenerated = 128;
      generated_ = GenerateTests(situation_, assessment_.repair, 0, kGenerated);
      cases = PointersTo(generated_);
    }
    return cases;
  }

  void Summarise(const Vote& vote) {
    assessment_.confidence = ConfidenceOf(vote, search_);
    assessment_.alternatives = AlternativesOf(vote, search_);
  }

  void Ask(const Vote& vote, std::size_t lane, const Record& record) {
    CaseQuestion question =
        QuestionAbout(vote, lane, record, situation_.questions_wanted <= kMostDetailedQuestions);
    question.observation = history_.ObservationOf(record);
    if (situation_.goal == Goal::kRecords) question.record = sampled_records_[lane];
    assessment_.questions.push_back(std::move(question));
  }

  void AssessOnRealCases() {
    Committee committee = FormCommittee();
    committee.AddUnseen(PricingOfBest().Unseen(options_.unseen_edits, random_));
    if (is_stopped()) return;
    const std::vector<const Record*> cases = TypicalCases(options_.max_records);
    const Vote vote(committee, cases);
    assessment_.estimate = BeyondSample(EstimateOf(vote, random_), cases.size());
    Summarise(vote);
    assessment_.settled = true;
    if (situation_.goal == Goal::kNoQuestions) return;

    const double excess =
        assessment_.estimate->expected / std::max(situation_.tolerance, kLeastTolerance);
    if (assessment_.estimate->expected > situation_.tolerance) {
      const ChosenCases chosen =
          ChooseCases(situation_, vote, cases, history_, posterior_.likelihood.next_slip_rate());
      for (const std::size_t lane : chosen.lanes) Ask(vote, lane, *cases[lane]);
      assessment_.settled = chosen.settled;
    }
    if (assessment_.questions.empty()) TestLoneEdits(vote, cases);
    if (assessment_.questions.empty()) return;
    // The doubt about unseen mistakes halves about every so many questions.
    const double per_halving =
        0.7 * std::sqrt(static_cast<double>(situation_.theory->nodes().size()));
    assessment_.questions_left =
        Forecast(per_halving * std::log2(std::max(excess, 1.0)) + OpenBits(vote) / 2);
  }

  // A mistake that none of n cases shows can still affect about 1 / n of others like them, and
  // nine times in ten less than ln(10) / n. No question could settle that, so with records it
  // widens only the bound.
  Estimate BeyondSample(Estimate estimate, std::size_t count) const {
    const auto n = static_cast<double>(std::max(count, situation_.records.size()) + 2);
    const double mistakes =
        situation_.records.empty() ? static_cast<double>(assessment_.repair.edits.size()) : 0;
    if (situation_.records.empty())
      estimate.expected = std::min(1.0, estimate.expected + (1 + mistakes / 2) / n);
    estimate.at_most = std::min(1.0, estimate.at_most + (std::numbers::ln10 + mistakes) / n);
    return estimate;
  }

  // An edit that rests on one answer is tested on another case that it changes, or else on that
  // one.
  void TestLoneEdits(const Vote& vote, std::span<const Record* const> cases) {
    const Explanation& best = search_.explanations.front();
    const std::vector<Member>& members = vote.committee().members;
    for (const Candidate* without : best.without) {
      std::vector<std::size_t> support;
      for (std::size_t block = 0; block < without->misfits.size(); ++block) {
        ForEachLane(block, without->misfits[block] & ~best.repair->misfits[block],
                    [&](std::size_t lane) { support.push_back(lane); });
      }
      if (support.size() != 1 ||
          search_.labelled.lanes()[support.front()].bits_if_true >= options_.certain_bits)
        continue;
      const auto plain = std::ranges::find_if(members, [&](const Member& member) {
        return member.base == &without->edited && member.site == nullptr;
      });
      std::optional<std::size_t> chosen;
      for (std::size_t lane = 0; lane < cases.size(); ++lane) {
        if (!HasLane(vote.Dissent(plain - members.begin()), lane)) continue;
        if (history_.Worth(*cases[lane]) > (chosen ? history_.Worth(*cases[*chosen]) : 0))
          chosen = lane;
      }
      if (chosen) return Ask(vote, *chosen, *cases[*chosen]);
    }
  }

  void AssessOnMadeUpCases() {
    Committee committee = FormCommittee();
    const bool probes = situation_.goal == Goal::kProbe;
    double untested = 0;
    if (probes && !TestsSuffice()) {
      const Moves moves = PricingOfBest().Untested(options_.unseen_edits, random_);
      for (const Move& move : moves.all) untested += std::exp2(move.log_odds);
      // They all count the same, and together less than a doubt that a case has raised.
      constexpr double kTotalOdds = 0.1;
      committee.AddUnseen(moves, kTotalOdds / std::max(untested, 1.0));
    }

    const double slip_rate = posterior_.likelihood.next_slip_rate();
    const Worth worth = [&](const Record& record) { return history_.Worth(record); };
    const std::vector<Record> made_up =
        MakeUpCases(situation_, committee, slip_rate, worth, effort_, random_);
    if (is_stopped()) return;
    const std::vector<const Record*> cases = PointersTo(made_up);
    const Vote vote(committee, cases);
    Summarise(vote);
    const ChosenCases chosen = !probes && IsWorthProposing(vote)
                                   ? ChosenCases()
                                   : ChooseCases(situation_, vote, cases, history_, slip_rate);
    assessment_.settled = chosen.settled;
    for (const std::size_t lane : chosen.lanes) Ask(vote, lane, *cases[lane]);
    if (!probes) {
      AskAboutReportedSlips();
      assessment_.estimate = EstimateOf(vote, random_);
    } else if (chosen.lanes.empty() || situation_.questions_wanted <= kMostDetailedQuestions) {
      assessment_.estimate = EstimateOnTypicalCases();
    }
    assessment_.questions_left =
        Forecast(OpenBits(vote) + (probes ? ProbesLeft(vote, chosen, untested) : 2));
  }

  Estimate EstimateOnTypicalCases() {
    constexpr std::size_t kRoughly = 4;
    Committee committee = FormCommittee();
    committee.AddUnseen(PricingOfBest().Unseen(options_.unseen_edits / kRoughly, random_));
    const std::vector<const Record*> typical = TypicalCases(options_.max_records / kRoughly);
    const Estimate estimate = EstimateOf(Vote(committee, typical), random_);
    return {estimate.expected, BeyondSample(estimate, typical.size()).at_most};
  }

  bool TestsSuffice() const {
    constexpr std::int64_t kFewestTests = 2'000;
    const std::int64_t needed =
        options_.tests_instead_of_probing * std::ssize(situation_.theory->nodes());
    return situation_.tests_to_follow >= std::max(needed, kFewestTests);
  }

  // Counterexamples can say little, as when each moves a limit by the least amount. Once there are
  // many for each edit, cases go first.
  bool IsWorthProposing(const Vote& vote) const {
    constexpr std::size_t kCounterexamplesPerEdit = 3;
    const std::size_t counterexamples =
        std::ranges::count_if(situation_.observations, [](const CaseObservation& each) {
          return each.trust == Trust::kReported || each.trust == Trust::kCertain;
        });
    const std::size_t edits =
        assessment_.repair.edits.size() + (assessment_.open_ranges.empty() ? 1 : 0);
    return counterexamples <= kCounterexamplesPerEdit * edits &&
           ChanceOfBest(vote) >= options_.propose_above_chance;
  }

  // A proposal that goes against a counterexample would only get the same one again.
  void AskAboutReportedSlips() {
    for (const std::uint32_t i : assessment_.doubted) {
      const CaseObservation& observation = situation_.observations[i];
      if (!assessment_.questions.empty()) return;
      const bool stands = history_.ObservationOf(*observation.input) == i;
      if (observation.trust != Trust::kReported || !stands ||
          history_.Worth(*observation.input) == 0)
        continue;
      assessment_.questions.push_back({.input = *observation.input, .observation = i});
    }
  }

  // Each question rules out about the same share of the untested mistakes as the next one does.
  static double ProbesLeft(const Vote& vote, const ChosenCases& chosen, double untested) {
    double all = 0;
    double ruled_out = 0;
    for (std::size_t i = 0; i < vote.committee().members.size() && !chosen.lanes.empty(); ++i) {
      if (vote.committee().members[i].factor != Committee::kUnseen) continue;
      ++all;
      ruled_out += HasLane(vote.Dissent(i), chosen.lanes.front()) ? 1 : 0;
    }
    if (ruled_out == 0) return all > 0 ? std::sqrt(untested) : 0;
    return std::min(all / ruled_out, untested) * std::log1p(ruled_out * untested / all) * 0.7;
  }

  int Forecast(double questions) const {
    return std::max(static_cast<int>(std::lround(questions)),
                    static_cast<int>(assessment_.questions.size()));
  }

  const Situation& situation_;
  const Options& options_;
  Effort effort_;
  Random random_;
  Posterior posterior_;
  Search& search_;
  CaseHistory history_;
  std::vector<std::uint32_t> sampled_records_;
  std::vector<Record> generated_;
  Assessment assessment_;
};

}  // namespace

std::optional<Assessment> Assess(const Situation& situation, const std::stop_token& stop) {
  Assessment assessment = Assessor(situation, stop).Assess();
  if (!stop.stop_requested()) TidyRows(situation, assessment, stop);
  if (stop.stop_requested()) return std::nullopt;
  return assessment;
}

}  // namespace emend
