#include "engine/text/lexer.h"

#include <fmt/core.h>

#include <utility>

#include "engine/text/unicode.h"

namespace emend {

Lexer::Lexer(const TextFile& file) : file_(file), text_(file.content), at_(StartOfText(text_)) {}

void Lexer::Advance() {
  previous_end_ = at_;
  token_ = Scan();
  span_.end = at_;
}

bool Lexer::Take(Token token) {
  if (token_ != token) return false;
  Advance();
  return true;
}

Error Lexer::Unexpected(std::string_view expected) const {
  if (token_ == Token::kBad) return SyntaxErrorAt(file_, span_.begin, complaint_);
  if (IsAllSpace(word())) {
    return SyntaxErrorAt(file_, previous_end_,
                         fmt::format("expected {}, but the {} ends here", expected,
                                     span_.empty() ? "file" : "line"));
  }
  return SyntaxErrorAt(file_, span_.begin,
                       fmt::format("expected {}, but found '{}'", expected, Abridge(word())));
}

bool Lexer::SkipIf(std::string_view prefix) {
  // Most tries fail at the first byte, which is far cheaper to compare.
  if (!rest().starts_with(prefix.front()) || !rest().starts_with(prefix)) return false;
  Skip(prefix.size());
  return true;
}

void Lexer::SkipSpaces() { Skip(SpacesLength(rest())); }

Token Lexer::ScanQuoted() {
  const char quote = text_[at_++];
  for (bool escaped = false; at_ < text_.size() && text_[at_] != '\n'; ++at_) {
    if (!escaped && text_[at_] == quote) {
      ++at_;
      return Token::kName;
    }
    escaped = !escaped && text_[at_] == '\\';
  }
  return Bad("this quote is not closed on its line");
}

Token Lexer::Bad(std::string complaint) {
  complaint_ = std::move(complaint);
  return Token::kBad;
}

std::optional<Token> Lexer::ScanForeign(std::span<const ForeignSign> signs) {
  for (const auto& [sign, advice] : signs) {
    if (SkipIf(sign)) return Bad(fmt::format("unexpected '{}'; {}", sign, advice));
  }
  return std::nullopt;
}

Token Lexer::BadCharacter(std::string_view advice) {
  const Character next = FirstCharacter(rest());
  Skip(next.size);
  const std::string code =
      next.size > 1 ? fmt::format(" (U+{:04X})", static_cast<unsigned>(next.code)) : "";
  return Bad(fmt::format("unexpected character '{}'{}{}{}", scanned(), code,
                         advice.empty() ? "" : "; ", advice));
}

}  // namespace emend
