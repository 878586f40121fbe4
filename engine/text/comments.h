#pragma once

#include <string_view>

#include "engine/text/patch.h"

namespace emend {

struct CommentSyntax {
  char line = '#';
  bool blocks = false;  // Whether there are /* these */ too.
  char quote = '"';     // Of names, in which neither begins a comment.
};

// Adds to patches whose spans hold comments what it takes to keep those, as near their place as
// they can stand. The spans must begin and end between tokens.
Patches KeepComments(std::string_view text, CommentSyntax syntax, Patches patches);

}  // namespace emend
