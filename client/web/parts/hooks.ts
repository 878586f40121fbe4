import { useEffect, useState } from "preact/hooks";
import { type Problem, toProblem } from "../api/client";
import { load, type Scope, save } from "../api/storage";

/** State that outlasts a reload. The key must not change while the component lives. */
export function useStored<T>(scope: Scope, key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => load<T>(scope, key) ?? initial);
  const store = (next: T) => {
    save(scope, key, next);
    setValue(next);
  };
  return [value, store];
}

export interface Fetched<T> {
  /** The latest to arrive, which may be for an earlier key. */
  value?: T;
  /** Whether the value is for the present key. */
  fresh: boolean;
  problem?: Problem;
}

const RETRY_MS = 2000;

/** Fetches whenever the key changes, and again after a failure. */
export function useFetched<T>(key: string, fetch: (signal: AbortSignal) => Promise<T>): Fetched<T> {
  const [arrived, setArrived] = useState<{ key: string; value: T }>();
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => {
    const outdated = new AbortController();
    const attempt = async () => {
      if (outdated.signal.aborted) return;
      try {
        const value = await fetch(outdated.signal);
        if (outdated.signal.aborted) return;
        setArrived({ key, value });
        setProblem(undefined);
      } catch (thrown) {
        if (outdated.signal.aborted) return;
        setProblem(toProblem(thrown));
        setTimeout(attempt, RETRY_MS);
      }
    };
    void attempt();
    return () => outdated.abort();
  }, [key]);
  return { value: arrived?.value, fresh: arrived?.key === key, problem };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title;
  }, [title]);
}

/** Counts the periods for which the page has been visible. */
export function useTicks(periodMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((n) => n + 1), periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
  return ticks;
}
