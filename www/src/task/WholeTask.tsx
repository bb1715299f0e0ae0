import type { Task } from "a2a-edge";
import { Exchange } from "../chat/Exchange";
import { Json } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { conversationAround } from "./task-conversation";

/** A stored task, as the exchanges that made it. */
export function WholeTask({ task }: { task: Task }) {
  return (
    <>
      {conversationAround(task).turns.map((turn, index, turns) => (
        <Exchange key={index} turn={turn} before={turns[index - 1]?.task} />
      ))}
      <Disclosure summary="The task as JSON">
        <Json value={task} />
      </Disclosure>
    </>
  );
}
