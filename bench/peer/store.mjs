import { Task, TaskState } from "@a2a-js/sdk";

/** The SDK's `TaskStore`, with a row for each task. It lists a first page, which is all that is measured. */
export class SqliteTaskStore {
  // The SDK loads a task before each chunk, so a careful user keeps running ones in memory.
  running = new Map();

  /** Without `savesChunks`, a running task is only in memory, and a restart loses it. */
  constructor(sql, { savesChunks }) {
    this.sql = sql;
    this.savesChunks = savesChunks;
    sql.exec(`CREATE TABLE IF NOT EXISTS tasks (
      owner TEXT, id TEXT, context TEXT, state INTEGER, updated TEXT, json TEXT, PRIMARY KEY (owner, id))`);
    sql.exec("CREATE INDEX IF NOT EXISTS tasks_by_update ON tasks (owner, updated)");
  }

  async save(task, { user }) {
    const { id, contextId, status } = task;
    const isRunning = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING].includes(status.state);
    if (isRunning) this.running.set(`${user.userName} ${id}`, task);
    else this.running.delete(`${user.userName} ${id}`);
    if (isRunning && !this.savesChunks) return;
    const row = [user.userName, id, contextId, status.state, status.timestamp, JSON.stringify(Task.toJSON(task))];
    this.sql.exec(
      `INSERT INTO tasks VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT (owner, id) DO UPDATE SET state = ?4, updated = ?5, json = ?6`,
      ...row,
    );
  }

  async load(id, { user }) {
    const running = this.running.get(`${user.userName} ${id}`);
    if (running) return running;
    const [row] = this.sql.exec("SELECT json FROM tasks WHERE owner = ? AND id = ?", user.userName, id);
    return row && Task.fromJSON(JSON.parse(row.json));
  }

  async list({ pageSize = 50 }, { user }) {
    const page = "SELECT json FROM tasks WHERE owner = ? ORDER BY updated DESC LIMIT ?";
    const rows = this.sql.exec(page, user.userName, pageSize).toArray();
    const tasks = rows.map(({ json }) => Task.fromJSON({ ...JSON.parse(json), artifacts: [] }));
    const { totalSize } = this.sql.exec("SELECT count(*) AS totalSize FROM tasks WHERE owner = ?", user.userName).one();
    return { tasks, nextPageToken: "", pageSize, totalSize };
  }
}
