#include "proto/convert/error.h"

#include <utf8proc.h>

#include <string_view>

namespace emend {
namespace {

// gRPC drops a call whose trailers pass 8 KiB. They hold the message three times, once of them
// percent-encoded.
constexpr std::size_t kMaxMessageBytes = 1000;
constexpr std::size_t kMaxExcerptBytes = 600;
constexpr std::size_t kMaxFileBytes = 300;

constexpr std::string_view kErrorType = "type.googleapis.com/emend.v1.Error";

// A message may quote a user's bytes, and a proto string that is not UTF-8 cannot be parsed.
std::string ValidPrefix(std::string_view text, std::size_t max_bytes) {
  std::string valid;
  while (!text.empty() && valid.size() < max_bytes) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &character);
    valid += length > 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(length > 0 ? length : 1);
  }
  return text.empty() ? valid : valid + "...";
}

}  // namespace

v1::Error ToProto(const Error& error) {
  v1::Error proto;
  proto.set_code(static_cast<int>(error.code));
  proto.set_reason(error.reason);
  proto.set_message(ValidPrefix(error.message, kMaxMessageBytes));
  if (error.position != Position{}) {
    v1::Position& position = *proto.mutable_position();
    position.set_file(ValidPrefix(error.position.file, kMaxFileBytes));
    position.set_line(error.position.line);
    position.set_column(error.position.column);
    position.set_excerpt(ValidPrefix(error.position.excerpt, kMaxExcerptBytes));
  }
  return proto;
}

Error FromProto(const v1::Error& error) {
  const v1::Position& position = error.position();
  return {static_cast<Code>(error.code()),
          error.reason(),
          error.message(),
          {position.file(), position.line(), position.column(), position.excerpt()}};
}

std::string StatusDetailsOf(const v1::Error& error) {
  v1::StatusDetails status;
  status.set_code(error.code());
  status.set_message(error.message());
  google::protobuf::Any& detail = *status.add_details();
  detail.set_type_url(std::string(kErrorType));
  detail.set_value(error.SerializeAsString());
  return status.SerializeAsString();
}

Error FromStatus(int code, const std::string& message, const std::string& details) {
  v1::StatusDetails status;
  if (status.ParseFromString(details)) {
    v1::Error error;
    for (const google::protobuf::Any& detail : status.details()) {
      if (detail.UnpackTo(&error)) return FromProto(error);
    }
  }
  return {.code = static_cast<Code>(code), .message = message};
}

}  // namespace emend
