#include "engine/session/refute.h"

#include <algorithm>
#include <utility>

#include "engine/logic/horn.h"

namespace emend {

std::vector<FactId> WrongClauses(const Theory& theory, const Evidence& evidence,
                                 std::size_t at_most) {
  std::vector<FactId> wrong;
  std::optional<Chainer> chainer;
  for (FactId id = 0; id < evidence.facts().size() && wrong.size() < at_most; ++id) {
    const auto* verdict = std::get_if<ClauseVerdict>(&evidence[id].finding);
    if (verdict == nullptr || !evidence.Has(id) || verdict->entailment == Entailment::kUnknown) {
      continue;
    }
    if (!chainer) {
      const auto view = AsHorn(theory);
      if (!view) break;
      chainer.emplace(theory.vocabulary(), *view);
    }
    if (chainer->Implies(verdict->clause) != Follows(verdict->entailment)) wrong.push_back(id);
  }
  return wrong;
}

std::vector<FactId> WrongFacts(const Theory& theory, const Evidence& evidence,
                               std::size_t at_most) {
  std::vector<FactId> wrong = evidence.sample().Misfits(theory, at_most);
  for (const FactId id : WrongClauses(theory, evidence, at_most)) wrong.push_back(id);
  std::ranges::sort(wrong);
  wrong.resize(std::min(wrong.size(), at_most));
  return wrong;
}

Expected<Theory> ReadBack(const Subject& subject, const Result& result) {
  const Theory& initial = subject.theory();
  TextFile file{subject.document.file().name, std::string(subject.document.format_name()),
                result.revised_text};
  const auto document = Document::Read(std::move(file));
  if (!document) return Fail(document.error());
  const Theory& revised = document->theory();
  bool same_names = true;
  for (AtomId atom = 0; atom < revised.vocabulary().size(); ++atom) {
    same_names &= initial.vocabulary().FindSame(revised.vocabulary(), atom).has_value();
  }
  const auto ordered = revised.WithOutputs(initial.OutputNames());
  if (same_names && ordered) return ordered->Over(initial.shared_vocabulary());
  return Fail(Code::kDataLoss, "JOURNAL_DAMAGED", "the stored result has other inputs or outputs");
}

bool IsRefuted(const Subject& subject, const Result& result, const Evidence& evidence) {
  const auto theory = ReadBack(subject, result);
  return !theory || !WrongFacts(*theory, evidence, 1).empty();
}

}  // namespace emend
