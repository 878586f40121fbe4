#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/logic/table.h"
#include "engine/session/specification.h"

namespace emend {

// A specification once its files have been read.
struct Subject {
  static Expected<Subject> Read(Specification specification);

  const Theory& theory() const { return document.theory(); }

  Document document;  // With the extra inputs and the table's columns.
  Settings settings;
  std::optional<FitOptions> fit;
  std::string table_name;
  Table table;  // Beside an oracle, only the rows that can be facts.
  std::vector<std::string> notes;
};

}  // namespace emend
