#include "engine/session/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/learn/registry.h"

namespace emend {
namespace {

// `search` asks about half as much as `read-once`, but its pauses grow with the file.
constexpr std::size_t kLargeFormulaNodes = 5'000;

std::optional<Stage> Specialist(const Theory& theory) {
  const auto offer = [&](std::string_view name, const char* reason) -> std::optional<Stage> {
    const Learner* learner = FindLearner(name);
    if (learner == nullptr || learner->objection(theory)) return std::nullopt;
    return Stage{learner, reason};
  };
  if (theory.Find(Role::kConstraints)) return offer("horn", "every rule is a Horn clause");
  if (std::ranges::any_of(theory.nodes(), [](const Node& node) { return node.op == Op::kXor; })) {
    return offer("parity", "the rules are one exclusive-or of inputs");
  }
  if (theory.nodes().size() < kLargeFormulaNodes) return std::nullopt;
  return offer("read-once", "the formula is large and uses each input once");
}

Plan AutomaticPlan(const Theory& theory) {
  const Learner* search = FindLearner("search");
  const std::optional<Stage> specialist = Specialist(theory);
  if (!specialist) return {{search, "no specialised learner would ask less about these rules"}};
  return {*specialist,
          {search, fmt::format("the answers need more than {} can do", specialist->learner->name)}};
}

tl::unexpected<Error> Unknown(const std::string& name) {
  std::string names = "auto";
  for (const Learner& learner : AllLearners()) names += fmt::format(", {}", learner.name);
  return Fail(Code::kInvalidArgument, "UNKNOWN_ALGORITHM",
              fmt::format("there is no algorithm '{}'; choose one of {}", name, names));
}

}  // namespace

Expected<Plan> MakePlan(const Subject& subject, const Settings& settings) {
  if (settings.max_questions < 0) {
    return Fail(Code::kInvalidArgument, "INVALID_SETTINGS",
                "the limit on questions cannot be negative; 0 means no limit");
  }
  const bool automatic = settings.algorithm.empty() || settings.algorithm == "auto";
  const Learner* learner = FindLearner(automatic ? "search" : settings.algorithm);
  if (!automatic && learner == nullptr) return Unknown(settings.algorithm);
  if (subject.fit) {
    if (learner == FindLearner("search")) return Plan{{learner, "it can fit a table alone"}};
    return Fail(Code::kInvalidArgument, "UNSUITABLE_ALGORITHM",
                fmt::format("{} has to ask questions, which a table alone cannot answer; add an "
                            "oracle, or use the algorithm search",
                            learner->name));
  }
  if (automatic) return AutomaticPlan(subject.theory());
  if (const auto objection = learner->objection(subject.theory())) {
    return Fail(Code::kInvalidArgument, "UNSUITABLE_ALGORITHM",
                fmt::format("{} cannot take these rules: {}; the algorithm {} can", learner->name,
                            *objection, AutomaticPlan(subject.theory()).front().learner->name));
  }
  return Plan{{learner, "it was asked for"}};
}

}  // namespace emend
