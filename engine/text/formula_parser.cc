#include "engine/text/formula_parser.h"

#include <fmt/core.h>

#include "engine/text/limits.h"

namespace emend {

Expected<NodeId> FormulaParser::Parse() {
  frames_.clear();
  operands_.clear();
  negations_.clear();
  PushFrame(Token::kEndOfStatement);
  for (;;) {
    const auto more = ReadOperand().and_then([&] { return ReadOperator(); });
    if (!more) return Fail(more.error());
    if (!*more) return operands_.back();
  }
}

void FormulaParser::PushFrame(Token opener) {
  const std::size_t mark = operands_.size();
  frames_.push_back({opener, lexer_.span().begin, negations_.size(), mark, mark, mark, mark});
}

Expected<void> FormulaParser::ReadOperand() {
  for (;;) {
    const Token token = lexer_.token();
    const Offset at = lexer_.span().begin;
    if (token == Token::kNot) {
      negations_.push_back(at);
      lexer_.Advance();
    } else if (token == Token::kOpen || token == Token::kNotCall || token == Token::kAtLeast) {
      if (auto opened = ReadOpener(); !opened) return opened;
    } else {
      return ReadLeaf();
    }
    if (frames_.size() - 1 > kMaxNesting ||
        negations_.size() - frames_.back().first_negation > kMaxNesting) {
      return Fail(LimitErrorAt(lexer_.file(), at, kMaxNesting, "levels of nesting"));
    }
  }
}

Expected<void> FormulaParser::ReadOpener() {
  PushFrame(lexer_.token());
  lexer_.Advance();
  Frame& frame = frames_.back();
  if (frame.opener != Token::kAtLeast) return {};
  const auto threshold = ParseCount(lexer_.word());
  if (!threshold || *threshold > kMaxLiterals) {
    return Fail(lexer_.Unexpected("how many conditions must hold, as in atleast(2, a, b, c)"));
  }
  frame.threshold = *threshold;
  frame.number = lexer_.span();
  lexer_.Advance();
  if (!lexer_.Take(Token::kComma)) return Fail(lexer_.Unexpected("',' and the conditions"));
  return {};
}

Expected<void> FormulaParser::ReadLeaf() {
  const Token token = lexer_.token();
  Mention mention = {.name = lexer_.span()};
  if (lexer_.Take(Token::kTrue) || lexer_.Take(Token::kFalse)) {
    operands_.push_back(draft_.AddConstant(token == Token::kTrue, mention.name));
    return {};
  }
  if (!lexer_.Take(Token::kName)) return Fail(lexer_.Unexpected("a condition"));
  if (lexer_.Take(Token::kEquals)) {
    mention.value = lexer_.span();
    if (!lexer_.Take(Token::kName)) return Fail(lexer_.Unexpected("a value after '='"));
  }
  operands_.push_back(draft_.AddLeaf(mention));
  return {};
}

Expected<bool> FormulaParser::ReadOperator() {
  for (;;) {
    ApplyNegations();
    const Token token = lexer_.token();
    const Token opener = frames_.back().opener;
    ReduceBefore(token);
    if (auto within = draft_.CheckLimits(lexer_.previous_end()); !within) {
      return Fail(within.error());
    }
    if (token == Token::kAnd && opener == Token::kNotCall) {
      return Fail(SyntaxErrorAt(lexer_.file(), lexer_.span().begin,
                                "a negation takes one argument; write not((a, b)) or \\+ (a, b)"));
    }
    if (token == Token::kAnd || token == Token::kXor || token == Token::kOr ||
        (token == Token::kComma && opener == Token::kAtLeast)) {
      lexer_.Advance();
      return true;
    }
    if (frames_.size() == 1) return false;
    if (token != Token::kClose) return Fail(Unclosed());
    CloseFrame();
  }
}

void FormulaParser::CloseFrame() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  const Span span = {frame.begin, lexer_.span().end};
  lexer_.Advance();
  if (frame.opener == Token::kAtLeast) {
    const NodeId gate = draft_.AddGate(Op::kAtLeast, std::span(operands_).subspan(frame.arguments),
                                       frame.threshold);
    draft_.place(gate) = {span, span, frame.number};
    operands_.resize(frame.arguments);
    operands_.push_back(gate);
  } else if (frame.opener == Token::kNotCall) {
    operands_.back() = draft_.Negate(operands_.back(), span);
  } else {
    draft_.place(operands_.back()).outer = span;
  }
}

void FormulaParser::ApplyNegations() {
  for (; negations_.size() > frames_.back().first_negation; negations_.pop_back()) {
    operands_.back() = draft_.Negate(operands_.back(), {negations_.back(), lexer_.previous_end()});
  }
}

void FormulaParser::ReduceBefore(Token token) {
  if (token == Token::kAnd) return;
  Frame& frame = frames_.back();
  Reduce(Op::kAnd, frame.and_mark);
  if (token != Token::kXor) {
    Reduce(Op::kXor, frame.xor_mark);
    if (token != Token::kOr) {
      Reduce(Op::kOr, frame.or_mark);
      frame.or_mark = operands_.size();
    }
    frame.xor_mark = operands_.size();
  }
  frame.and_mark = operands_.size();
}

void FormulaParser::Reduce(Op op, std::size_t mark) {
  if (operands_.size() - mark < 2) return;
  const NodeId gate = draft_.AddGate(op, std::span(operands_).subspan(mark));
  operands_.resize(mark);
  operands_.push_back(gate);
}

Error FormulaParser::Unclosed() const {
  const TextFile& file = lexer_.file();
  const Offset opened = frames_.back().begin;
  switch (lexer_.token()) {
    case Token::kEndOfStatement:
    case Token::kEndOfFile:
      return SyntaxErrorAt(file, opened, "this bracket is never closed");
    case Token::kArrow:
      return SyntaxErrorAt(file, lexer_.span().begin,
                           "'->' cannot stand inside brackets; write !a | b for a -> b");
    default:
      return lexer_.Unexpected(fmt::format("an operator, or ')' for the bracket opened on line {}",
                                           LineCounter(file.content).LineAt(opened)));
  }
}

}  // namespace emend
