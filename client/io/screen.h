#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "emend/v1/error.pb.h"

namespace emend::client {

enum class Style { kPlain, kStrong, kFaint, kRemoved, kAdded, kWarning };

// All text for people goes through here, so that no name or message can steer the terminal. Colour
// and progress appear only on a terminal. Thread safe.
class Screen {
 public:
  explicit Screen(std::FILE* file);
  ~Screen();

  void Line(std::string_view text = "", Style style = Style::kPlain);
  // Breaks the text at spaces to fit a terminal. Later lines are indented as far as `lead` reaches.
  void Paragraph(std::string_view lead, std::string_view text, Style style = Style::kPlain);
  // With its place and excerpt, if it has them.
  void Complain(const v1::Error& error, std::string_view lead = "");
  // Ends the progress line, and leaves the cursor after the text.
  void Prompt(std::string_view text);

  // One line that is shown, with the time taken, once nothing has been printed for a moment.
  void ShowProgress(std::string text);
  void EndProgress();

 private:
  using Clock = std::chrono::steady_clock;

  void Write(std::string_view text, Style style, std::string_view end);
  void EraseProgress();
  void DrawProgress(const std::stop_token& stop);
  std::size_t Width() const;

  std::FILE* const file_;
  const bool is_terminal_;
  const bool has_colour_;

  std::mutex mutex_;
  std::condition_variable_any never_;
  std::string progress_;
  bool progress_drawn_ = false;
  Clock::time_point quiet_since_ = Clock::now();
  std::jthread ticker_;
};

}  // namespace emend::client
