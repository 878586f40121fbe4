import { useEffect, useState } from "preact/hooks";

export function FileButton({ label, onFile }: { label: string; onFile: (file: File) => void }) {
  const choose = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (file) onFile(file);
    input.value = ""; // So that the same file, once corrected, can be chosen again.
  };
  return (
    <label class="file-button">
      {label}
      <input type="file" onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}

/** Takes files dropped anywhere on the page. Returns whether one hovers over it. */
export function useDrop(onFile: (file: File) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") for (const file of event.dataTransfer.files) onFile(file);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragging;
}
