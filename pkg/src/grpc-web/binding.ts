// gRPC-Web as a wrapper around `fetch`, so that protobuf stays out of the client's own download.
import instantiate, { Reader, requestHeaders, writeRequest } from "../generated/grpc-web/codec.js";
import type { AddedBinding, Fetch } from "../client/settings.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** @internal */
export function bindingFrom(wasm: () => WebAssembly.Module | Promise<ArrayBuffer>): AddedBinding {
  let loading: Promise<unknown> | undefined;
  const load = async () => instantiate({ module_or_path: await wasm() });
  return {
    name: "GRPC-WEB",
    translate: (send) => async (url, init) => {
      await (loading ??= load());
      return call(send, url, init);
    },
  };
}

async function call(send: Fetch, url: string, init: RequestInit): Promise<Response> {
  const body = typeof init.body === "string" && (writeRequest(url, init.body) as Bytes | undefined);
  if (!body) return send(url, init);
  const headers = new Headers(init.headers);
  requestHeaders().forEach((value, index, all) => index % 2 && headers.set(all[index - 1] ?? "", value));
  const response = await send(url, { ...init, headers: Object.fromEntries(headers), body });
  const reader = Reader.open(url, [...response.headers].flat());
  return reader ? translated(response, reader) : response;
}

/** The status is known only with the first bytes, since gRPC reports an error in the body. */
async function translated(response: Response, reader: Reader): Promise<Response> {
  const source = response.body?.getReader();
  async function nextPiece(): Promise<Bytes | undefined> {
    while (!reader.isDone) {
      const piece = reader.push((await source?.read())?.value) as Bytes;
      if (piece.length > 0) return piece;
    }
    return undefined;
  }
  let first = await nextPiece();
  const body = new ReadableStream<Bytes>(
    {
      async pull(controller) {
        const piece = first ?? (await nextPiece());
        first = undefined;
        if (piece) controller.enqueue(piece);
        else controller.close();
      },
      cancel: (reason) => source?.cancel(reason),
    },
    // Reading ahead could meet a cut, which would discard what is still queued.
    { highWaterMark: 0 },
  );
  const headers = new Headers(response.headers);
  headers.set("Content-Type", reader.mediaType);
  headers.delete("Content-Length");
  return new Response(body, { status: reader.status, headers });
}
