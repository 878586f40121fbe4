#include "engine/text/names.h"

#include "engine/logic/nearest.h"
#include "engine/text/text_file.h"

namespace emend {

std::optional<std::string> NearestName(std::string_view name,
                                       std::span<const std::string> candidates) {
  return Nearest(name, candidates, /*reach=*/(name.size() + 1) / 3);
}

std::string DidYouMean(std::string_view name, std::span<const std::string> candidates) {
  const auto nearest = NearestName(name, candidates);
  return nearest ? "; did you mean '" + Abridge(*nearest) + "'?" : "";
}

}  // namespace emend
