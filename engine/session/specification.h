#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/text/document.h"

namespace emend {

// What a restart can change.
struct Settings {
  std::string algorithm = "auto";
  std::uint64_t seed = 0;
  int max_questions = 0;  // 0 means no limit.

  bool operator==(const Settings&) const = default;
};

struct ExtraInput {
  std::string name;
  std::vector<std::string> values;  // None for a Boolean input.

  bool operator==(const ExtraInput&) const = default;
};

struct FitOptions {
  bool exact = false;
  int folds = 0;

  bool operator==(const FitOptions&) const = default;
};

// What a session is asked to repair. It never changes.
struct Specification {
  TextFile rules;
  Settings settings;
  std::vector<ExtraInput> extra_inputs;
  std::optional<TextFile> examples;
  std::optional<FitOptions> fit;            // If set, nobody is asked.
  std::vector<std::uint64_t> path_digests;  // Only kept for the client.

  bool operator==(const Specification&) const = default;
};

}  // namespace emend
