import type { Slot } from "../sign-in/credential";

export interface WireRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  /** Where secrets were taken out. Their values never reach the log. */
  slots: Slot[];
  /** gRPC-Web sends bytes. */
  body: string | Uint8Array;
  /** An upload, whose bytes the log does not keep. */
  file?: { name: string; size: number } | undefined;
}

/** The request, without what it has in `secrets`. */
export function withoutSecrets(address: string, init: RequestInit, secrets: Slot[]): WireRequest {
  const url = new URL(address);
  const headers = new Headers(init.headers);
  const slots = secrets.filter(({ place, name }) => {
    const holder = place === "header" ? headers : url.searchParams;
    const isThere = holder.has(name);
    if (isThere) holder.delete(name);
    return isThere;
  });
  const file = init.body instanceof Blob ? { name: init.body instanceof File ? init.body.name : "file", size: init.body.size } : undefined;
  const body = (file ? "" : (init.body ?? "")) as WireRequest["body"];
  return { method: init.method ?? "GET", url: url.href, headers: [...headers], slots, body, file };
}
