#pragma once

#include "emend/v1/service.pb.h"
#include "server/api/backend.h"
#include "server/api/handler.h"

namespace emend {

// Carries out a WaitSession call, holding no thread. The contract is that of Handler::Call.
void StartWait(Backend& backend, const Grant& grant, std::stop_token gone,
               const v1::WaitSessionRequest& request, v1::WaitSessionResponse& response,
               Handler::Done done);

}  // namespace emend
