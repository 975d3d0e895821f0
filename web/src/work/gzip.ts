// The browser's own compression.

/** More than the largest scenario that the engine reads. A short link could unpack to gigabytes. */
const MOST_BYTES = 64 << 20;

export async function compress(text: string): Promise<Uint8Array> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function decompress(bytes: Uint8Array<ArrayBuffer>): Response {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      size += piece.length;
      if (size > MOST_BYTES) throw new Error("this unpacks to more than the limit of 64 MiB");
      stream.enqueue(piece);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream.pipeThrough(limit));
}
