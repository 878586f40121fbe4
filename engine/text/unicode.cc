#include "engine/text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace emend {
namespace {

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool IsAscii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

bool CategoryIn(char32_t code, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category >= first && category <= last;
}

}  // namespace

Character FirstCharacter(std::string_view text) {
  if (IsAscii(text.front())) return {static_cast<char32_t>(text.front()), 1, true};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(Bytes(text), text.size(), &code);
  if (size < 0) return {};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size), true};
}

bool IsLetterOrDigit(char32_t code) {
  if (code < 0x80) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') ||
           (code >= '0' && code <= '9');
  }
  return CategoryIn(code, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) ||
         CategoryIn(code, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

bool IsUpperCase(char32_t code) { return utf8proc_category(code) == UTF8PROC_CATEGORY_LU; }

bool IsMark(char32_t code) {
  return code >= 0x80 && CategoryIn(code, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME);
}

bool IsSpace(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == U'\u200B' || code == U'\uFEFF' ||
         CategoryIn(code, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

std::size_t SpacesLength(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const Character next = FirstCharacter(text.substr(length));
    if (!IsSpace(next.code) || next.code == '\n' || next.code == '\r') break;
    length += next.size;
  }
  return length;
}

bool IsAllSpace(std::string_view text) {
  while (!text.empty()) {
    const Character next = FirstCharacter(text);
    if (!IsSpace(next.code)) return false;
    text.remove_prefix(next.size);
  }
  return true;
}

std::string_view Trim(std::string_view text) {
  std::size_t begin = text.size();
  std::size_t end = text.size();
  for (std::size_t at = 0; at < text.size();) {
    const Character next = FirstCharacter(text.substr(at));
    if (!IsSpace(next.code)) {
      begin = std::min(begin, at);
      end = at + next.size;
    }
    at += next.size;
  }
  return text.substr(begin, end - begin);
}

std::string FoldCase(std::string_view text) {
  if (std::ranges::all_of(text, IsAscii)) {
    std::string folded(text);
    for (char& c : folded) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    return folded;
  }
  // Sorting marks takes quadratic time, so long texts, which are no names, are left alone.
  constexpr std::size_t kLongestName = 1024;
  if (text.size() > kLongestName) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(
      Bytes(text), text.size(), &bytes,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

std::size_t DisplayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character next = FirstCharacter(text);
    width += utf8proc_charwidth(next.code);
    text.remove_prefix(next.size);
  }
  return width;
}

}  // namespace emend
