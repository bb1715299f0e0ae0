use super::*;
use crate::harness::brief;
use a2a_edge_worker::testing::Boundary;
use std::{cell::Cell, rc::Rc};

#[test]
fn paced_chunks_share_commits_and_wait_at_most_50_ms() {
    with_scripted(async |simulation, world| {
        let commits = Rc::new(Cell::new(0));
        let counter = commits.clone();
        simulation.inject_faults(move |at| {
            counter.set(counter.get() + u32::from(at == Boundary::AfterCommit));
            None
        });
        let started = simulation.now();
        let mut events = world.alice("/keyed").stream("chunks 500 20 20").await;
        let mut delays = Vec::new();
        while let Some(event) = events.next().await {
            if brief(&event).starts_with('A') {
                delays.push(simulation.now() - started - 20 * delays.len() as i64);
            }
        }
        assert_eq!((delays.len(), delays[0]), (500, 0));
        assert!(delays.iter().all(|delay| *delay <= 50));
        assert!(commits.get() <= 205, "{commits:?}");
    });
}
