//! Fills in what a Cargo package takes from its workspace with `workspace = true`.

use super::WorkspaceRoot;
use crate::model::{Dependency, Ecosystem, Package, Workspace};
use crate::place::Place;

/// Returns the root that was inherited from.
pub fn apply<'a>(
    package: &mut Package,
    place: Option<&Place>,
    own_root: Option<&'a WorkspaceRoot>,
    roots: &'a [WorkspaceRoot],
    complain: &mut dyn FnMut(&str),
) -> Option<&'a WorkspaceRoot> {
    if !package.inherits_version && !package.dependencies.iter().any(|d| d.inherited) {
        return None;
    }
    let found = own_root.map_or_else(|| find_root(package, place, roots), Ok);
    let workspace = found.map_or(const { &EMPTY }, |root| &root.workspace);
    let missing = missing_from(workspace, package).collect::<Vec<_>>().join(", ");
    if !missing.is_empty() {
        let name = package.name.as_deref().unwrap_or("the package");
        let reason = found.err().unwrap_or("its workspace root does not define");
        complain(&format!("{name} inherits what {reason}: {missing}"));
    }
    if package.inherits_version {
        package.version.clone_from(&workspace.version);
    }
    for dependency in package.dependencies.iter_mut().filter(|dependency| dependency.inherited) {
        if let Some(shared) = shared(workspace, dependency) {
            *dependency = Dependency {
                kind: dependency.kind,
                optional: dependency.optional,
                condition: dependency.condition.take(),
                inherited: true,
                ..shared.clone()
            };
        }
    }
    found.ok()
}

const EMPTY: Workspace = Workspace { members: Vec::new(), version: None, dependencies: Vec::new() };

fn find_root<'a>(
    package: &Package,
    place: Option<&Place>,
    roots: &'a [WorkspaceRoot],
) -> Result<&'a WorkspaceRoot, &'static str> {
    let roots = roots.iter().filter(|root| root.ecosystem == Ecosystem::Cargo);
    if let Some(place) = place {
        let start = place.join(package.workspace_path.as_deref().unwrap_or("."));
        let above =
            roots.clone().filter(|root| root.place.as_ref().is_some_and(|p| p.contains(&start)));
        if let Some(nearest) = above.max_by_key(|root| root.place.as_ref().map(|p| p.folders.len()))
        {
            return Ok(nearest);
        }
    }
    // Without paths to go by, the root is the only one, or the only one that has all it needs.
    let is_elsewhere = |root: &WorkspaceRoot| {
        root.place.as_ref().zip(place).is_some_and(|(a, b)| a.tree == b.tree)
    };
    let mut candidates: Vec<_> = roots.filter(|root| !is_elsewhere(root)).collect();
    if candidates.is_empty() {
        return Err("is in a workspace root Cargo.toml that was not given");
    }
    if candidates.len() > 1 {
        candidates.retain(|root| missing_from(&root.workspace, package).next().is_none());
    }
    match candidates.as_slice() {
        [only] => Ok(only),
        _ => Err("could come from several workspace roots (a zip would tell them apart)"),
    }
}

fn missing_from<'a>(
    workspace: &'a Workspace,
    package: &'a Package,
) -> impl Iterator<Item = &'a str> {
    let version =
        (package.inherits_version && workspace.version.is_none()).then_some("its version");
    let missing =
        package.dependencies.iter().filter(|d| d.inherited && shared(workspace, d).is_none());
    version.into_iter().chain(missing.map(Dependency::declared_name))
}

fn shared<'a>(workspace: &'a Workspace, dependency: &Dependency) -> Option<&'a Dependency> {
    workspace
        .dependencies
        .iter()
        .find(|shared| shared.declared_name() == dependency.declared_name())
}
