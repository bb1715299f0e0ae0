// Durable Object storage, in calls that cross into WebAssembly once and whose exceptions Rust catches.

export function query(storage, sql, params) {
  return [...storage.sql.exec(sql, ...params).raw()];
}

export function transact(storage, writes) {
  storage.transactionSync(() => {
    if (!writes()) throw new Error("rolled back");
  });
}

export function size(storage) {
  return storage.sql.databaseSize;
}

// With SQLite storage these take effect at once, in the same commit as the writes around them. If
// one fails to persist, the platform resets the object before anything gets out.
export function setAlarm(storage, at) {
  void (at === undefined ? storage.deleteAlarm() : storage.setAlarm(at));
}

export function clear(storage) {
  void storage.deleteAll();
}
