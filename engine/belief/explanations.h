#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/belief/bits.h"
#include "engine/belief/effort.h"
#include "engine/belief/labelled_cases.h"
#include "engine/belief/moves.h"
#include "engine/model/random.h"

namespace emend {

// An edit of a repair, with the bits to name it.
struct PricedEdit {
  Edit edit;
  float bits = 0;
};

// The helpful edits that put the same cases right.
struct Group {
  const Move* best = nullptr;
  double log_odds = kNever;
};

// A set of edits that the search has visited.
struct Candidate {
  std::vector<PricedEdit> edits;  // In the order of `edited`.
  EditedTheory edited;
  std::vector<Word> misfits;
  double misfit_bits = 0;
  double cost = 0;               // Of the edits and the misfits.
  std::optional<Moves> moves;    // The helpful ones, once they were needed.
  bool has_only_rivals = false;  // `moves` has only those that can compete with a known one.
  std::optional<std::vector<Group>> groups;
};

// One way to account for the labels: which wrong cases share an edit, and which are slips. Each of
// its edits could be any of those that put the same cases right, so it stands for many repairs.
struct Explanation {
  Candidate* repair = nullptr;  // The cheapest of those repairs that was found.
  // For each edit, the repair without it. Its moves are the alternatives to that edit.
  std::vector<Candidate*> without;
  double log_mass = 0;  // Of the posterior of all the repairs that it stands for, unnormalised.
  double probability = 0;
};

// Finds the likely explanations by local search: add the likeliest edit until none is worth its
// bits, exchange each edit for a better one, and start again with some edits taken out.
class ExplanationSearch {
 public:
  // The arguments must outlive it, and it must outlive the explanations.
  ExplanationSearch(const EditPrior& prior, const LabelledCases& labelled, const Options& options,
                    Effort& effort);

  // Every edit costs this much more, which favours repairs with fewer edits.
  void set_bits_per_edit(float bits) { bits_per_edit_ = bits; }
  // An edit is then made only if it pays for itself. Otherwise it is enough that some edit is
  // likelier than a slip, even if the cases do not yet say which.
  void set_each_edit_must_pay(bool must) { each_edit_must_pay_ = must; }

  // The likeliest first. The search also starts from each of `starts`.
  std::vector<Explanation> Run(const std::vector<std::vector<PricedEdit>>& starts, Random& random);

  Candidate* Visit(std::vector<PricedEdit> edits);
  Candidate* With(Candidate& base, const Move& move, const Moves& moves);
  Candidate* Without(const Candidate& repair, std::size_t edit);
  // Only those that compete with the edit that makes it `rival`, if that is given.
  const Moves& MovesOf(Candidate& candidate, const Candidate* rival = nullptr);
  Explanation Explain(Candidate* repair);

 private:
  const std::vector<Group>& GroupsOf(Candidate& candidate, const Candidate* rival = nullptr);
  static std::vector<const Move*> InOrder(std::span<const Group> groups,
                                          std::optional<double> bits_per_case, Random& random);
  Candidate* AddSeparate(Candidate& base, std::span<const Move* const> order);
  Candidate* Complete(Candidate* candidate, std::optional<double> bits_per_case, Random& random);
  Candidate* AddHarmless(Candidate* candidate);
  Candidate* PutRight(Candidate* candidate, std::size_t lane);
  Candidate* AddJointEdits(Candidate* candidate);
  std::vector<std::size_t> CertainMisfits(const Candidate& candidate) const;
  Candidate* FitCertainCases(Candidate* candidate, Random& random);
  Candidate* Exchange(Candidate* candidate);
  Candidate* Settle(Candidate* candidate, std::optional<double> bits_per_case, Random& random);

  const EditPrior& prior_;
  const LabelledCases& labelled_;
  const Options& options_;
  Effort& effort_;
  float bits_per_edit_ = 0;
  bool each_edit_must_pay_ = false;
  std::map<Revision, std::unique_ptr<Candidate>> visited_;
};

}  // namespace emend
