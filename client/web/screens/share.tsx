import { useState } from "preact/hooks";
import { pageAddress, toProblem } from "../api/client";
import { Alert, HeadingWithBack } from "../parts/basics";
import { useSession } from "../parts/context";
import { useFetched } from "../parts/hooks";

export function Share({ onBack }: { onBack: () => void }) {
  const { live } = useSession();
  const request = { sessionId: live.id };
  const { value: link, problem } = useFetched(live.id, () => live.api.createLink(request));
  const [revoked, setRevoked] = useState(false);
  const [failure, setFailure] = useState("");
  const revoke = () =>
    live.api.revokeLinks(request).then(
      () => setRevoked(true),
      (thrown) => setFailure(toProblem(thrown).message),
    );
  const [copied, setCopied] = useState(false);
  const copy = (text: string) =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setFailure("Copy the link by hand."),
    );
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (
    <article class="card">
      <HeadingWithBack onBack={onBack}>Share this session</HeadingWithBack>
      {(problem || failure) && <Alert>{problem?.message ?? failure}</Alert>}
      {revoked && <p role="status">No earlier link to this session works any more.</p>}
      {link && !revoked && (
        <>
          <p class="muted">
            Whoever has this link can answer and change answers
            {link.token ? ", in this session only." : "."}
            {isLocal && " Its address works only on this computer."}
          </p>
          <input
            type="text"
            aria-label="Link"
            readOnly
            value={pageAddress() + link.path}
            onFocus={(event) => event.currentTarget.select()}
          />
          <div class="actions">
            <button type="button" class="primary" onClick={() => copy(pageAddress() + link.path)}>
              {copied ? "Copied" : "Copy the link"}
            </button>
            {link.token && (
              <button type="button" onClick={revoke}>
                Revoke all links
              </button>
            )}
          </div>
        </>
      )}
    </article>
  );
}
