#include "engine/text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "engine/text/limits.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kExcerptReach = 40;  // Characters on each side of the place.

bool IsContinuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

bool IsControl(char32_t code) {
  return (code < ' ' && (code < '\t' || code > '\r')) || (code >= 0x7F && code < 0xA0);
}

// Valid UTF-8 without control characters. Each becomes one character, so excerpts stay aligned.
std::string Masked(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character next = FirstCharacter(text);
    if (!next.valid || IsControl(next.code)) {
      shown += '?';
    } else {
      shown += next.code < ' ' ? " " : text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return shown;
}

std::string Excerpt(std::string_view before, std::string_view after) {
  std::size_t start = before.size();
  for (std::size_t kept = 0; start > 0 && kept < kExcerptReach;) {
    if (!IsContinuation(before[--start])) ++kept;
  }
  const std::string left = (start > 0 ? "..." : "") + Masked(before.substr(start));
  return fmt::format("  {}{}\n  {}^", left, Abridge(after, kExcerptReach),
                     std::string(DisplayWidth(left), ' '));
}

std::string WithThousands(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace

Expected<void> CheckText(const TextFile& file) {
  const std::string_view text = file.content;
  if (text.size() > kMaxFileBytes) return Fail(LimitError(file, kMaxFileBytes >> 20, "MiB"));
  if (text.starts_with("PK\3\4")) {
    return Fail({.reason = "NOT_UTF8",
                 .message = "this is a workbook or a zip archive, not text; save a table as CSV",
                 .position = {.file = file.name}});
  }
  for (Offset at = 0; at < text.size();) {
    if ((text[at] >= ' ' && text[at] <= '~') || (text[at] >= '\t' && text[at] <= '\r')) {
      ++at;
      continue;
    }
    const Character next = FirstCharacter(text.substr(at));
    if (!next.valid || next.code == 0) {
      return Fail(ErrorAt(file, at, "NOT_UTF8", "this is not UTF-8 text; save the file as UTF-8"));
    }
    if (IsControl(next.code)) {
      return Fail(SyntaxErrorAt(file, at,
                                fmt::format("the control character U+{:04X} is not text; remove it",
                                            static_cast<unsigned>(next.code))));
    }
    at += next.size;
  }
  return {};
}

Expected<void> CheckLineEnds(const TextFile& file) {
  const std::string_view text = file.content;
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) {
      return Fail(SyntaxErrorAt(
          file, at, "this line ends in a carriage return alone; save the file with LF or CRLF"));
    }
  }
  return {};
}

std::string FormatWord(const TextFile& file) {
  if (!file.format.empty()) return FoldCase(file.format.substr(file.format.starts_with('.')));
  const auto dot = file.name.rfind('.');
  return dot == std::string::npos ? "" : FoldCase(file.name.substr(dot + 1));
}

Offset StartOfText(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

Offset StartOfLine(std::string_view text, Offset at) {
  const auto previous = text.substr(0, at).rfind('\n');
  return previous == std::string_view::npos ? std::min(at, StartOfText(text)) : previous + 1;
}

Offset EndOfLine(std::string_view text, Offset at) {
  const auto end = text.find('\n', at);
  if (end == std::string_view::npos) return text.size();
  return end > at && text[end - 1] == '\r' ? end - 1 : end;
}

Offset StartOfNextLine(std::string_view text, Offset at) {
  const auto end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::string_view LineEndOf(std::string_view text) {
  return text.substr(EndOfLine(text, 0)).starts_with('\r') ? "\r\n" : "\n";
}

int LineCounter::LineAt(Offset at) {
  line_ += std::ranges::count(Span{counted_, at}.In(text_), '\n');
  counted_ = at;
  return line_;
}

Error ErrorAt(const TextFile& file, Offset at, std::string reason, std::string message) {
  const std::string_view text = file.content;
  const std::string_view before = Span{StartOfLine(text, at), at}.In(text);
  const std::string_view after = Span{at, EndOfLine(text, at)}.In(text);
  const int column = before.size() - std::ranges::count_if(before, IsContinuation) + 1;
  return {.reason = std::move(reason),
          .message = std::move(message),
          .position = {file.name, LineCounter(text).LineAt(at), column, Excerpt(before, after)}};
}

Error SyntaxErrorAt(const TextFile& file, Offset at, std::string message) {
  return ErrorAt(file, at, "SYNTAX_ERROR", std::move(message));
}

Error LimitError(const TextFile& file, std::size_t limit, std::string_view what) {
  return {.code = Code::kResourceExhausted,
          .reason = kLimitExceeded,
          .message = fmt::format("the file is past the limit of {} {}", WithThousands(limit), what),
          .position = {.file = file.name}};
}

Error LimitErrorAt(const TextFile& file, Offset at, std::size_t limit, std::string_view what) {
  Error error = LimitError(file, limit, what);
  error.position = ErrorAt(file, at, {}, {}).position;
  return error;
}

std::optional<std::size_t> ParseCount(std::string_view digits) {
  std::size_t count = std::numeric_limits<std::size_t>::max();
  const auto end = std::from_chars(digits.begin(), digits.end(), count).ptr;
  if (digits.empty() || end != digits.end()) return std::nullopt;
  return count;
}

std::string Abridge(std::string_view text, std::size_t characters) {
  std::size_t end = 0;
  for (; end < text.size() && characters > 0; --characters) {
    end += FirstCharacter(text.substr(end)).size;
  }
  return Masked(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

}  // namespace emend
