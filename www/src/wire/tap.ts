interface Listener {
  onText: (text: string) => void;
  onEnd: (thrown?: unknown) => void;
}

/** The same response, with a listener to what is read of it. A clone would lose its last bytes when the reader aborts. */
export function tapped(response: Response, { onText, onEnd }: Listener): Response {
  // Chromium gives even these an empty body, which a new response may not have.
  const source = [204, 205, 304].includes(response.status) ? undefined : response.body?.getReader();
  if (!source) {
    onEnd();
    return response;
  }
  const decoder = new TextDecoder();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { value } = await source.read().catch((thrown: unknown) => {
          onEnd(thrown);
          throw thrown;
        });
        if (value) {
          onText(decoder.decode(value, { stream: true }));
          controller.enqueue(value);
        } else {
          onEnd();
          controller.close();
        }
      },
      cancel(reason) {
        onEnd();
        return source.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
  const { url, redirected } = response;
  return Object.defineProperties(new Response(body, response), { url: { value: url }, redirected: { value: redirected } });
}
