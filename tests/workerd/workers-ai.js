// Passes the Workers AI binding's requests to the test's own server.
export default {
  fetch: (request, env) => fetch(new Request(env.URL, request), { signal: request.signal }),
};
