#pragma once

#include <span>
#include <string_view>

namespace emend::http {

struct PageFile {
  std::string_view name;
  std::string_view content;
};

// The bundle of client/web. Its definition is written by cmake/embed_page.cmake.
std::span<const PageFile> PageFiles();

}  // namespace emend::http
