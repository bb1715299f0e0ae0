//! Replies, errors and events of both versions.
#![no_main]

use a2a_edge_core::wire::{self, Binding, Operation, Reply, v0_3};
use a2a_edge_core::*;

fn read_as<T: Reply>(binding: Binding, operation: Operation, body: &[u8]) {
    for status in [200, 404] {
        let _ = wire::read_reply::<T>(binding, status, body);
        let _ = v0_3::read_reply::<T>(binding, operation, status, body);
    }
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for binding in [Binding::JsonRpc, Binding::HttpJson] {
        read_as::<ListTasksResponse>(binding, Operation::ListTasks, body);
        let configs = Operation::ListTaskPushNotificationConfigs;
        read_as::<ListTaskPushNotificationConfigsResponse>(binding, configs, body);
        let events = [wire::read_event(binding, body), v0_3::read_event(binding, body)];
        for event in events.into_iter().flatten().flatten() {
            let written = wire::to_json(&event);
            // Writing may add a level, and the parser's own depth is 127.
            if written.iter().filter(|byte| b"[{".contains(byte)).count() < 127 {
                assert_eq!(wire::read_event(Binding::HttpJson, &written), Ok(Some(event.clone())));
            }
            Task::implied_by(&event).map(|mut task| task.apply(event));
        }
    }
});
