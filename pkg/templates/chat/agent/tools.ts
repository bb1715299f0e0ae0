import { tool } from "ai";
import { z } from "zod";

const ORDERS = [
  { order: "1042", item: "Walnut desk lamp", total: "$89.00", status: "Delivered" },
  { order: "1043", item: "Linen throw", total: "$54.00", status: "On its way" },
];

function find(order: string) {
  const found = ORDERS.find((known) => known.order === order);
  if (!found) throw new Error(`There is no order ${order}.`);
  return found;
}

const order = z.string().describe("The order's number");

export const tools = {
  findOrder: tool({
    description: "Finds an order",
    inputSchema: z.object({ order }),
    execute: ({ order }) => find(order),
  }),
  refundOrder: tool({
    description: "Refunds an order in full",
    inputSchema: z.object({ order }),
    // A real one gives its payment service the call's `toolCallId`, as an idempotency key.
    execute: ({ order }) => ({ order, refunded: find(order).total }),
  }),
  // With no `execute`, a tool runs in the page: see src/page-tools.ts.
  localTime: tool({
    description: "Gives the date and time where the customer is",
    inputSchema: z.object({}),
  }),
};
