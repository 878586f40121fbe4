#include "engine/learn/search/probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/learn/search/anchors.h"
#include "engine/learn/search/neighbourhood.h"
#include "engine/learn/search/split.h"

namespace emend {
namespace {

constexpr std::size_t kSurvivorsPerRound = 50'000;
constexpr std::size_t kMaxNodesCompared = 40'000'000;
constexpr std::size_t kVariationBlocks = 128;
constexpr std::size_t kVariationNodes = 100'000;
constexpr std::size_t kRandomCases = 20;
constexpr std::size_t kDrawsPerRandomCase = 4;
// With up to this many outputs a probe asks for all, since any of them may surprise.
constexpr std::size_t kFewOutputs = 6;

// The facts, with the hypothesis's own label wherever the oracle had none. A rival that differs
// only there is not asked about again on a case just like it.
Sample Presumed(const Evidence& evidence, const Theory& hypothesis) {
  Sample sample = evidence.sample();
  for (FactId id = 0; id < evidence.facts().size(); ++id) {
    const Example* example = evidence.example(id);
    if (example != nullptr && evidence[id].is_shrug()) {
      sample.Relabel(id, Evaluate(hypothesis, example->input));
    }
  }
  return sample;
}

// Known cases with a few atoms changed, labelled by the hypothesis. A rival that gets one wrong
// surely differs from it, which saves looking for it among the many that mean the same.
Sample Variations(const Evidence& evidence, const Theory& hypothesis, Random& random) {
  const Vocabulary& vocabulary = hypothesis.vocabulary();
  std::vector<const Case*> known;
  for (FactId id = 0; id < evidence.facts().size(); ++id) {
    if (const Example* example = evidence.example(id)) known.push_back(&example->input);
  }
  Sample sample(vocabulary.size(), hypothesis.outputs().size());
  const std::size_t size = hypothesis.nodes().size() + vocabulary.size();
  const std::size_t blocks = std::min(kVariationBlocks, kVariationNodes / (size + 1));
  for (std::size_t i = 0; i < blocks * kWordBits && !known.empty() && vocabulary.size() > 0; ++i) {
    Case input = *known[random.Below(known.size())];
    for (std::size_t flips = 1 + random.Below(1 + vocabulary.size() / 4); flips > 0; --flips) {
      const AtomId atom = random.Below(vocabulary.size());
      vocabulary.Assign(input, atom, !input[atom]);
    }
    sample.Add(input, {});
  }
  Label label(hypothesis.outputs().size());
  for (std::size_t block = 0; block < sample.block_count(); ++block) {
    const Values values = EvaluateBlock(hypothesis, sample.atoms(block));
    for (std::size_t lane = 0; lane < kWordBits; ++lane) {
      for (std::size_t i = 0; i < label.size(); ++i) {
        label[i] = ToTruth((values.concepts[hypothesis.outputs()[i]] >> lane) & 1);
      }
      sample.Relabel(block * kWordBits + lane, label);
    }
  }
  return sample;
}

class Prober {
 public:
  Prober(const Problem& problem, const Revision& hypothesis, const std::stop_token& stop)
      : problem_(problem),
        evidence_(*problem.evidence),
        initial_(*problem.theory),
        hypothesis_(hypothesis),
        revised_(Apply(initial_, hypothesis)),
        sample_(Presumed(evidence_, revised_)),
        random_(Digest().Add(problem.seed).Add(evidence_.count()).value()),
        stop_(stop) {}

  std::optional<MembershipQuery> AgainstNeighbours() {
    const Sample variations = Variations(evidence_, revised_, random_);
    const EditSpace of_revised(revised_, problem_.expressiveness);
    const EditSpace of_initial(initial_, problem_.expressiveness);
    // An edit of the hypothesis may itself stand where another belongs.
    std::vector<Revision> less_one;
    less_one.reserve(hypothesis_.size());
    for (std::size_t i = 0; i < hypothesis_.size(); ++i) {
      less_one.push_back(Without(hypothesis_, i));
    }
    for (const Sample* witnesses : {&variations, static_cast<const Sample*>(nullptr)}) {
      Contest({of_revised, {}, {{}}}, witnesses);
      Contest({of_initial, hypothesis_, less_one}, witnesses);
    }
    if (found_ && initial_.outputs().size() <= kFewOutputs) found_->outputs.clear();
    return found_;
  }

  // Only sampling can come upon a missing rule. A random case hardly ever meets a set of
  // constraints, so for those the solver moves it to a valid case nearby.
  std::optional<MembershipQuery> AtRandom() {
    Random random(problem_.seed);
    CaseCircuit cases(initial_);
    const Signal valid = cases.AddOutputs(revised_).front();
    Solver solver(cases.circuit(), stop_);
    solver.Require(cases.possible());
    if (initial_.Find(Role::kConstraints)) solver.Require(valid);
    std::vector<Case> drawn;
    for (std::size_t draw = 0; draw < kRandomCases * kDrawsPerRandomCase; ++draw) {
      Case wish(initial_.vocabulary().size());
      for (const Input& input : initial_.vocabulary().inputs()) {
        const std::size_t value = random.Below(input.atoms.size() + 1);
        if (value < input.atoms.size()) wish.Set(input.atoms[value]);
      }
      cases.Prefer(solver, wish);
      constexpr int kConflicts = 1'000;
      if (drawn.size() == kRandomCases || solver.Solve({}, kConflicts) != Satisfiable::kYes) break;
      Case input = cases.Read(solver);
      random_cases_ = drawn.size();
      if (!evidence_.Find(input)) return MembershipQuery{std::move(input)};
      if (std::ranges::find(drawn, input) == drawn.end()) drawn.push_back(std::move(input));
    }
    random_cases_ = drawn.size();
    return std::nullopt;
  }

