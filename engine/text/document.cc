#include "engine/text/document.h"

#include <fmt/core.h>

#include <utility>

#include "engine/text/format.h"

namespace emend {

struct Document::Source {
  TextFile file;
  const Format* format;
  std::unique_ptr<const Editor> editor;
};

Expected<Document> Document::Read(TextFile file) {
  const auto format = FormatOf(file);
  if (!format) return Fail(format.error());
  auto parsed = CheckText(file).and_then([&] { return CheckLineEnds(file); }).and_then([&] {
    return (*format)->parse(file);
  });
  if (!parsed) return Fail(std::move(parsed.error()));
  Document document;
  document.theory_ = std::make_shared<Theory>(std::move(parsed->theory));
  document.source_ =
      std::make_shared<Source>(Source{std::move(file), *format, std::move(parsed->editor)});
  return document;
}

Expected<Document> Document::WithInputs(const Vocabulary& more) const {
  for (const Concept& each : theory_->concepts()) {
    if (each.role == Role::kDefinition && more.FindInput(each.name)) {
      return Fail(Code::kInvalidArgument, "NAME_CONFLICT",
                  fmt::format("'{}' is defined by a rule in {}, so it cannot also be an input",
                              Abridge(each.name), file().name.empty() ? "the file" : file().name));
    }
  }
  auto vocabulary = std::make_shared<Vocabulary>(theory_->vocabulary());
  if (auto merged = vocabulary->Merge(more); !merged) return Fail(merged.error());
  if (vocabulary->size() == theory_->vocabulary().size()) return *this;
  for (AtomId atom = theory_->vocabulary().size(); atom < vocabulary->size(); ++atom) {
    if (!CanName(*vocabulary, atom)) {
      return CannotExpress(*source_->format,
                           fmt::format("the input '{}'; convert the rules to a .rules file first",
                                       Abridge(vocabulary->Name(atom))));
    }
  }
  Document wider = *this;
  wider.theory_ = std::make_shared<Theory>(theory_->Over(std::move(vocabulary)));
  return wider;
}

const TextFile& Document::file() const { return source_->file; }
std::string_view Document::format_name() const { return source_->format->name; }
const Theory& Document::theory() const { return *theory_; }
Expressiveness Document::expressiveness() const { return source_->format->expressiveness; }

bool Document::CanName(const Vocabulary& vocabulary, AtomId atom) const {
  return source_->format->can_name(vocabulary, atom);
}

}  // namespace emend
