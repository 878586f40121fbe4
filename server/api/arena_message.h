#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>

namespace emend {

// A message whose parts share a few blocks of memory and are freed together. A single answer or
// question then takes one allocation, and a batch a handful. Assigning a part from elsewhere
// copies it, and replacing a part frees nothing.
template <typename Message>
class ArenaMessage {
 public:
  // The message is empty, and of the prototype's type.
  explicit ArenaMessage(const Message& prototype = Message::default_instance())
      : arena_(OptionsFor(first_block_)), message_(*prototype.New(&arena_)) {}

  Message& get() { return message_; }

 private:
  using Block = std::array<char, 1792>;

  static google::protobuf::ArenaOptions OptionsFor(Block& first) {
    google::protobuf::ArenaOptions options;
    options.initial_block = first.data();
    options.initial_block_size = first.size();
    options.max_block_size = std::size_t{64} << 10;
    return options;
  }

  alignas(std::max_align_t) Block first_block_;
  google::protobuf::Arena arena_;
  Message& message_;
};

}  // namespace emend
