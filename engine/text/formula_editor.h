#pragma once

#include <memory>
#include <utility>

#include "engine/text/draft.h"
#include "engine/text/format.h"
#include "engine/text/formula_patcher.h"

namespace emend {

// The editor of a format with formulas. It runs `Reviser(manuscript, revision).Run()`.
template <typename Reviser>
class FormulaEditor final : public Editor {
 public:
  FormulaEditor(Layout layout, Style style)
      : layout_(std::move(layout)), style_(std::move(style)) {}

  Patches Revise(std::string_view text, const Theory& theory,
                 const Revision& revision) const override {
    const Speller speller(theory, style_, text, layout_);
    const Manuscript manuscript = {text, theory, layout_, speller};
    return Reviser(manuscript, revision).Run();
  }

 private:
  Layout layout_;
  Style style_;
};

template <typename Reviser>
ParsedFile WithEditor(const TextFile& file, PlacedTheory read, const Style& usual) {
  Style style = usual.AsIn(file.content, read.theory, read.layout);
  return {std::move(read.theory),
          std::make_unique<FormulaEditor<Reviser>>(std::move(read.layout), std::move(style))};
}

}  // namespace emend
