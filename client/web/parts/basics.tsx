import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { HOME } from "../model/route";

/** A user's own word. Its direction does not spill into the sentence around it. */
export function Name({ children }: { children: string }) {
  return <bdi class="name">{children}</bdi>;
}

/** Takes the focus when it appears, so that a screen reader reads it and Tab goes on from it. */
export function Heading({ children }: { children: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}

export function TopBar(props: { linksHome?: boolean; children?: ComponentChildren }) {
  const Brand = props.linksHome ? "a" : "span";
  return (
    <header class="top-bar">
      <Brand class="brand" href={props.linksHome ? HOME : undefined}>
        <img src="icon.svg" alt="" width="24" height="24" />
        <span>emend</span>
      </Brand>
      {props.children}
    </header>
  );
}

export function Alert({ children }: { children: ComponentChildren }) {
  return (
    <div class="notice refusal" role="alert">
      {children}
    </div>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

/** What it holds is not rendered, or fetched, until it is opened. */
export function Fold({ summary, open = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

/** Asks for one line of text, and nothing else. */
export function Prompt(props: {
  label: string;
  action: string;
  secret?: boolean;
  initial?: string;
  onSubmit: (text: string) => void;
}) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    const text = field.current?.value.trim();
    if (text) props.onSubmit(text);
  };
  const kind = props.secret
    ? ({ type: "password", pattern: "\\s*[!-~]+\\s*" } as const)
    : ({ type: "text", autocomplete: "name", maxLength: 60 } as const);
  return (
    <form class="prompt" onSubmit={submit}>
      <label>
        {props.label}
        <input ref={field} defaultValue={props.initial} required {...kind} />
      </label>
      <button type="submit" class="primary">
        {props.action}
      </button>
    </form>
  );
}
