#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/text_file.h"

namespace emend {

// Neighbouring lines that change, without their line ends.
struct Hunk {
  int line = 0;  // The first removed line, or the line before which the added ones go.
  std::vector<std::string> removed;
  std::vector<std::string> added;

  bool operator==(const Hunk&) const = default;
};

struct Rewrite {
  std::string text;
  std::vector<Hunk> diff;
};

// Text to put in the place of a span, which is empty for an insertion.
struct Patch {
  Span span;
  std::string text;
  bool adds_lines = false;  // Whole ones, which go before any change to the line at their place.
};

using Patches = std::vector<Patch>;

// Puts patches in the order of the text. Other insertions at one place keep their order.
void SortPatches(Patches& patches);
Rewrite ApplyPatches(std::string_view text, Patches patches);

// The spaces before a place, if nothing else stands before it on its line.
std::optional<std::string_view> IndentBefore(std::string_view text, Offset at);

// Makes patches of whole statements, in a text whose last line has a line end.
class LinePatcher {
 public:
  // `comment` begins a comment that runs to the end of its line.
  LinePatcher(std::string_view text, char comment)
      : text_(text), line_end_(LineEndOf(text)), comment_(comment) {}

  // Takes its lines with it, unless something else stands on them.
  Patch Remove(Span statement) const;
  // Puts a line after a statement, indented like it.
  Patch InsertAfter(Span statement, std::string_view line) const;
  Patch InsertAt(Offset line_start, std::string_view line) const;
  Patch Append(std::string_view line) const { return InsertAt(text_.size(), line); }

 private:
  Offset PastSpaces(Offset at) const;
  bool AtLineEnd(Offset at) const { return text_[at] == '\n' || text_[at] == '\r'; }

  std::string_view text_;
  std::string_view line_end_;
  char comment_;
};

}  // namespace emend
