// Every outbound fetch of a Worker under test passes here, and only 127.0.0.1 is let through.
// https://loopback.example:PORT stands in for a public HTTPS host, and is http://127.0.0.1:PORT.
export default {
  fetch(request) {
    const url = new URL(request.url);
    if (url.hostname === "loopback.example") {
      url.protocol = "http:";
      url.hostname = "127.0.0.1";
    }
    if (url.hostname !== "127.0.0.1") {
      return new Response(`Tests may not reach ${url.hostname}`, { status: 502 });
    }
    return fetch(new Request(url, request), { redirect: "manual", signal: request.signal });
  },
};
