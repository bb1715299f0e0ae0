//! Matches dependencies to the project's own packages.

use super::ResolvedPackage;
use crate::model::{Dependency, Ecosystem, Kind, Source};
use crate::problem::Problems;

/// `from` and `to` index the packages, and `dependency` the dependencies of `from`.
#[derive(Debug)]
pub struct Edge {
    pub from: usize,
    pub dependency: usize,
    pub to: usize,
    pub kind: Kind,
    /// Whether the manifest asks for the local package, rather than just sharing its name.
    pub is_local: bool,
}

/// In order of `from`, then `dependency`.
pub fn find(packages: &[ResolvedPackage], problems: &mut Problems) -> Vec<Edge> {
    let canonical = |p: &ResolvedPackage| Some(p.ecosystem.canonical_name(p.name.as_ref()?));
    let names: Vec<_> = packages.iter().map(canonical).collect();
    let mut edges = Vec::new();
    for (from, package) in packages.iter().enumerate() {
        for (index, dependency) in package.dependencies.iter().enumerate() {
            let mut candidates = by_path(package, dependency, packages);
            if candidates.is_empty() {
                candidates = by_name(package, dependency, packages, &names);
            }
            let is_local = dependency.source.is_local();
            match *candidates.as_slice() {
                // Depending on oneself is how extras and test features are combined.
                _ if candidates.contains(&from) => {}
                [] => {}
                [to] => edges.push(Edge { from, dependency: index, to, kind: dependency.kind, is_local }),
                _ => problems.add(
                    &package.file,
                    &format!(
                        "{} depends on {}, the name of several packages here, so they are not linked",
                        package.title, dependency.name
                    ),
                ),
            }
        }
    }
    edges
}

fn by_path(
    from: &ResolvedPackage,
    dependency: &Dependency,
    packages: &[ResolvedPackage],
) -> Vec<usize> {
    let base = if dependency.inherited { &from.root_place } else { &from.place };
    let (Source::Path, Some(base), Some(path)) = (dependency.source, base, &dependency.location)
    else {
        return Vec::new();
    };
    let place = Some(base.join(path));
    let is_there = |p: &ResolvedPackage| p.ecosystem == from.ecosystem && p.place == place;
    packages.iter().position(is_there).into_iter().collect()
}

/// Of several packages with the name, those nearest in the folder tree.
fn by_name(
    from: &ResolvedPackage,
    dependency: &Dependency,
    packages: &[ResolvedPackage],
    names: &[Option<String>],
) -> Vec<usize> {
    let wanted = Some(from.ecosystem.canonical_name(&dependency.name));
    let mut nearest = Vec::new();
    let mut best = 0;
    for (index, (package, name)) in packages.iter().zip(names).enumerate() {
        if package.ecosystem != from.ecosystem || *name != wanted {
            continue;
        }
        let closeness =
            from.place.as_ref().zip(package.place.as_ref()).map_or(0, |(a, b)| a.closeness(b));
        // Cargo's paths are exact: within one tree, a package at another path is another package.
        if closeness > 0 && from.ecosystem == Ecosystem::Cargo && has_known_path(from, dependency) {
            continue;
        }
        if closeness > best {
            best = closeness;
            nearest.clear();
        }
        if closeness == best {
            nearest.push(index);
        }
    }
    nearest
}

fn has_known_path(from: &ResolvedPackage, dependency: &Dependency) -> bool {
    dependency.source == Source::Path && (!dependency.inherited || from.root_place.is_some())
}
