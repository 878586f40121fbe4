#include "engine/text/comments.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace emend {
namespace {

class CommentKeeper {
 public:
  CommentKeeper(std::string_view text, CommentSyntax syntax)
      : text_(text), syntax_(syntax), line_end_(LineEndOf(text)) {}

  Patches Run(Patches patches) && {
    SortPatches(patches);
    Offset done = 0;
    for (Patch& patch : patches) {
      PlaceWaiting({done, std::max(done, patch.span.begin)});
      done = std::max(done, patch.span.end);
      Rescue(patch);
      result_.push_back(std::move(patch));
    }
    PlaceWaiting({done, static_cast<Offset>(text_.size())});
    return std::move(result_);
  }

 private:
  // The first comment that begins in a span, or an empty span at its end.
  Span FirstComment(Span span) const {
    bool quoted = false;
    for (Offset at = span.begin; at < span.end; ++at) {
      if (text_[at] == syntax_.quote) {
        quoted = !quoted;
      } else if (quoted) {
        if (text_[at] == '\\') ++at;
      } else if (text_[at] == syntax_.line) {
        return {at, EndOfLine(text_, at)};
      } else if (syntax_.blocks && text_.substr(at).starts_with("/*")) {
        return {at, static_cast<Offset>(text_.find("*/", at + 2) + 2)};
      }
    }
    return {span.end, span.end};
  }

  // At the start of a line the comments get lines of their own. Elsewhere they wait for its end.
  void Rescue(Patch& patch) {
    Span comment = FirstComment(patch.span);
    if (comment.empty()) return;
    const auto indent = IndentBefore(text_, patch.span.begin);
    std::string lines;
    for (; !comment.empty(); comment = FirstComment({comment.end, patch.span.end})) {
      if (indent) {
        lines += fmt::format("{}{}{}", comment.In(text_), line_end_, *indent);
      } else {
        waiting_ += fmt::format("{}{}", waiting_.empty() ? "" : line_end_, comment.In(text_));
      }
    }
    patch.text.insert(0, lines);
  }

  void PlaceWaiting(Span kept) {
    if (waiting_.empty() || kept.In(text_).find('\n') == std::string_view::npos) return;
    const Span comment = FirstComment({kept.begin, EndOfLine(text_, kept.begin)});
    result_.push_back({{comment.begin, comment.begin},
                       comment.empty() ? " " + waiting_ : waiting_.append(line_end_)});
    waiting_.clear();
  }

  std::string_view text_;
  CommentSyntax syntax_;
  std::string_view line_end_;
  std::string waiting_;
  Patches result_;
};

}  // namespace

Patches KeepComments(std::string_view text, CommentSyntax syntax, Patches patches) {
  return CommentKeeper(text, syntax).Run(std::move(patches));
}

}  // namespace emend
