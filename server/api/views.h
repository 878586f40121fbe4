#pragma once

#include "emend/v1/service.pb.h"
#include "server/sessions/session_copy.h"

namespace emend {

// What the API shows of a session. A session may be shown over an older one.

void Show(const std::string& id, const Summary& summary, v1::Session& out);
void ShowWithoutSignature(const SessionCopy& copy, v1::SessionView view, v1::Session& out);
void ShowWhole(const SessionCopy& copy, v1::SessionView view, v1::Session& out);

void Show(const std::string& question_id, const Decision& decision, v1::Receipt& out);
void Show(const CaseReport& report, const Theory& theory, v1::EvaluateResponse& out);

}  // namespace emend
