// Files that are dropped on the page, or chosen.

import { button, element, find } from "../dom";
import type { HeldFile } from "../engine/source";
import { complain } from "./notice";

/** The engine's own limit for a scenario. */
const MOST_BYTES = 16 << 20;

export interface Arrival extends HeldFile {
  /** Its text, if it is TOML. */
  text: string | undefined;
}

/** Like the engine, and unlike `Blob.text`, a `FileReader` heeds the mark of a UTF-16 file. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

async function read(file: File): Promise<Arrival[]> {
  const { name, size } = file;
  if (!/\.(toml|txt|csv|tsv|json|xls[xmb]?|ods)$/i.test(name)) {
    complain(`${name} is not a scenario or a table: give TOML, CSV, JSON or a workbook.`);
  } else if (size > MOST_BYTES) {
    complain(`${name} is larger than the limit of 16 MiB: check that it is the right file.`);
  } else {
    try {
      const text = /\.(toml|txt)$/i.test(name) ? await textOf(file) : undefined;
      return [{ name, text, bytes: new Uint8Array(await file.arrayBuffer()) }];
    } catch {
      complain(`${name} could not be read: check that it is a file that you may open.`);
    }
  }
  return [];
}

export function acceptFiles(receive: (files: Arrival[]) => void): void {
  const take = async (files: File[]) => receive((await Promise.all(files.map(read))).flat());
  const chooser = find<HTMLInputElement>("chooser");
  find("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    void take([...(chooser.files ?? [])]);
    chooser.value = "";
  };

  // Taken on the way down, before the editor can paste a dropped file into the text.
  const on = (type: "dragover" | "dragleave" | "drop") => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      find("drop").hidden = type !== "dragover";
      if (type === "drop") void take([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { capture: true });
  };
  on("dragover");
  on("dragleave");
  on("drop");
}

export function listFiles(files: HeldFile[], remove: (file: HeldFile) => void): void {
  const chip = (file: HeldFile) => {
    const cross = button("quiet", () => remove(file), "×");
    cross.ariaLabel = `Remove ${file.name}`;
    return element("li", {}, element("span", {}, file.name), cross);
  };
  find("files").replaceChildren(...files.map(chip));
}
