#pragma once

#include <google/protobuf/descriptor.h>
#include <grpcpp/grpcpp.h>

#include <stop_token>

namespace emend {

struct Backend;

// Reactors only move messages. Each deletes itself when gRPC is done with it.
using Reactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

Reactor* NewUnaryReactor(Backend& backend, const grpc::CallbackServerContext& context,
                         const google::protobuf::MethodDescriptor& method);
Reactor* NewReviseReactor(Backend& backend, const grpc::CallbackServerContext& context,
                          const std::stop_token& shutdown);

}  // namespace emend
