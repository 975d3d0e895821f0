// What an editor can offer before any scenario has loaded.

import type { Index } from "./types";

/** The part of JSON Schema that `tiltyard schema` uses. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  description?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

export interface Reference {
  schema: Schema;
  index: Index;
}
