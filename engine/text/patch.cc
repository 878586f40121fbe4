#include "engine/text/patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/text/unicode.h"

namespace emend {
namespace {

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (Offset at = 0; at < text.size(); at = StartOfNextLine(text, at)) {
    lines.push_back(Span{at, EndOfLine(text, at)}.In(text));
  }
  return lines;
}

// Adds to the diff what differs between two versions of some whole lines.
void AddHunk(std::vector<Hunk>& diff, int line, std::string_view before, std::string_view after) {
  const auto old_lines = LinesOf(before);
  const auto new_lines = LinesOf(after);
  auto [old_first, new_first] = std::ranges::mismatch(old_lines, new_lines);
  auto old_end = old_lines.end();
  auto new_end = new_lines.end();
  while (old_end != old_first && new_end != new_first && old_end[-1] == new_end[-1]) {
    --old_end;
    --new_end;
  }
  if (old_first == old_end && new_first == new_end) return;
  line += old_first - old_lines.begin();
  if (diff.empty() || std::cmp_not_equal(diff.back().line + diff.back().removed.size(), line)) {
    diff.push_back({.line = line});
  }
  diff.back().removed.insert(diff.back().removed.end(), old_first, old_end);
  diff.back().added.insert(diff.back().added.end(), new_first, new_end);
}

}  // namespace

void SortPatches(Patches& patches) {
  std::ranges::stable_sort(patches, {}, [](const Patch& patch) {
    return std::tuple(patch.span.begin, patch.span.end, !patch.adds_lines);
  });
}

Rewrite ApplyPatches(std::string_view text, Patches patches) {
  SortPatches(patches);
  Rewrite rewrite;
  LineCounter lines(text);
  Offset done = 0;
  const auto copy_to = [&](Offset end) {
    if (end > done) rewrite.text += Span{done, end}.In(text);
    done = std::max(done, end);
  };
  for (auto patch = patches.begin(); patch != patches.end();) {
    // Patches that share lines are compared together.
    Span block = {StartOfLine(text, patch->span.begin), 0};
    copy_to(block.begin);
    const std::size_t revised_begin = rewrite.text.size();
    do {
      copy_to(patch->span.begin);
      rewrite.text += patch->text;
      done = std::max(done, patch->span.end);
      if (done >= block.end) block.end = StartOfNextLine(text, done);
      ++patch;
    } while (patch != patches.end() && patch->span.begin < block.end);
    copy_to(block.end);
    AddHunk(rewrite.diff, lines.LineAt(block.begin), block.In(text),
            std::string_view(rewrite.text).substr(revised_begin));
  }
  copy_to(text.size());
  return rewrite;
}

std::optional<std::string_view> IndentBefore(std::string_view text, Offset at) {
  const Offset begin = text.substr(0, at).find_last_not_of(" \t") + 1;
  if (begin != StartOfText(text) && text[begin - 1] != '\n') return std::nullopt;
  return Span{begin, at}.In(text);
}

Offset LinePatcher::PastSpaces(Offset at) const { return at + SpacesLength(text_.substr(at)); }

Patch LinePatcher::Remove(Span statement) const {
  const Offset end = PastSpaces(statement.end);
  if (!AtLineEnd(end)) return {{statement.begin, end}};
  const Offset begin = text_.substr(0, statement.begin).find_last_not_of(" \t") + 1;
  return {{begin, IndentBefore(text_, statement.begin) ? StartOfNextLine(text_, end) : end}};
}

Patch LinePatcher::InsertAfter(Span statement, std::string_view line) const {
  const std::string_view indent = IndentBefore(text_, statement.begin).value_or("");
  const Offset end = PastSpaces(statement.end);
  if (AtLineEnd(end) || text_[end] == comment_) {
    return InsertAt(StartOfNextLine(text_, end), fmt::format("{}{}", indent, line));
  }
  return {{end, end}, fmt::format(" {} ", line)};  // Among the other statements of its line.
}

Patch LinePatcher::InsertAt(Offset line_start, std::string_view line) const {
  return {{line_start, line_start}, fmt::format("{}{}", line, line_end_), /*adds_lines=*/true};
}

}  // namespace emend
