//! Finds dependencies that are required at differing versions.

use super::ResolvedPackage;
use crate::model::{Dependency, Ecosystem, Source};

#[derive(Debug)]
pub struct VersionDifference {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub requirements: Vec<Requirement>,
    canonical_name: String,
}

#[derive(Debug)]
pub struct Requirement {
    pub text: String,
    pub packages: Vec<usize>,
    canonical: String,
}

pub fn differences(packages: &[ResolvedPackage]) -> Vec<VersionDifference> {
    let mut all: Vec<VersionDifference> = Vec::new();
    for (index, package) in packages.iter().enumerate() {
        let ecosystem = package.ecosystem;
        for dependency in &package.dependencies {
            let Some(text) = comparable_requirement(dependency) else { continue };
            let canonical_name = ecosystem.canonical_name(&dependency.name);
            let found = all.binary_search_by_key(&(ecosystem, &canonical_name), |d| {
                (d.ecosystem, &d.canonical_name)
            });
            let (Ok(at) | Err(at)) = found;
            if found.is_err() {
                let name = dependency.name.clone();
                all.insert(
                    at,
                    VersionDifference { ecosystem, name, requirements: Vec::new(), canonical_name },
                );
            }
            if let Some(difference) = all.get_mut(at) {
                difference.add(text, index);
            }
        }
    }
    all.retain(|difference| difference.requirements.len() > 1);
    all
}

impl VersionDifference {
    fn add(&mut self, text: &str, package: usize) {
        let canonical = canonical_requirement(self.ecosystem, text);
        match self.requirements.iter_mut().find(|known| known.canonical == canonical) {
            Some(known) if known.packages.last() == Some(&package) => {}
            Some(known) => known.packages.push(package),
            None => self.requirements.push(Requirement {
                text: text.into(),
                packages: vec![package],
                canonical,
            }),
        }
    }
}

fn comparable_requirement(dependency: &Dependency) -> Option<&str> {
    match dependency.source {
        Source::Registry => Some(dependency.requirement.as_deref().unwrap_or("*")),
        Source::Workspace | Source::Unknown => None,
        Source::Path | Source::Git | Source::Url => dependency.requirement.as_deref(),
    }
}

/// Evens out spacing, the order of clauses, and operators that go without saying.
fn canonical_requirement(ecosystem: Ecosystem, text: &str) -> String {
    let implied = match ecosystem {
        Ecosystem::Cargo => "^",
        Ecosystem::Npm => "=",
        Ecosystem::Python => "==",
    };
    let text: String = text.split_whitespace().collect();
    let mut clauses: Vec<&str> = Vec::new();
    for clause in text.split(',') {
        let mut clause = clause.strip_prefix(implied).unwrap_or(clause);
        // To Cargo, `1`, `1.0` and `1.0.0` are one range. `0.0` and `0.0.0` are not.
        if ecosystem == Ecosystem::Cargo && clause.starts_with(|c| matches!(c, '1'..='9')) {
            clause = clause.trim_end_matches(".0");
        }
        clauses.insert(clauses.partition_point(|other| *other < clause), clause);
    }
    clauses.join(",")
}
