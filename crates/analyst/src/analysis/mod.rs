//! Relates the manifests to one another.

mod cycles;
mod edges;
mod inheritance;
mod versions;

use std::collections::BTreeMap;

use crate::model::{Dependency, Ecosystem, ManifestFile, Workspace};
use crate::place::Place;
use crate::problem::Problems;
pub use cycles::Cycle;
pub use edges::Edge;
pub use versions::VersionDifference;

/// A project's packages and what depends on what.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) manifest_count: usize,
    pub(crate) packages: Vec<ResolvedPackage>,
    pub(crate) workspaces: Vec<WorkspaceRoot>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) cycles: Vec<Cycle>,
    pub(crate) version_differences: Vec<VersionDifference>,
    pub(crate) skipped: BTreeMap<&'static str, usize>,
    pub(crate) problems: Problems,
}

/// Stands for a folder in the count of skipped manifests.
pub const SETTINGS_ONLY: &str = "(settings only)";

#[derive(Debug)]
pub struct WorkspaceRoot {
    pub ecosystem: Ecosystem,
    pub file: String,
    pub place: Option<Place>,
    pub workspace: Workspace,
}

#[derive(Debug)]
pub struct ResolvedPackage {
    pub ecosystem: Ecosystem,
    pub name: Option<String>,
    /// The name, made unique within the ecosystem.
    pub title: String,
    pub version: Option<String>,
    pub file: String,
    pub place: Option<Place>,
    /// Inherited paths are relative to the workspace root, not to the package.
    pub root_place: Option<Place>,
    pub dependencies: Vec<Dependency>,
}

impl ResolvedPackage {
    pub fn id(&self) -> String {
        format!("{}:{}", self.ecosystem.id(), self.title)
    }
}

impl Analysis {
    pub(crate) fn new(
        files: Vec<ManifestFile>,
        mut problems: Problems,
        skipped: BTreeMap<&'static str, usize>,
    ) -> Self {
        let manifest_count = files.len();
        let (packages, workspaces) = resolve(files, &mut problems);
        let edges = edges::find(&packages, &mut problems);
        Self {
            cycles: cycles::find(packages.len(), &edges),
            version_differences: versions::differences(&packages),
            manifest_count,
            packages,
            workspaces,
            edges,
            skipped,
            problems,
        }
    }

    /// The Markdown report, a section at a time. Concatenated, the sections are the whole.
    pub fn report(&self) -> Vec<String> {
        crate::output::report::sections(self)
    }

    /// The packages, their dependencies, the edges between them and the problems, as JSON.
    pub fn graph(&self) -> serde_json::Value {
        crate::output::graph::to_json(self)
    }

    /// The package that a dependency of package `from` refers to, if it is in the project.
    pub(crate) fn target(&self, from: usize, dependency: usize) -> Option<&ResolvedPackage> {
        let index =
            self.edges.binary_search_by_key(&(from, dependency), |e| (e.from, e.dependency));
        self.packages.get(self.edges.get(index.ok()?)?.to)
    }
}

fn resolve(
    files: Vec<ManifestFile>,
    problems: &mut Problems,
) -> (Vec<ResolvedPackage>, Vec<WorkspaceRoot>) {
    let mut roots = Vec::new();
    let mut declared = Vec::new();
    for ManifestFile { label: file, place, manifest, .. } in files {
        let ecosystem = manifest.ecosystem;
        let own_root = manifest.workspace.map(|workspace| {
            roots.push(WorkspaceRoot {
                ecosystem,
                file: file.clone(),
                place: place.clone(),
                workspace,
            });
            roots.len() - 1
        });
        declared
            .extend(manifest.package.map(|package| (package, ecosystem, file, place, own_root)));
    }
    let mut packages: Vec<ResolvedPackage> = Vec::new();
    for (mut package, ecosystem, file, place, own_root) in declared {
        let own_root = own_root.and_then(|index| roots.get(index));
        let root =
            inheritance::apply(&mut package, place.as_ref(), own_root, &roots, &mut |cause| {
                problems.add(&file, cause);
            });
        let title = unique_title(package.name.as_deref(), ecosystem, &packages);
        let index = packages.partition_point(|p| (p.ecosystem, &p.title) < (ecosystem, &title));
        let resolved = ResolvedPackage {
            root_place: root.and_then(|root| root.place.clone()),
            name: package.name,
            version: package.version,
            dependencies: package.dependencies,
            ecosystem,
            title,
            file,
            place,
        };
        packages.insert(index, resolved);
    }
    (packages, roots)
}

/// `sorted` is in order of ecosystem and title.
fn unique_title(name: Option<&str>, ecosystem: Ecosystem, sorted: &[ResolvedPackage]) -> String {
    let name = name.unwrap_or("(unnamed)");
    let mut title = String::from(name);
    let mut copy = 1;
    while sorted.binary_search_by_key(&(ecosystem, &title), |p| (p.ecosystem, &p.title)).is_ok() {
        copy += 1;
        title = format!("{name}#{copy}");
    }
    title
}
