#include "client/io/screen.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "client/io/text.h"
#include "proto/convert/error.h"

namespace emend::client {
namespace {

constexpr auto kTick = std::chrono::milliseconds(200);
constexpr auto kQuietBeforeProgress = std::chrono::milliseconds(500);
constexpr std::size_t kWidestParagraph = 100;

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string_view Escape(Style style) {
  switch (style) {
    case Style::kStrong:
      return "\x1b[1m";
    case Style::kFaint:
      return "\x1b[2m";
    case Style::kRemoved:
      return "\x1b[31m";
    case Style::kAdded:
      return "\x1b[32m";
    case Style::kWarning:
      return "\x1b[1;33m";
    default:
      return "";
  }
}

}  // namespace

Screen::Screen(std::FILE* file)
    : file_(file),
      is_terminal_(isatty(fileno(file)) == 1 && Variable("TERM") != "dumb"),
      has_colour_(is_terminal_ && Variable("NO_COLOR").empty()) {}

Screen::~Screen() { EndProgress(); }

void Screen::Line(std::string_view text, Style style) { Write(text, style, "\n"); }

void Screen::Paragraph(std::string_view lead, std::string_view text, Style style) {
  const std::size_t width = std::min(Width(), kWidestParagraph);
  const std::string indent(lead.size(), ' ');
  while (is_terminal_ && lead.size() + text.size() > width && lead.size() < width) {
    std::size_t cut = text.rfind(' ', width - lead.size());
    if (cut == std::string_view::npos) cut = text.find(' ');
    if (cut == std::string_view::npos) break;
    Line(fmt::format("{}{}", lead, text.substr(0, cut)), style);
    text.remove_prefix(cut + 1);
    lead = indent;
  }
  Line(fmt::format("{}{}", lead, text), style);
}

void Screen::Complain(const v1::Error& error, std::string_view lead) {
  std::istringstream lines(ToString(FromProto(error)));
  for (std::string line; std::getline(lines, line); lead = "") {
    Line(fmt::format("{}{}", lead, line));
  }
}

void Screen::Prompt(std::string_view text) {
  EndProgress();
  Write(text, Style::kStrong, " ");
}

void Screen::Write(std::string_view text, Style style, std::string_view end) {
  const std::string_view escape = has_colour_ ? Escape(style) : "";
  const std::string bytes =
      fmt::format("{}{}{}{}", escape, Printable(text), escape.empty() ? "" : "\x1b[0m", end);
  const std::lock_guard lock(mutex_);
  EraseProgress();
  quiet_since_ = Clock::now();
  std::fputs(bytes.c_str(), file_);
  if (is_terminal_) std::fflush(file_);
}

void Screen::ShowProgress(std::string text) {
  if (!is_terminal_) return;
  const std::lock_guard lock(mutex_);
  if (progress_.empty()) quiet_since_ = Clock::now();
  progress_ = std::move(text);
  if (ticker_.joinable()) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) { DrawProgress(stop); });
}

void Screen::EndProgress() {
  const std::lock_guard lock(mutex_);
  progress_.clear();
  EraseProgress();
}

void Screen::EraseProgress() {
  if (!std::exchange(progress_drawn_, false)) return;
  std::fputs("\r\x1b[K", file_);
  std::fflush(file_);
}

void Screen::DrawProgress(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!never_.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); })) {
    const auto quiet = Clock::now() - quiet_since_;
    if (progress_.empty() || quiet < kQuietBeforeProgress) continue;
    const std::string line =
        fmt::format("[{} s] {}", quiet / std::chrono::seconds(1), Printable(progress_));
    std::fputs(fmt::format("\r{}\x1b[K", Head(line, Width() - 4)).c_str(), file_);
    std::fflush(file_);
    progress_drawn_ = true;
  }
}

std::size_t Screen::Width() const {
  constexpr std::size_t kUsual = 80;
  constexpr std::size_t kNarrowest = 20;
  winsize size{};
  if (!is_terminal_ || ioctl(fileno(file_), TIOCGWINSZ, &size) != 0) return kUsual;
  return size.ws_col < kNarrowest ? kUsual : size.ws_col;
}

}  // namespace emend::client
