#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "engine/learn/learner.h"
#include "engine/learn/search/rivals.h"
#include "engine/logic/case_circuit.h"
#include "engine/query/query.h"

namespace emend {

// Looks for the case that is most worth asking about a set of rivals, all of which fit the facts.
// The first rival is the reference, from which the others dissent or not.
class Splitter {
 public:
  enum class Goal {
    kEvenSplit,    // Most information, whichever rival is right.
    kMostDissent,  // Most rivals refuted, if the reference is right.
  };

  // The rivals are revisions of `theory`, and must outlive the splitter. The problem says which
  // cases are possible, and which have been asked.
  Splitter(const Problem& problem, const Theory& theory, std::span<const Rival> rivals, Goal goal,
           std::stop_token stop);

  // A possible case, not asked before, on which a cheapest rival dissents. The search starts from
  // the anchors, which are possible cases, and a change to one has to pay its way.
  std::optional<MembershipQuery> FindCase(const std::vector<Case>& anchors, Random& random);
  // Whether FindCase found nothing only because the solver's effort ran out.
  bool gave_up() const { return gave_up_; }

 private:
  struct Dissent {
    std::uint32_t output;
    Signal signal;
  };
  struct Candidate {
    Case input;
    Case anchor;
    double score = 0;
    bool decisive = false;  // A cheapest rival dissents.
  };

  std::vector<double> Score(const Case& input, std::span<const AtomId> flips);
  double ShareOf(std::size_t rival) const;
  double Toll() const;
  Candidate Climb(Case input, const Case& anchor, Random& random);
  std::optional<Case> Solve(const Case& anchor, Random& random);
  MembershipQuery Present(const Candidate& candidate);

  const Theory& theory_;
  std::span<const Rival> rivals_;
  Goal goal_;
  std::stop_token stop_;
  CaseCircuit cases_;
  std::vector<std::vector<Dissent>> dissents_;  // By rival.
  std::vector<Signal> dissenting_;              // By rival.
  Signal allowed_;
  Signal decisive_;
  std::vector<double> contest_weights_;
  std::vector<Word> values_;  // By gate.
  std::size_t work_ = 0;
  bool gave_up_ = false;
};

}  // namespace emend
