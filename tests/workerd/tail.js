// A streaming tail Worker. It prints each span as it closes, with its parent's name.
export default {
  tailStream() {
    const spans = new Map();
    return ({ event, spanContext: { spanId } }) => {
      if (event.type === "spanOpen") spans.set(event.spanId, { name: event.name, parent: spans.get(spanId)?.name });
      const span = spans.get(spanId);
      if (event.type === "attributes" && span) for (const { name, value } of event.info) span[name] = typeof value === "bigint" ? Number(value) : value;
      if (event.type === "spanClose" && span) console.log(`span ${JSON.stringify(span)}`);
    };
  },
};
