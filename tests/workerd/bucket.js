// Miniflare's R2 calls `sql.prepare`, which workerd has only under --experimental.
import { R2BucketObject as Simulated } from "./simulated.js";

export class R2BucketObject extends Simulated {
  constructor(state, env) {
    const { sql } = state.storage;
    sql.prepare = (query) => (...values) => sql.exec(query, ...values);
    super(state, env);
  }
}
