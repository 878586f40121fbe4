#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/engine/text/round_trip.h"
#include "tests/support/rules.h"

namespace emend {

// A file, and edits to it by the names of its conditions. The inputs m and n are there to be added.
class Editing {
 public:
  explicit Editing(std::string_view text, std::string name = "test.rules")
      : document_(ValueOrThrow(ReadDocument(text, std::move(name)).WithInputs(NewInputs()))) {}

  Editing& Delete(std::string_view leaf, bool value, int skip = 0) {
    return With(Edit::DeleteCondition(LeafNamed(theory(), leaf, skip), value));
  }
  Editing& DeleteRule(RuleId rule) { return With(Edit::DeleteRule(rule)); }
  Editing& Negate(std::string_view leaf) { return With(Edit::NegateCondition(Node(leaf, 0))); }
  Editing& Replace(std::string_view leaf, std::string_view by) {
    return With(Edit::ReplaceCondition(Node(leaf, 0), LiteralNamed(theory(), by)));
  }
  // At the node so many levels above the leaf.
  Editing& Add(std::string_view leaf, int levels, Op op, std::string_view literal) {
    return With(Edit::AddCondition(Node(leaf, levels), op, LiteralNamed(theory(), literal)));
  }
  Editing& Threshold(std::string_view leaf, std::uint32_t threshold) {
    return With(Edit::ChangeThreshold(Node(leaf, 1), threshold));
  }
  Editing& AddRule(std::string_view head, const std::vector<std::string_view>& body,
                   const std::vector<std::string_view>& conclusions = {}) {
    return With(Edit::AddRule(LiteralNamed(theory(), head).id, Named(body), Named(conclusions)));
  }
  Editing& With(Edit edit) {
    revision_.push_back(std::move(edit));
    return *this;
  }

  std::string Text() const {
    EXPECT_EQ(CheckRevision(document_, revision_), "");
    return document_.Revise(revision_).text;
  }
  std::string AsRules() const { return document_.ReviseAsRules(revision_); }
  std::vector<Hunk> Diff() const { return document_.Revise(revision_).diff; }
  std::string Description() const {
    const EditDescription description = document_.Describe(revision_.back());
    return std::to_string(description.line) + ": " + description.text;
  }

 private:
  static Vocabulary NewInputs() { return ParseRules("inputs m, n").vocabulary(); }
  const Theory& theory() const { return document_.theory(); }

  NodeId Node(std::string_view leaf, int levels) const {
    NodeId node = LeafNamed(theory(), leaf);
    while (levels-- > 0) node = theory().node(node).parent;
    return node;
  }

  std::vector<Literal> Named(const std::vector<std::string_view>& names) const {
    std::vector<Literal> literals;
    literals.reserve(names.size());
    for (const std::string_view name : names) literals.push_back(LiteralNamed(theory(), name));
    return literals;
  }

  Document document_;
  Revision revision_;
};

}  // namespace emend
