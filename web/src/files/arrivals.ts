// Files that are dropped on the page, or chosen. A folder or an archive stands for the files in it.

import { unzipSync } from "fflate";
import { find } from "../dom";
import type { HeldFile } from "../engine/source";
import { complain } from "../panels/notice";
import { baseName } from "./paths";
import { filesIn, isHidden, type Listed } from "./walk";

/** The engine's own limit for a scenario. */
const MOST_BYTES = 16 << 20;
const MOST_IN_ALL = 64 << 20;
const MOST_FILES = 500;

const KNOWN = /\.(toml|txt|csv|tsv|tab|json|xls[xmb]?|ods)$/i;

type Receiver = (files: HeldFile[]) => Promise<void>;

/** Why nothing of what was dropped is taken. */
class Unwanted extends Error {}

/** A file, or the files of a folder. */
type Item = File | AsyncGenerator<Listed>;

/** One drop. */
class Delivery {
  readonly files: HeldFile[] = [];
  readonly strangers: string[] = [];
  private seen = 0;
  private bytes = 0;

  async takeFile(file: File, name = file.name): Promise<void> {
    const isArchive = name === file.name && /\.zip$/i.test(name);
    if (!isArchive && !this.admits(name, file.size)) {
      if (name === file.name) this.strangers.push(name);
      return;
    }
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (isArchive) this.unpack(name, bytes);
      else this.files.push({ name, bytes });
    } catch (error) {
      if (error instanceof Unwanted) throw error;
      throw new Unwanted(`${name} could not be read: check that it is a file that you may open.`);
    }
  }

  private unpack(archive: string, bytes: Uint8Array): void {
    const files = unzipSync(bytes, {
      filter: ({ name, originalSize }) =>
        !isHidden(baseName(name)) && this.admits(name, originalSize),
    });
    for (const [name, inner] of Object.entries(files)) {
      this.files.push({ name: `${archive.slice(0, -4)}/${name}`, bytes: new Uint8Array(inner) });
    }
  }

  private admits(name: string, size: number): boolean {
    this.seen += 1;
    if (this.seen > MOST_FILES || (KNOWN.test(name) && this.bytes + size > MOST_IN_ALL)) {
      throw new Unwanted("That is more than the limit of 500 files or 64 MiB: drop fewer.");
    }
    if (!KNOWN.test(name)) return false;
    if (size > MOST_BYTES) {
      throw new Unwanted(
        `${name} is larger than the limit of 16 MiB: check that it is the right file.`,
      );
    }
    this.bytes += size;
    return true;
  }
}

async function deliver(items: Item[], receive: Receiver): Promise<void> {
  const delivery = new Delivery();
  try {
    for (const item of items) {
      if (item instanceof File) await delivery.takeFile(item);
      else for await (const [path, file] of item) await delivery.takeFile(file, path);
    }
  } catch (error) {
    const unread = "That folder could not be read: drop the files that are in it.";
    return complain(error instanceof Unwanted ? error.message : unread);
  }
  const { files, strangers } = delivery;
  if (files.length > 0) await receive(files);
  if (strangers.length > 0 || files.length === 0) {
    const what = strangers[0] ? `${strangers[0]} is not a` : "That has no";
    complain(`${what} scenario or table: give TOML, CSV, JSON or a workbook.`);
  }
}

export function acceptFiles(receive: Receiver): void {
  // One drop is dealt with before the next, which may be the file that it lacks.
  let dealing = Promise.resolve();
  const take = (items: Item[]) => {
    dealing = dealing
      .then(() => deliver(items, receive))
      .catch((error) => complain(`That could not be opened (${error}).`));
  };
  const chooser = find<HTMLInputElement>("chooser");
  find("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    if (files.length > 0) take(files);
    chooser.value = "";
  };

  const dropped = (item: DataTransferItem) => filesIn(item) ?? item.getAsFile() ?? [];
  // Taken on the way down, before the editor can paste a dropped file into the text.
  const on = (type: "dragover" | "dragleave" | "drop") => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      find("drop").hidden = type !== "dragover";
      if (type === "drop") take([...event.dataTransfer.items].flatMap(dropped));
    };
    addEventListener(type, listener, { capture: true });
  };
  on("dragover");
  on("dragleave");
  on("drop");
}
