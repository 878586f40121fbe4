#pragma once

#include <optional>
#include <stop_token>

#include "engine/learn/search/edit_space.h"
#include "engine/logic/sample.h"

namespace emend {

// The last resort, when no small repair is found: deletes each rule of an output that decides a
// case wrongly, and grows new rules for the cases that are left. It fails only on a fixed rule,
// on cases that contradict each other, or if it would take very many edits.
std::optional<Revision> Rebuild(const EditSpace& space, const Sample& sample,
                                const std::stop_token& stop);

}  // namespace emend
