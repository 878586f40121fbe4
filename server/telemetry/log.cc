#include "server/telemetry/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace emend {
namespace {

constexpr std::array<std::string_view, 5> kLevelNames = {"debug", "info", "warning", "error",
                                                         "off"};
constexpr std::size_t kMaxValueBytes = 1000;

std::string Quoted(std::string_view text) {
  return nlohmann::json(text.substr(0, kMaxValueBytes))
      .dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Expected<Log> Log::AtLevel(std::string_view name) {
  const auto* found = std::ranges::find(kLevelNames, name);
  if (found == kLevelNames.end()) {
    return Fail(Code::kInvalidArgument, "BAD_OPTION",
                "the log level has to be debug, info, warning, error or off, not " + Quoted(name));
  }
  Log log;
  log.level_ = static_cast<Level>(found - kLevelNames.begin());
  log.logger_ =
      std::make_shared<spdlog::logger>("emend", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  log.logger_->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v})",
                           spdlog::pattern_time_type::utc);
  return log;
}

void Log::Write(Level level, std::string_view message, std::initializer_list<Field> fields) const {
  if (level < level_) return;
  std::string line = "\"level\":" + Quoted(kLevelNames[static_cast<int>(level)]) +
                     ",\"message\":" + Quoted(message);
  for (const auto& [name, value] : fields) {
    if (!value.empty()) line += "," + Quoted(name) + ":" + Quoted(value);
  }
  logger_->log(spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace emend
