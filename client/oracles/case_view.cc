#include "client/oracles/case_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/io/errors.h"
#include "client/io/text.h"
#include "client/io/wording.h"
#include "engine/text/names.h"

namespace emend::client {
namespace {

constexpr std::size_t kMostInAGroup = 20;
constexpr char kYes[] = "yes";
constexpr char kNo[] = "no";
constexpr char kNoValue[] = "(other)";

bool IsAttribute(const v1::Input& input) { return !input.values().empty(); }

void ShowGroup(Screen& screen, std::string_view title, std::vector<std::string> items,
               std::size_t at_most, Style style = Style::kPlain) {
  if (items.empty()) return;
  if (items.size() > at_most + 1) {
    const std::size_t hidden = items.size() - at_most;
    items.resize(at_most);
    items.push_back(fmt::format("and {} more (`case` lists them)", hidden));
  }
  screen.Paragraph(fmt::format("  {:<9}", title), Joined(items, ", "), style);
}

}  // namespace

CaseView::CaseView(v1::Signature signature) : signature_(std::move(signature)) {
  for (int i = 0; i < signature_.inputs_size(); ++i) positions_[signature_.inputs(i).name()] = i;
}

CaseView::Values CaseView::ValuesOf(const v1::Case& input) const {
  Values values;
  for (const v1::Input& each : signature_.inputs()) {
    values.emplace_back(IsAttribute(each) ? kNoValue : kNo);
  }
  for (const std::string& name : input.true_inputs()) {
    if (const auto i = InputOf(name)) values[*i] = kYes;
  }
  for (const auto& [name, value] : input.attributes()) {
    if (const auto i = InputOf(name)) values[*i] = value;
  }
  return values;
}

// A name may itself contain `=`.
std::optional<int> CaseView::InputOf(const std::string& atom) const {
  for (std::size_t end = atom.size(); end > 0 && end != std::string::npos;
       end = atom.rfind('=', end - 1)) {
    const auto found = positions_.find(atom.substr(0, end));
    if (found != positions_.end()) return found->second;
  }
  return std::nullopt;
}

void CaseView::Show(Screen& screen, const v1::Case& input,
                    const std::vector<std::string>& key_inputs) {
  const std::optional<Values> previous = std::exchange(latest_, ValuesOf(input));
  std::vector<int> order;  // The key inputs, then the others.
  std::vector<bool> is_key(latest_->size());
  std::vector<std::string> keys;
  for (const std::string& name : key_inputs) {
    const std::optional<int> i = InputOf(name);
    if (!i || is_key[*i]) continue;
    is_key[*i] = true;
    order.push_back(*i);
    keys.push_back(Assignment(*i));
  }
  for (int i = 0; i < signature_.inputs_size(); ++i) {
    if (!is_key[i]) order.push_back(i);
  }
  std::vector<std::string> changed;
  for (const int i : order) {
    if (previous && (*previous)[i] != (*latest_)[i]) changed.push_back(Assignment(i));
  }
  ShowGroup(screen, "changed", changed, kMostInAGroup, Style::kStrong);
  // A small case is seen at a glance, with its key inputs leading each list.
  if (order.size() > kMostInAGroup)
    ShowGroup(screen, "look at", keys, kMostInAGroup, Style::kStrong);
  ShowGroups(screen, order, kMostInAGroup);
}

std::string CaseView::Assignment(int input) const {
  return fmt::format("{}={}", AsWord(signature_.inputs(input).name()), (*latest_)[input]);
}

void CaseView::ShowLatest(Screen& screen, std::string_view part) const {
  std::vector<int> inputs;
  for (int i = 0; i < signature_.inputs_size(); ++i) {
    const std::string name = Lowercase(signature_.inputs(i).name());
    if (name.find(Lowercase(part)) != std::string::npos) inputs.push_back(i);
  }
  if (inputs.empty()) screen.Line(fmt::format("No input has '{}' in its name.", part));
  if (latest_) return ShowGroups(screen, inputs, inputs.size());
  std::vector<std::string> names;
  for (const int i : inputs) {
    const v1::Input& input = signature_.inputs(i);
    const std::string values = Joined({input.values().begin(), input.values().end()}, "|");
    names.push_back(AsWord(input.name()) + (IsAttribute(input) ? "=" + values : ""));
  }
  ShowGroup(screen, "inputs", names, names.size());
}

void CaseView::ShowGroups(Screen& screen, const std::vector<int>& inputs,
                          std::size_t at_most) const {
  std::vector<std::string> attributes;
  std::vector<std::string> holding;
  std::vector<std::string> others;
  for (const int i : inputs) {
    const std::string name = AsWord(signature_.inputs(i).name());
    if (IsAttribute(signature_.inputs(i))) {
      attributes.push_back(Assignment(i));
    } else {
      ((*latest_)[i] == kYes ? holding : others).push_back(name);
    }
  }
  // The shorter list says it all, and the longer one need not be read.
  auto& longer = holding.size() > others.size() ? holding : others;
  const auto& shorter = holding.size() > others.size() ? others : holding;
  if (longer.size() > at_most && shorter.size() <= at_most + 1) {
    longer = {fmt::format("all {} {}inputs", longer.size(), shorter.empty() ? "" : "other ")};
  }
  ShowGroup(screen, "values", attributes, at_most);
  ShowGroup(screen, kYes, holding, at_most);
  ShowGroup(screen, kNo, others, at_most);
}

ErrorOr<void> CaseView::Set(Values& values, std::string word) const {
  const bool negated = word.starts_with('!') && !InputOf(word);
  if (negated) word.erase(0, 1);
  const std::optional<int> position = InputOf(word);
  if (!position) {
    std::vector<std::string> names;
    for (const v1::Input& input : signature_.inputs()) names.push_back(input.name());
    const std::string name = word.substr(0, word.find('='));
    return BadInput("UNKNOWN_NAME",
                    fmt::format("there is no input '{}'{}", name, DidYouMean(name, names)));
  }
  const v1::Input& input = signature_.inputs(*position);
  const std::string value = word.substr(std::min(word.size(), input.name().size() + 1));
  if (!IsAttribute(input)) {
    const std::optional<v1::Truth> truth = TruthIn(value.empty() ? kYes : value);
    if (!truth || truth == v1::TRUTH_UNSPECIFIED) {
      return BadInput("UNKNOWN_NAME", fmt::format("{} is yes or no", input.name()));
    }
    values[*position] = (truth == v1::TRUTH_TRUE) != negated ? kYes : kNo;
  } else if (negated && (value.empty() || value == values[*position])) {
    values[*position] = kNoValue;
  } else if (std::ranges::find(input.values(), value) == input.values().end()) {
    return BadInput("UNKNOWN_NAME",
                    fmt::format("write {}=VALUE; its values are {}", AsWord(input.name()),
                                Listed({input.values().begin(), input.values().end()})));
  } else if (!negated) {
    values[*position] = value;
  }
  return {};
}

ErrorOr<v1::Case> CaseView::ReadCase(std::span<const std::string> words) const {
  const bool changes_latest = !words.empty() && words[0].starts_with('+') && !InputOf(words[0]);
  if (changes_latest && !latest_) return BadInput("NO_CASE", "no case has been shown yet");
  Values values = changes_latest ? *latest_ : ValuesOf({});
  for (const std::string& word : words) {
    const std::string name = changes_latest && &word == words.data() ? word.substr(1) : word;
    if (name.empty() || (name == "none" && !InputOf(name))) continue;
    if (const ErrorOr<void> set = Set(values, name); !set) return Pass(set);
  }
  v1::Case input;
  for (int i = 0; i < signature_.inputs_size(); ++i) {
    const v1::Input& each = signature_.inputs(i);
    if (!IsAttribute(each)) {
      if (values[i] == kYes) input.add_true_inputs(each.name());
    } else if (values[i] != kNoValue) {
      (*input.mutable_attributes())[each.name()] = values[i];
    }
  }
  return input;
}

ErrorOr<v1::Clause> CaseView::ReadClause(std::string_view line) const {
  const std::size_t arrow = line.rfind("->");
  const auto head = Words(arrow == std::string_view::npos ? "" : line.substr(arrow + 2));
  if (head.size() != 1) {
    return BadInput("BAD_CLAUSE", "write conditions, then `->`, then one name or `false`");
  }
  v1::Clause clause;
  for (const std::string& word : Words(line.substr(0, arrow))) {
    if (word != "true" || InputOf(word)) clause.add_body(word);
  }
  if (head[0] != "false" || InputOf(head[0])) clause.set_head(head[0]);
  std::vector<std::string> names(clause.body().begin(), clause.body().end());
  if (clause.has_head()) names.push_back(clause.head());
  if (const ErrorOr<v1::Case> known = ReadCase(names); !known) return Pass(known);
  return clause;
}

}  // namespace emend::client
