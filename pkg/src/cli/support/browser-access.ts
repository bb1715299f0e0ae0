// Does a browser's part of CORS, to say what would stop a page.

export interface Probe {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

const WAIT_MS = 30_000;

/** What would keep a page at `origin` from making this request, with `more` headers. No credential is sent. */
export async function browserFaults(probe: Probe, origin: string, more: string[] = []): Promise<string[]> {
  const { method, url, headers, body } = probe;
  if (new URL(url).origin === origin) return [];
  const names = [...new Set([...Object.keys(headers), ...more].map((name) => name.toLowerCase()))];
  const asked = names.filter((name) => name !== "accept").sort();
  const preflight = { "Access-Control-Request-Method": method, "Access-Control-Request-Headers": asked.join(",") };
  const send = async (init: RequestInit) => {
    const options = { ...init, headers: { ...init.headers, Origin: origin } };
    const response = await fetch(url, { ...options, redirect: "manual", signal: AbortSignal.timeout(WAIT_MS) });
    await response.body?.cancel();
    return response;
  };
  try {
    const permission = await send({ method: "OPTIONS", headers: preflight });
    if (!permission.ok) return [`${url} answers the preflight (OPTIONS) with ${permission.status}, and must with 2xx.`];
    const faults = [...originFaults(permission, origin, `The preflight of ${url}`), ...headerFaults(permission, asked, url)];
    if (faults.length > 0) return faults;
    const reply = await send({ method, headers, body: body || undefined });
    return originFaults(reply, origin, `The ${reply.status} reply of ${url}`);
  } catch (error) {
    return [`${url} did not answer: ${String((error as Error).cause ?? error)}`];
  }
}

function originFaults(response: Response, origin: string, what: string): string[] {
  const allowed = response.headers.get("Access-Control-Allow-Origin");
  if (allowed === "*" || allowed === origin) return [];
  return [`${what} needs Access-Control-Allow-Origin: ${origin} (or *), and has ${allowed ?? "none"}.`];
}

function headerFaults(response: Response, asked: string[], url: string): string[] {
  const allowed = (response.headers.get("Access-Control-Allow-Headers") ?? "").toLowerCase().split(/\s*,\s*/);
  // The wildcard does not stand for Authorization.
  const missing = asked.filter((name) => !allowed.includes(name) && (name === "authorization" || !allowed.includes("*")));
  return missing.length > 0 ? [`The preflight of ${url} must add to Access-Control-Allow-Headers: ${missing.join(", ")}.`] : [];
}
