import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useSession } from "./context";
import { KeyButton } from "./keys";

// Longer than a double press or click, and shorter than reading a question.
const GLANCE_MS = 500;
// Whoever is overtaken was about to press a key for the question that has gone.
const SECOND_LOOK_MS = 1500;

interface Guard {
  ready: boolean;
  /** Runs the action if ready. A press that comes too early starts the wait again. */
  pass: (action: () => void) => void;
}

/** Lets no answer through until `subject` has been on the screen for a moment. */
export function useGuard(subject: string): Guard {
  const { session, busy, overtaken } = useSession();
  const shown = [subject, session.question?.id, session.revision, busy, overtaken].join();
  const [seen, setSeen] = useState("");
  const [earlyPresses, setEarlyPresses] = useState(0);
  useEffect(() => {
    setSeen("");
    const timer = setTimeout(() => setSeen(shown), overtaken ? SECOND_LOOK_MS : GLANCE_MS);
    return () => clearTimeout(timer);
  }, [shown, earlyPresses]);
  const ready = seen === shown && !busy;
  return { ready, pass: (action) => (ready ? action() : setEarlyPresses(earlyPresses + 1)) };
}

export interface Choice {
  label: ComponentChildren;
  shortcut: string;
  tone?: "yes" | "no" | "primary";
  choose: () => void;
}

interface ChoicesProps {
  choices: Choice[];
  /** Names the step, if a question has several. */
  step?: string;
  /** In place of taking back the session's last change. */
  onUndo?: () => void;
}

/** The answers to what is on the screen, and undo. */
export function Choices({ choices, step = "", onUndo }: ChoicesProps) {
  const { live, session } = useSession();
  const { ready, pass } = useGuard(step);
  const canUndo = onUndo !== undefined || session.revision > 0n;
  return (
    <div class={choices.length > 0 ? "choices docked" : "choices"}>
      {choices.map(({ label, shortcut, tone, choose }) => (
        <KeyButton
          key={shortcut}
          class={`choice ${tone ?? ""}`}
          shortcut={shortcut}
          dimmed={!ready}
          onPress={() => pass(choose)}
        >
          {label}
        </KeyButton>
      ))}
      <KeyButton
        class="choice undo"
        shortcut="U"
        dimmed={!ready || !canUndo}
        onPress={() => canUndo && pass(onUndo ?? (() => live.undo()))}
      >
        Undo
      </KeyButton>
    </div>
  );
}
