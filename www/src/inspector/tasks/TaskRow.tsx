import { linkFile, type Agent, type Task } from "a2a-edge";
import { FileLinker } from "../../content/file-links";
import { titleOf } from "../../content/title";
import { Disclosure } from "../../controls/Disclosure";
import { Problem } from "../../controls/Problem";
import { Time } from "../../controls/Time";
import { StateBadge } from "../../task/Timeline";
import { WholeTask } from "../../task/WholeTask";
import type { Chat } from "../state/chat";
import { goToChat } from "../state/view";
import { useAnswer } from "../../controls/use-answer";

const END_OF_ID = 6;

interface Props {
  agent: Agent;
  chat: Chat;
  listed: Task;
}

function Details({ agent, chat, listed }: Props) {
  const { answer: task, failure } = useAnswer((signal) => agent.getTask(listed.id, { signal }), [listed]);
  if (failure) return <Problem title="Could not read the task" failure={failure} />;
  if (!task) return <p class="muted">Loading…</p>;
  function continueInChat(task: Task) {
    chat.continueTask(task);
    goToChat();
  }
  return (
    <>
      <button onClick={() => continueInChat(task)}>Continue in the chat</button>
      <FileLinker.Provider value={(part) => linkFile(agent, part, { taskId: task.id })}>
        <WholeTask task={task} />
      </FileLinker.Provider>
    </>
  );
}

export function TaskRow(props: Props) {
  const { id, status, history = [] } = props.listed;
  const asked = history.find(({ role }) => role === "ROLE_USER") ?? history.at(-1);
  const summary = (
    <span class="task-row grow">
      <span class="clip">{(asked && titleOf(asked)) || id}</span>
      <StateBadge state={status.state} />
      <span class="row">
        <Time at={status.timestamp} format="full" />
        <code class="muted clip" title={id}>
          {id.length > END_OF_ID ? `…${id.slice(-END_OF_ID)}` : id}
        </code>
      </span>
    </span>
  );
  return (
    <Disclosure summary={summary}>
      <Details {...props} />
    </Disclosure>
  );
}