  bool sampling_has_begun() const { return random_cases_ > 0; }

  ProbeSummary Summary() const {
    std::size_t labelled = 0;
    std::size_t unlabelled = 0;
    for (FactId id = 0; id < evidence_.facts().size(); ++id) {
      const Example* example = evidence_.example(id);
      if (example != nullptr && !IsBlank(example->label)) ++labelled;
      if (example != nullptr && evidence_[id].is_shrug()) ++unlabelled;
    }
    ProbeSummary summary;
    summary.sentences.push_back(
        fmt::format("Nobody judged these rules as a whole. They agree with all {} labelled cases, "
                    "{} of them drawn at random.",
                    labelled, std::min(random_cases_, labelled)));
    if (out_of_effort_ || undecided_) {
      summary.sentences.emplace_back(
          "The tests ended at their limit of effort, so even a single further mistake is not ruled "
          "out.");
    } else {
      summary.sentences.push_back(fmt::format(
          "That rules out any single further mistake in a condition, a threshold or the presence "
          "of a rule{}.",
          unlabelled == 0
              ? ""
              : fmt::format(", unless it shows where a label was left out "
                            "({})",
                            unlabelled == 1 ? "1 case" : fmt::format("{} cases", unlabelled))));
    }
    summary.sentences.emplace_back(
        "It does not rule out a missing rule that seldom applies, or several mistakes that hide "
        "each other.");
    return summary;
  }

 private:
  // The rivals that are one edit from any of the bases, all of them revisions in one space.
  struct Field {
    const EditSpace& space;
    Revision hypothesis;
    std::vector<Revision> bases;
  };

  bool done() const { return found_ || out_of_effort_ || stop_.stop_requested(); }

  void Contest(const Field& field, const Sample* witnesses) {
    for (std::size_t base = 0; base < field.bases.size() && !done(); ++base) {
      Gather(field, base, witnesses);
    }
    Challenge(field);
  }

  // Gathers the theories one edit from the base that fit the facts. With witnesses, it takes only
  // those that get one of them wrong.
  void Gather(const Field& field, std::size_t base, const Sample* witnesses) {
    const Sketch sketch(field.space, field.bases[base]);
    Scorecard score(sketch.theory(), sample_);
    std::optional<Scorecard> witness_score;
    if (witnesses != nullptr) witness_score.emplace(sketch.theory(), *witnesses);
    std::vector<ConceptId> concepts = score.Suspects();
    random_.Shuffle(concepts);
    for (const ConceptId id : concepts) {
      const Influence influence = score.InfluenceOf(id);
      if (done() || !influence.can_cure_all) continue;
      std::optional<Influence> witness_influence;
      std::optional<Neighbourhood> witnessed;
      if (witness_score) {
        witnessed.emplace(sketch, *witness_score, id,
                          witness_influence.emplace(witness_score->InfluenceOf(id)));
      }
      Neighbourhood(sketch, score, id, influence)
          .ForEachFitting([&](const Edit& edit, NodeId node) {
            if (!witnessed || !witnessed->Fits(edit, node)) survivors_.push_back({base, edit});
            if (survivors_.size() == kSurvivorsPerRound) Challenge(field);
            return !done();
          });
    }
  }

  // Looks for a case against a pool of survivors at a time. Those of a pool that yields none mean
  // the same as the hypothesis.
  void Challenge(const Field& field) {
    random_.Shuffle(survivors_);
    while (!survivors_.empty() && !done()) {
      std::vector<Rival> rivals = {{field.hypothesis}};
      for (; !survivors_.empty() && rivals.size() < PoolSize(initial_); survivors_.pop_back()) {
        rivals.push_back(
            {With(field.bases[survivors_.back().base], std::move(survivors_.back().edit))});
      }
      Splitter splitter(problem_, field.space.theory(), rivals, Splitter::Goal::kMostDissent,
                        stop_);
      found_ = splitter.FindCase(ChooseAnchors(initial_, evidence_, {}), random_);
      undecided_ |= splitter.gave_up();
      nodes_compared_ += rivals.size() * initial_.nodes().size();
      out_of_effort_ = nodes_compared_ > kMaxNodesCompared;
    }
  }

  struct Survivor {
    std::size_t base;
    Edit edit;
  };

  const Problem& problem_;
  const Evidence& evidence_;
  const Theory& initial_;
  const Revision& hypothesis_;
  const Theory revised_;
  const Sample sample_;
  Random random_;
  const std::stop_token& stop_;
  std::vector<Survivor> survivors_;
  std::optional<MembershipQuery> found_;
  std::size_t nodes_compared_ = 0;
  std::size_t random_cases_ = 0;
  bool out_of_effort_ = false;
  bool undecided_ = false;
};

}  // namespace

std::variant<MembershipQuery, ProbeSummary> NextProbe(const Problem& problem,
                                                      const Revision& hypothesis,
                                                      const std::stop_token& stop) {
  Prober prober(problem, hypothesis, stop);
  // Random cases are the hardest to read, so they come last. Showing that no neighbour is left is
  // costly, so it is not done again between two of them.
  std::optional<MembershipQuery> random = prober.AtRandom();
  if (random && prober.sampling_has_begun()) return std::move(*random);
  if (auto query = prober.AgainstNeighbours()) return std::move(*query);
  if (random) return std::move(*random);
  return prober.Summary();
}

}  // namespace emend
