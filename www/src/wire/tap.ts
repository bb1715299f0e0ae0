/** A burst of thousands of events would otherwise be handled in one go, with the page frozen. */
const MOST_BYTES_IN_A_TASK = 64 * 1024;

/** Not a timer, which a hidden tab runs once a second. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

async function* paced(source: ReadableStreamDefaultReader<Uint8Array>) {
  let allowance = MOST_BYTES_IN_A_TASK;
  for (let bytes; (bytes = (await source.read()).value); ) {
    while (bytes.length > allowance) {
      yield bytes.subarray(0, allowance);
      await nextTask();
      [bytes, allowance] = [bytes.subarray(allowance), MOST_BYTES_IN_A_TASK];
    }
    allowance -= bytes.length;
    yield bytes;
  }
}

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
  const pieces = paced(source);
  const decoder = new TextDecoder();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { value } = await pieces.next().catch((thrown: unknown) => {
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
