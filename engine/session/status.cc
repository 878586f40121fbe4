#include "engine/session/status.h"

namespace emend {

QuestionKind Question::kind() const {
  if (const auto* derivation = std::get_if<DerivationQuery>(&query)) {
    return derivation->wants_hint ? QuestionKind::kHint : QuestionKind::kDerivation;
  }
  return std::holds_alternative<MembershipQuery>(query) ? QuestionKind::kMembership
                                                        : QuestionKind::kEquivalence;
}

int& QuestionCounts::Of(QuestionKind kind) {
  switch (kind) {
    case QuestionKind::kMembership:
      return membership;
    case QuestionKind::kEquivalence:
      return equivalence;
    case QuestionKind::kDerivation:
      return derivation;
    default:
      return hint;
  }
}

}  // namespace emend
