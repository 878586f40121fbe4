export * from "../generated/emend/v1/error_pb";
export * from "../generated/emend/v1/evidence_pb";
export * from "../generated/emend/v1/question_pb";
export * from "../generated/emend/v1/result_pb";
export * from "../generated/emend/v1/service_pb";
export * from "../generated/emend/v1/session_pb";
