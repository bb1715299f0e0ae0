const ALARM = "a2a-edge";
/** Chrome stops a worker after 30 s without an extension API call. Bytes on a stream do not count. */
const PULSE_MS = 20_000;

let pulse: ReturnType<typeof setInterval> | undefined;

/** A browser starts the worker only for events that it listens to. Starting is all that is needed. */
export function listenForWakeUps(): void {
  chrome.alarms.onAlarm.addListener(() => {});
  // Alarms may not outlast the browser.
  chrome.runtime.onStartup.addListener(() => {});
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
