#include "engine/learn/search/search.h"

#include <utility>

#include "engine/learn/search/anchors.h"
#include "engine/learn/search/bisect.h"
#include "engine/learn/search/cheapest.h"
#include "engine/learn/search/doubt.h"
#include "engine/learn/search/polish.h"
#include "engine/learn/search/split.h"

namespace emend {
namespace {

// After this many shrugs in a row, more cases like those are no use: it proposes instead.
constexpr std::size_t kShrugs = 3;

Task<void> ConfirmEach(std::vector<FactId> facts, Teacher* teacher) {
  for (const FactId fact : facts) {
    co_await teacher->Confirm(fact);
  }
}

Stuck NoRepair(const Problem& problem, const Cheapest& cheapest) {
  constexpr std::size_t kSuspects = 12;
  return {.why = "it has found no edits that fit every answer",
          .suspects =
              problem.evidence->sample().Misfits(Apply(*problem.theory, cheapest.best), kSuspects),
          .suspects_suffice = true,
          .out_of_effort = cheapest.out_of_effort};
}

// All that one look at the evidence yields. The solvers and circuits are gone by the time it is
// used.
struct Survey {
  Cheapest cheapest;
  std::vector<Rival> rivals;
  std::optional<MembershipQuery> question;
};

Survey Look(const EditSpace& space, const Problem& problem, const std::stop_token& stop) {
  const Evidence& evidence = *problem.evidence;
  Survey survey{FindCheapest(space, evidence.sample(), Rigour::kQuick, stop)};
  if (survey.cheapest.repairs.empty()) return survey;
  Random random(Digest().Add(problem.seed).Add(evidence.count()).value());
  survey.rivals = FindRivals(space, evidence.sample(), survey.cheapest.repairs, random, stop);
  survey.cheapest.best = survey.rivals.front().revision;
  const std::size_t shrugs = evidence.Streak([](const Fact& fact) { return fact.is_shrug(); });
  if (shrugs < kShrugs) survey.question = BisectNewRule(space, evidence, survey.cheapest.best);
  if (shrugs < kShrugs && !survey.question && survey.rivals.size() > 1) {
    survey.question =
        Splitter(problem, space.theory(), survey.rivals, Splitter::Goal::kEvenSplit, stop)
            .FindCase(ChooseAnchors(space.theory(), evidence, survey.cheapest.best), random);
  }
  // Only a proposal can be accepted, and then only the cheapest few rivals are of interest.
  constexpr std::size_t kKept = 32;
  std::erase_if(survey.rivals, [](const Rival& rival) { return !rival.cheapest; });
  survey.rivals.resize(std::min(survey.rivals.size(), kKept));
  survey.rivals.shrink_to_fit();
  return survey;
}

Task<Outcome> Search(Problem problem, Teacher* teacher) {
  const Theory& theory = *problem.theory;
  const Evidence& evidence = *problem.evidence;
  const EditSpace space(theory, problem.expressiveness);
  while (true) {
    std::vector<FactId> outlandish = OutlandishFacts(theory, evidence);
    co_await ConfirmEach(std::move(outlandish), teacher);
    Survey survey = Look(space, problem, teacher->stop());
    const Revision& best = survey.cheapest.best;
    teacher->Propose(best);
    if (survey.rivals.empty() || teacher->stop().stop_requested())
      co_return NoRepair(problem, survey.cheapest);

    co_await ConfirmEach(survey.cheapest.obstacles, teacher);
    std::vector<FactId> lone = OverdueWitnesses(theory, evidence, best);
    co_await ConfirmEach(std::move(lone), teacher);
    if (survey.question) {
      co_await teacher->Membership(std::move(*survey.question));
      continue;
    }
    const auto counterexample = co_await teacher->Equivalence(best);
    if (counterexample) continue;
    co_return Polish(space, evidence.sample(), survey.rivals, survey.cheapest.proved,
                     teacher->stop());
  }
}

}  // namespace

Learner SearchLearner() {
  return {.name = "search",
          .objection = [](const Theory&) -> std::optional<std::string> { return std::nullopt; },
          .run = Search,
          .bends = true,
          .reads_evidence = true};
}

}  // namespace emend
