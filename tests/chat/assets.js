// Stands in for Cloudflare's static assets in front of the chat app's Worker, as its wrangler.toml sets them up.
const TYPES = { css: "text/css", html: "text/html", js: "text/javascript" };

export default {
  async fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith("/agent/")) return env.WORKER.fetch(request);
    const path = pathname.startsWith("/assets/") ? pathname : "/index.html";
    const { body, status } = await env.FILES.fetch(new URL(path, request.url));
    return new Response(body, { status, headers: { "Content-Type": TYPES[path.split(".").at(-1)] } });
  },
};
