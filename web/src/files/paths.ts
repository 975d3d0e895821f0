// Files' paths, as the loader takes them.

import type { HeldFile } from "../engine/source";

const ABSOLUTE = /^([a-z]:)?[/\\]+/i;

export function isAbsolute(path: string): boolean {
  return ABSOLUTE.test(path);
}

export function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/** A path without the detours of `.` and `..`. */
export function tidy(path: string): string {
  const steps: string[] = [];
  for (const step of path.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  return (path.startsWith("/") ? "/" : "") + steps.join("/");
}

/** The path of what the file at `includer` calls `written`. */
export function beside(includer: string, written: string): string {
  const folder = includer.slice(0, includer.lastIndexOf("/") + 1);
  return tidy(written.startsWith("/") ? written : folder + written);
}

/** Whether two paths agree as far back as both go. A browser is not told a dropped file's folder. */
export function couldBe(one: string, other: string): boolean {
  const backwards = (path: string) =>
    path
      .normalize()
      .toLowerCase()
      .split(/[/\\]/)
      .filter((step) => !/^\.{0,2}$/.test(step))
      .reverse();
  const known = backwards(other);
  return backwards(one).every((step, at) => step === (known[at] ?? step));
}

/** A path that stays inside an archive, whatever a stranger's link has called the file. */
export function inArchive(path: string): string {
  return tidy(`/${path.replace(ABSOLUTE, "").replaceAll("\\", "/")}`).replace(/^(\/\.\.)*\//, "");
}

/**
 * A scenario and its files, under the paths that they have in a download. Where they reach out of
 * the scenario's folder with `..`, it is put so deep that all of them stay inside.
 */
export function laidOut(name: string, text: string, held: HeldFile[]) {
  const climbs = held.map((file) => tidy(file.name).split("/").lastIndexOf("..") + 1);
  const home = "scenario/".repeat(Math.max(0, ...climbs));
  const own = { name: home + name, bytes: new TextEncoder().encode(text) };
  const files = held.map((file) => ({ ...file, name: beside(home, file.name) }));
  return { name: own.name, files: [...files, own] };
}
