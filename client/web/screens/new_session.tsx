import { Code } from "@connectrpc/connect";
import { useState } from "preact/hooks";
import { type Api, type Problem, toProblem } from "../api/client";
import { EXAMPLES } from "../model/examples";
import { sessionFragment } from "../model/route";
import { Alert, Name, Sentence } from "../parts/basics";
import { Editor } from "../parts/editor";
import { FileButton, useDrop } from "../parts/files";
import { useStored } from "../parts/hooks";

const MOST_FILE_BYTES = 64 * 2 ** 20;
/** A larger file is sent without being shown. */
const MOST_EDITED_BYTES = 2 ** 19;
const TABLE_NAME = /\.(csv|tsv|cxt|ctx)$/i;
const FORMATS = { rules: "Rule language", pl: "Prolog", dimacs: "DIMACS", bnet: "BoolNet" };

/** A file goes to the server as its bytes, so its encoding and line ends are judged there. */
interface Upload {
  name: string;
  content: Uint8Array;
}

export function NewSession({ api }: { api: Api }) {
  const [draft, setDraft] = useStored("tab", "draft", { name: "pasted.rules", text: "" });
  const [untouched, setUntouched] = useState<Upload>();
  const [table, setTable] = useState<Upload>();
  const [fitOnly, setFitOnly] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const [starting, setStarting] = useState(false);

  const edit = (name: string, text: string, file?: Upload) => {
    setDraft({ name, text });
    setUntouched(file);
    setProblem(undefined);
  };
  const take = async (file: File, asTable = TABLE_NAME.test(file.name)) => {
    const refuse = (why: string) =>
      setProblem({ code: Code.InvalidArgument, reason: "", message: `${file.name} ${why}` });
    if (file.size > MOST_FILE_BYTES) return refuse("is larger than the limit of 64 MiB.");
    const bytes = await file.arrayBuffer().catch(() => refuse("cannot be read."));
    if (!bytes) return;
    const upload = { name: file.name, content: new Uint8Array(bytes) };
    if (asTable) {
      setTable(upload);
      setProblem(undefined);
    } else {
      edit(file.name, file.size > MOST_EDITED_BYTES ? "" : await file.text(), upload);
    }
  };
  const dragging = useDrop(take);

  const start = async (event: Event) => {
    event.preventDefault();
    if (starting) return;
    setStarting(true);
    const rules = untouched ?? { name: draft.name, content: new TextEncoder().encode(draft.text) };
    const specification = { rules, examples: table, fit: table && fitOnly ? {} : undefined };
    try {
      const { session } = await api.createSession({ specification });
      edit("pasted.rules", "");
      if (session) location.hash = sessionFragment(session.id);
    } catch (thrown) {
      setProblem(toProblem(thrown));
    }
    setStarting(false);
  };

  const tooLongToShow = untouched !== undefined && untouched.content.length > MOST_EDITED_BYTES;

  const position = problem?.position;
  return (
    <form class={dragging ? "card dropping" : "card"} onSubmit={start}>
      <h1>Repair rules that are nearly right</h1>
      <p class="muted">Answer a few questions, and get back your own file with the fewest edits.</p>
      <div class="spread">
        <RulesName name={draft.name} onRename={(name) => edit(name, draft.text)} />
        <FileButton label="Open a rule file" onFile={(file) => take(file, false)} />
      </div>
      <Editor
        text={draft.text}
        placeholder={
          tooLongToShow
            ? `${draft.name} is loaded. It is too long to show here.`
            : "Paste your rules, or drop a file anywhere on this page.\n\ncup := stable & liftable"
        }
        fault={position?.file === draft.name && !tooLongToShow ? position : undefined}
        onInput={(text) => edit(text && !tooLongToShow ? draft.name : pastedName(draft.name), text)}
      />
      {problem && <ProblemAlert problem={problem} />}
      <Examples text={draft.text} onChoose={edit} />
      {table && (
        <TableOptions
          name={table.name}
          fitOnly={fitOnly}
          onFitOnly={setFitOnly}
          onRemove={() => setTable(undefined)}
        />
      )}
      <div class="spread">
        <FileButton label="Add a table of known cases" onFile={(file) => take(file, true)} />
        <button type="submit" class="primary" disabled={!untouched && !draft.text.trim()}>
          {starting ? "Starting…" : "Start"}
        </button>
      </div>
    </form>
  );
}

function Examples(props: { text: string; onChoose: (name: string, text: string) => void }) {
  const chosen = EXAMPLES.find(({ text }) => text === props.text);
  return (
    <>
      <p class="examples">
        <span class="muted">Or try an example:</span>
        {EXAMPLES.map(({ title, name, text }) => (
          <button key={name} type="button" class="chip" onClick={() => props.onChoose(name, text)}>
            {title}
          </button>
        ))}
      </p>
      {chosen && <p class="panel">{chosen.slips}</p>}
    </>
  );
}

interface TableOptionsProps {
  name: string;
  fitOnly: boolean;
  onFitOnly: (fitOnly: boolean) => void;
  onRemove: () => void;
}

function TableOptions({ name, fitOnly, onFitOnly, onRemove }: TableOptionsProps) {
  return (
    <div class="panel">
      <p class="spread">
        <span>
          <Name>{name}</Name> answers what it can before you are asked.
        </span>
        <button type="button" class="quiet" onClick={onRemove}>
          Remove the table
        </button>
      </p>
      <label class="check">
        <input type="checkbox" checked={fitOnly} onChange={() => onFitOnly(!fitOnly)} />
        Ask nobody: fit the rules to the table, which may hold wrong rows
      </label>
    </div>
  );
}

function pastedName(name: string): string {
  return name.startsWith("pasted.") ? name : "pasted.rules";
}

/** A file's name gives its format. Pasted text is named after the format chosen for it. */
function RulesName({ name, onRename }: { name: string; onRename: (name: string) => void }) {
  if (name !== pastedName(name)) return <Name>{name}</Name>;
  return (
    <select aria-label="Format" value={name} onChange={(e) => onRename(e.currentTarget.value)}>
      {Object.entries(FORMATS).map(([extension, title]) => (
        <option key={extension} value={`pasted.${extension}`}>
          {title}
        </option>
      ))}
    </select>
  );
}

function ProblemAlert({ problem: { message, position } }: { problem: Problem }) {
  return (
    <Alert>
      {position && position.line > 0 && (
        <strong>
          <bdi>{position.file}</bdi>, line {position.line}:{" "}
        </strong>
      )}
      <Sentence>{message}</Sentence>
      {position?.excerpt && <pre>{position.excerpt}</pre>}
    </Alert>
  );
}
