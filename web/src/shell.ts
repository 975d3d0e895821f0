// Commands to paste, quoted as `src/report/shell.rs` quotes them.

/** A file's name as one word of a command, for the shells of Windows or else for those of Unix. */
export function fileWord(
  name: string,
  isWindows = navigator.userAgent.includes("Windows"),
): string {
  const word = name.startsWith("-") ? `./${name}` : name;
  if (/^[\p{L}\d_./-]+$/u.test(word)) return word;
  if (!isWindows) return `'${word.replaceAll("'", "'\\''")}'`;
  // The Command Prompt knows only double quotes, but PowerShell would expand these between them.
  return /[$`"“”„]/.test(word) ? `'${word.replace(/['‘’‚‛]/g, "$&$&")}'` : `"${word}"`;
}
