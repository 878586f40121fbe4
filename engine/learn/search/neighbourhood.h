#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/learn/search/edit_space.h"
#include "engine/learn/search/scorecard.h"

namespace emend {

struct Move {
  Edit edit;
  int gain = 0;              // By how much it lowers the error.
  std::uint64_t effect = 0;  // Equal for moves that change the same cases in the same concept.
};

// Every single edit to the existing rules of one concept of a sketch, priced against a sample
// without being made. The edit flips the concept where its node changes and is pivotal, and the
// concept's influence says what that does. All that it is given must outlive it.
class Neighbourhood {
 public:
  Neighbourhood(const Sketch& sketch, const Scorecard& score, ConceptId id,
                const Influence& influence);

  // The edits of at most this cost that put something right, whatever they break, less some that
  // have the effect of another. A visitor returns the least gain that it still cares for at that
  // cost. `enough` is asked at each socket.
  void ForEachHelpful(int max_cost, const std::function<int(const Move&, int cost)>& visit,
                      const std::function<bool()>& enough);
  // The edits after which no case is wrong, each with its node in the sketch. A visitor returns
  // whether to go on.
  void ForEachFitting(const std::function<bool(const Edit&, NodeId)>& visit);
  // Whether no case is wrong after this edit. It is quickest for one socket after another.
  bool Fits(const Edit& edit, NodeId node);

  // Words looked at so far.
  std::size_t work() const { return work_; }

 private:
  // For each block, where the concept flips if the literal holds, and if it does not.
  struct Reach {
    std::vector<Word> if_true;
    std::vector<Word> if_false;
  };

  struct Columns {
    std::vector<Literal> literals;
    std::vector<Word> values;  // By literal, then block.
  };

  template <typename VisitPlain, typename VisitSocket>
  void ForEachPlace(std::span<const Word> of_interest, VisitPlain plain, VisitSocket open);
  Columns TellingLiterals() const;
  void FindFlips(const Edit& edit, NodeId node);
  void FindReach(const Socket& socket, NodeId node);
  bool FitsWith(Literal literal) const;
  // Given where the literal holds.
  Word Flips(Word holds, std::size_t block) const {
    return (reach_.if_true[block] & holds) | (reach_.if_false[block] & ~holds);
  }

  const Sketch& sketch_;
  const Scorecard& score_;
  ConceptId id_;
  const Influence& influence_;
  std::vector<Literal> literals_;
  std::vector<std::vector<Word>> pivotal_;  // By block, then node.
  Reach reach_;                             // Of the edit or socket at hand.
  std::optional<std::pair<NodeId, Op>> reach_socket_;
  std::size_t work_ = 0;
};

}  // namespace emend
