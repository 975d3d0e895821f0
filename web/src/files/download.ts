// Download: all that the command line needs to give the page's answer.

import { zipSync } from "fflate";
import { download } from "../dom";
import { complain, notify } from "../panels/notice";
import type { Work } from "../work/work";
import { baseName, inArchive, isAbsolute, laidOut } from "./paths";

export function stemOf({ name }: Work): string {
  return baseName(name).replace(/\.\w+$/, "");
}

export function downloadRules(work: Work): void {
  if (work.files.length === 0 && work.name === baseName(work.name)) {
    download(work.name, "application/toml", work.text);
    return;
  }
  const { files } = laidOut(work.name, work.text, work.files);
  const archive = zipSync(Object.fromEntries(files.map((it) => [inArchive(it.name), it.bytes])));
  const name = `${stemOf(work)}.zip`;
  download(name, "application/zip", new Uint8Array(archive));
  const fixed = files.find((file) => isAbsolute(file.name));
  if (fixed) complain(`The command line will look for ${fixed.name} there, and not in ${name}.`);
  else notify(`${name} has the rules and their files. Unpack it, and run the commands there.`);
}
