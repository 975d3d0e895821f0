// The files in a dropped folder. Browsers have two ways to list them.

/** A file, and its path from the folder's own name on. */
export type Listed = [path: string, file: File];

/** Folders have hidden files, and the locks that spreadsheets keep. */
export function isHidden(name: string): boolean {
  return /^(\.|~\$)/.test(name);
}

async function* inEntry(folder: FileSystemDirectoryEntry): AsyncGenerator<Listed> {
  const reader = folder.createReader();
  const more = () => new Promise<FileSystemEntry[]>((...end) => reader.readEntries(...end));
  for (let some = await more(); some.length > 0; some = await more()) {
    for (const entry of some.filter(({ name }) => !isHidden(name))) {
      if (entry.isDirectory) yield* inEntry(entry as FileSystemDirectoryEntry);
      else {
        const file = new Promise<File>((...end) => (entry as FileSystemFileEntry).file(...end));
        yield [entry.fullPath.slice(1), await file];
      }
    }
  }
}

async function* inHandle(
  opening: FileSystemDirectoryHandle | Promise<FileSystemDirectoryHandle>,
  above = "",
): AsyncGenerator<Listed> {
  const folder = await opening;
  const path = `${above}${folder.name}/`;
  for await (const [name, handle] of folder) {
    if (isHidden(name)) continue;
    if (handle.kind === "directory") yield* inHandle(handle, path);
    else yield [path + name, await handle.getFile()];
  }
}

/** Nothing if it is no folder. It must be asked while the drop's event lasts. */
export function filesIn(item: DataTransferItem): AsyncGenerator<Listed> | undefined {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return undefined;
  // Chrome cannot read entries on a page that was opened from disk, and only Chrome has handles.
  const chrome = item as { getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle> };
  const handle = chrome.getAsFileSystemHandle?.();
  return handle ? inHandle(handle) : inEntry(entry as FileSystemDirectoryEntry);
}
