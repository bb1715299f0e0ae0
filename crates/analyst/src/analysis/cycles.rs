//! Finds packages that depend on one another, without recursion.

use std::collections::VecDeque;

use super::Edge;
use crate::model::Kind;

/// A strongly connected group of packages, by index.
#[derive(Debug)]
pub struct Cycle {
    pub members: Vec<usize>,
    /// One loop in the group, from a package back to itself.
    pub path: Vec<usize>,
    /// Whether every loop takes a dev dependency, which build tools allow.
    pub dev_only: bool,
}

pub fn find(package_count: usize, edges: &[Edge]) -> Vec<Cycle> {
    let searches: Vec<_> =
        (0..package_count).map(|i| Search::run(i, package_count, edges, true)).collect();
    let mut cycles: Vec<Cycle> = Vec::new();
    for search in &searches {
        let Some(any_loop) = search.way_back() else { continue };
        let mutual = searches
            .iter()
            .filter(|other| other.reaches(search.start) && search.reaches(other.start));
        let members: Vec<_> = mutual.map(|other| other.start).collect();
        if members.first() == Some(&search.start) {
            let hard_loop = members
                .iter()
                .find_map(|&i| Search::run(i, package_count, edges, false).way_back());
            cycles.push(Cycle {
                members,
                dev_only: hard_loop.is_none(),
                path: hard_loop.unwrap_or(any_loop),
            });
        }
    }
    cycles
}

/// A breadth-first search from one package.
struct Search {
    start: usize,
    reached_from: Vec<Option<usize>>,
}

impl Search {
    fn run(start: usize, package_count: usize, edges: &[Edge], follow_dev: bool) -> Self {
        let mut reached_from = vec![None; package_count];
        let mut queue = VecDeque::from([start]);
        while let Some(from) = queue.pop_front() {
            let first = edges.partition_point(|edge| edge.from < from);
            let outgoing = edges.iter().skip(first).take_while(|edge| edge.from == from);
            for edge in outgoing.filter(|edge| follow_dev || edge.kind != Kind::Dev) {
                if let Some(unseen @ None) = reached_from.get_mut(edge.to) {
                    *unseen = Some(from);
                    queue.push_back(edge.to);
                }
            }
        }
        Self { start, reached_from }
    }

    fn previous(&self, package: usize) -> Option<usize> {
        *self.reached_from.get(package)?
    }

    fn reaches(&self, package: usize) -> bool {
        self.previous(package).is_some()
    }

    fn way_back(&self) -> Option<Vec<usize>> {
        let mut path = vec![self.start];
        loop {
            let previous = self.previous(*path.last()?)?;
            path.push(previous);
            if previous == self.start {
                path.reverse();
                return Some(path);
            }
        }
    }
}
