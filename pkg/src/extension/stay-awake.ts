const ALARM = "a2a-edge";
/** Chrome stops a worker after 30 s without an extension API call. Bytes on a stream do not count. */
const PULSE_MS = 20_000;

let pulse: ReturnType<typeof setInterval> | undefined;

/** A browser starts the worker for an alarm only if the worker listens. Starting is all that is needed. */
export function listenForAlarm(): void {
  chrome.alarms.onAlarm.addListener(() => {});
}

/** Keeps the worker running, and has it started again if the browser stops it all the same. */
export function stayAwake(needed: boolean): void {
  if (!needed) {
    clearInterval(pulse);
    pulse = undefined;
    void chrome.alarms.clear(ALARM);
  } else if (pulse === undefined) {
    pulse = setInterval(() => chrome.runtime.getPlatformInfo(), PULSE_MS);
    void chrome.alarms.create(ALARM, { periodInMinutes: 0.5 });
  }
}
