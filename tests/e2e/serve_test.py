"""emend serve and its clients: signals, ports, tokens, TLS and links."""

import http.client
import json
import re
import signal
import ssl
import unittest
from typing import Any
from urllib.parse import urlsplit

from harness import CUP, CUP_TARGET, ProgramTest, read_until, session_in

TOKEN = "a-token-that-is-long-enough-to-be-safe"


def call(link: str, method: str, request: object, trust: ssl.SSLContext | None = None) -> Any:
    """A unary call as the page makes it, with the link's token if it has one."""
    host = urlsplit(link).netloc
    connection = (
        http.client.HTTPSConnection(host, context=trust) if trust
        else http.client.HTTPConnection(host)
    )
    headers = {"Content-Type": "application/json"}
    if token := re.search(r"token=([^&]+)", link):
        headers["Authorization"] = f"Bearer {token[1]}"
    connection.request("POST", f"/emend.v1.RevisionService/{method}", json.dumps(request), headers)
    response = json.load(connection.getresponse())
    connection.close()
    return response


class ServeTest(ProgramTest):
    def test_settings_come_from_the_environment_and_loopback_uses_no_proxy(self) -> None:
        self.env |= {"EMEND_JOURNAL": "team.db", "http_proxy": "http://127.0.0.1:1", "no_proxy": ""}
        _, self.env["EMEND_SERVER"] = self.serve()
        session = self.report(CUP_TARGET)["session"]
        del self.env["EMEND_SERVER"]
        self.assertIn(session, self.emend("sessions list").stdout)
        self.assertFalse((self.folder / "state").exists())

    def test_a_flag_beats_its_variable_and_other_commands_have_none(self) -> None:
        self.env |= {"EMEND_JOURNAL": "env.db", "EMEND_AUTHOR": "env", "EMEND_MAX_SESSIONS": "x"}
        session = self.report(f"{CUP_TARGET} --journal flag.db --author flag")["session"]
        shown = self.report(f"sessions show {session} --journal flag.db")
        self.assertEqual(shown["facts"][0]["author"], "flag")
        self.assertFalse((self.folder / "env.db").exists())

    def test_a_flag_beats_the_variable_of_its_rival(self) -> None:
        _, address = self.serve(f"--journal off --token {TOKEN}")
        self.env |= {"EMEND_SERVER": address, "EMEND_TLS": "1", "EMEND_TOKEN_FILE": "missing"}
        remote = f"--plain-text --token={TOKEN}"
        self.report(f"{CUP_TARGET} --journal off --token={TOKEN}")
        session = self.report(f"{CUP_TARGET} {remote}")["session"]
        listed = self.emend(f"sessions list {remote}").stdout.splitlines()[1:]
        self.assertEqual([line.split()[0] for line in listed], [session])

    def test_web_against_a_server_without_a_page_leaves_no_session(self) -> None:
        server = self.start("serve --listen 127.0.0.1:0 --http off --journal off")
        self.env["EMEND_SERVER"] = read_until(server.stdout, "\n").split()[1]
        self.assertNotIn("resume", self.fails(f"{CUP} --web", 3, "has no page"))
        self.assertIn("no sessions", self.emend("sessions list").stderr)

    def test_a_port_in_use_is_an_error(self) -> None:
        _, address = self.serve("--journal off")
        for flags in (f"--listen {address} --http off", f"--listen 127.0.0.1:0 --http {address}"):
            self.fails(f"serve {flags} --journal off", 3, f"{address}.*in use")

    def test_sigterm_ends_it_cleanly_and_a_waiting_client_carries_on(self) -> None:
        server, address = self.serve()
        client = self.start(f"{CUP} --server {address}")
        read_until(client.stderr, "on cases: ")
        server.send_signal(signal.SIGTERM)
        self.assertEqual(server.wait(), 0)
        self.fails(f"sessions list --server {address}", 3, "no emend server answers.*refused")
        assert client.stdin
        client.stdin.write("y\n")
        client.stdin.flush()
        read_until(client.stderr, "Waiting for the server")
        self.serve(listen=address)
        result, rest = client.communicate()
        self.assertIn("1 question", result)
        self.assertNotIn("Question", rest)

    def test_the_loser_of_a_race_is_told(self) -> None:
        _, self.env["EMEND_SERVER"] = self.serve("--journal off")
        self.env["EMEND_TLS"] = "false"
        slow = self.start(f"{CUP} --author 'first labeller'")
        [session] = re.findall(r"in session (\w+)", read_until(slow.stderr, "on cases: "))
        self.emend(f"resume {session} --author 'second labeller'", 1, "t\nquit\n")
        told = slow.communicate("y\nquit\n")[1]
        self.assertRegex(told, "(?s)did not count: second labeller answered.*Should cup hold")

    def test_beyond_loopback_it_needs_a_token_and_tls(self) -> None:
        self.fails("serve --listen 0.0.0.0:0 --http off", 2, "token")
        self.fails(f"serve --listen 0.0.0.0:0 --http off --token {TOKEN}", 2, "--behind-proxy")

    def test_web_prints_a_link_and_the_result_of_what_is_done_there(self) -> None:
        run = self.start(f"{CUP} --web --json")
        read_until(run.stderr, "questions:\n")
        link = read_until(run.stderr, "\n").strip()
        session = call(link, "ListSessions", {})["sessions"][0]["id"]
        self.assertIn(session, link)
        question = call(link, "WaitSession", {"sessionId": session})["session"]["question"]
        answer = {"questionId": question["id"], "accept": {}}
        call(link, "AnswerQuestion", {"sessionId": session, "answer": answer})
        self.assertEqual(json.loads(read_until(run.stdout, "\n"))["basis"], "accepted")
        self.assertIn("csv", call(link, "ExportFacts", {"sessionId": session}))
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(), 0)


class SecuredTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.make_certificate("cert.pem")
        self.write("token", TOKEN + "\n")
        secrets = "--token-file token --tls-cert cert.pem --tls-key key.pem"
        self.server, address = self.serve(secrets)
        self.bare = f"--server {address}"
        self.flags = f"{self.bare} --tls-ca cert.pem --token-file token"

    def make_certificate(self, name: str) -> None:
        self.shell(*(
            "openssl req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj "
            f"/CN=emend -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out {name}").split())

    def test_it_takes_both_the_token_and_the_certificate(self) -> None:
        self.assertEqual(self.report(f"{CUP_TARGET} {self.flags}")["basis"], "proved")
        self.make_certificate("other.pem")
        for flags, cause in {
            "--tls-ca cert.pem": "token",
            "--tls-ca cert.pem --token wrong": "token",
            "--token-file token": "no emend server answers .* without TLS",
            "--token-file token --tls-ca other.pem": "no emend server answers .* with TLS",
        }.items():
            self.fails(f"{CUP_TARGET} {self.bare} {flags}", 3, cause)

    def test_a_link_opens_one_session_until_it_is_revoked(self) -> None:
        flags = f"{self.bare} --tls-ca cert.pem --token {TOKEN}"
        stopped = self.emend(f"{CUP} {flags}", 1, "quit\n").stderr
        session = session_in(stopped)
        link = self.emend(f"sessions link {session} {self.flags}").stdout.strip()
        trust = ssl.create_default_context(cafile=self.folder / "cert.pem")
        self.assertIn("session", call(link, "GetSession", {"sessionId": session}, trust))
        self.assertEqual(call(link, "ListSessions", {}, trust)["code"], "permission_denied")
        self.emend(f"sessions revoke {session} {self.flags}")
        self.assertNotIn("session", call(link, "GetSession", {"sessionId": session}, trust))
        self.server.terminate()
        self.assertNotIn(TOKEN, stopped + link + "".join(self.server.communicate()))


if __name__ == "__main__":
    unittest.main()
