// A whole client, built against the installed library.

#include <emend/revise.h>
#include <emend/test_server.h>

#include <iostream>

namespace client = emend::client;

// It can label cases, and leaves it to the server to test the result.
class Doorman : public client::Oracle {
  client::ErrorOr<emend::v1::Answer> Ask(const emend::v1::Session& session) override {
    if (!session.question().has_membership()) return client::DontKnow();
    const emend::v1::Case& guest = session.question().membership().case_();
    const bool admit = client::Holds(guest, "adult") && client::Holds(guest, "ticket");
    return client::Labelled({{"admit", admit}});
  }
};

int main() {
  emend::v1::Specification specification;
  specification.mutable_rules()->set_content("admit := adult & ticket & necktie\n");
  client::TestServer server;
  Doorman oracle;
  const auto session = server.Connect().and_then([&](const client::Connection& connection) {
    return client::Revise(connection, specification, oracle);
  });
  std::cout << (session ? session->result().revised_text() : session.error().message());
  return session ? 0 : 1;
}
