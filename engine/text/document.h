#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/edit.h"
#include "engine/logic/error.h"
#include "engine/logic/theory.h"

namespace emend {

// A user's file, as it was sent.
struct TextFile {
  std::string name;
  std::string format;  // Empty: by the name's extension, or else the default.
  std::string content;

  bool operator==(const TextFile&) const = default;
};

// Neighbouring lines that change, without their line ends.
struct Hunk {
  int line = 0;  // The first removed line, or the line before which the added ones go.
  std::vector<std::string> removed;
  std::vector<std::string> added;

  bool operator==(const Hunk&) const = default;
};

struct Rewrite {
  std::string text;
  std::vector<Hunk> diff;
};

struct EditDescription {
  int line = 0;      // For a new rule, the line that it follows.
  std::string text;  // Such as: delete `colour=white` from the rule for cup
};

// A rule file in any format: its theory, and what it takes to give the text back with only the
// edited places changed. Immutable and cheap to copy.
class Document {
 public:
  static Expected<Document> Read(TextFile file);

  // The same file, with the inputs that it lacks added after its own. Fails if a name is of
  // another kind here, or is defined here.
  Expected<Document> WithInputs(const Vocabulary& more) const;

  const TextFile& file() const;
  std::string_view format_name() const;
  const Theory& theory() const;
  Expressiveness expressiveness() const;

  // The file with the edits made. Without edits it comes back byte for byte.
  Rewrite Revise(const Revision& revision) const;
  // The same theory in the rule language, whatever the file's format.
  std::string ReviseAsRules(const Revision& revision) const;
  EditDescription Describe(const Edit& edit) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace emend
