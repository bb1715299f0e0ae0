// Asks with a form, and says what it was answered.
import { defineAgents, Outcome } from "a2a-edge/worker";

const BOOKING = {
  type: "object",
  title: "Your stay",
  required: ["city", "nights", "breakfast", "guest"],
  properties: {
    city: { type: "string", title: "City", description: "<b>Where</b> to" },
    nights: { type: "integer", title: "Nights", minimum: 1, default: 2 },
    arrival: { type: "string", title: "Arrival", format: "date" },
    room: { title: "Room", oneOf: [{ const: 1, title: "Single" }, { const: 2, title: "Double" }], default: 2 },
    breakfast: { type: "boolean", title: "Breakfast" },
    smoking: { type: "boolean", title: "Smoking" },
    extras: { type: "array", title: "Extras", items: { enum: ["parking", "cot", "spa"] } },
    guest: { type: "object", title: "Guest", required: ["name"], properties: { name: { type: "string", title: "Name", minLength: 3 } } },
    stops: { type: "array", title: "Stops", items: { type: "object" } },
  },
};

const hotel = {
  card: { name: "Hotel", description: "Books a room", defaultInputModes: ["*/*"] },
  limits: { requestBytes: 100_000 },
  run(turn) {
    if (turn.pausedIn) return turn.say(turn.message.parts);
    return Outcome.ask("Tell me about your stay.", { schema: BOOKING });
  },
};

const agents = defineAgents({
  "/plain": { ...hotel, id: "plain" },
  "/bucket": { ...hotel, id: "bucket", files: "FILES", limits: { uploadBytes: 1_000_000 } },
});

export const { A2aTasks } = agents;
export default agents;
