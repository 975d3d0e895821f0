// All that a user has made, and its form in a link or a saved page.

import type { HeldFile } from "../engine/source";

export interface Pin {
  /** The `nth` number, from 0, of the value at `path`. */
  path: string;
  nth: number;
  min: number;
  max: number;
  step: number;
}

export interface Work {
  name: string;
  text: string;
  files: HeldFile[];
  pins: Pin[];
  seed: number;
  trials: number;
}

/** The format of what `stringify` writes. */
const VERSION = 1;
export const MOST_TRIALS = 1_000_000_000;

export function newWork(name: string, text: string): Work {
  return { name, text, files: [], pins: [], seed: 1, trials: 100_000 };
}

export function toBase64(bytes: Uint8Array): string {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 8_192) {
    pieces.push(String.fromCharCode(...bytes.subarray(at, at + 8_192)));
  }
  return btoa(pieces.join(""));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const decoded = atob(text);
  const bytes = new Uint8Array(decoded.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = decoded.charCodeAt(at);
  return bytes;
}

/** Whether two give the same answer, and have the same sliders. */
export function isSame(one: Work, other: Work): boolean {
  const rest = ({ name, text, files, pins, seed, trials }: Work) => {
    const sliders = pins.map(({ path, nth, min, max, step }) => [path, nth, min, max, step]);
    const names = files.map((file) => file.name);
    return JSON.stringify([name, text.replace(/\r\n?/g, "\n"), names, sliders, seed, trials]);
  };
  const isAlike = (bytes: Uint8Array, others: Uint8Array | undefined) =>
    bytes === others ||
    (bytes.length === others?.length && bytes.every((it, at) => it === others[at]));
  return (
    rest(one) === rest(other) &&
    one.files.every(({ bytes }, at) => isAlike(bytes, other.files[at]?.bytes))
  );
}

/** `parse` passes over `extras`, so that any release can open the work. */
export function stringify(work: Work, extras: object = {}): string {
  const files = work.files.map(({ name, bytes }) => ({ name, bytes: toBase64(bytes) }));
  return JSON.stringify({ version: VERSION, ...work, files, ...extras });
}

function checked<Value>(value: Value, isSound: boolean): Value {
  if (!isSound) throw new Error("this is not a scenario that the playground wrote");
  return value;
}

/** Anyone can write a link, so nothing in it is taken on trust. */
export function parse(json: string): Work {
  const text = (value: string) => checked(value, typeof value === "string");
  const number = (value: number) => checked(value, Number.isFinite(value));
  const whole = (value: number, least: number, most = Number.MAX_SAFE_INTEGER) =>
    checked(value, Number.isInteger(value) && least <= value && value <= most);
  const stored = JSON.parse(json);
  checked(stored, stored.version === VERSION);
  return {
    name: text(stored.name),
    text: text(stored.text),
    files: stored.files.map((file: { name: string; bytes: string }) => ({
      name: text(file.name),
      bytes: fromBase64(text(file.bytes)),
    })),
    pins: stored.pins.slice(0, 100).map((pin: Pin) => ({
      path: text(pin.path),
      nth: whole(pin.nth, 0),
      min: number(pin.min),
      max: number(pin.max),
      step: checked(number(pin.step), pin.step > 0),
    })),
    seed: whole(stored.seed, 0),
    trials: whole(stored.trials, 1, MOST_TRIALS),
  };
}
