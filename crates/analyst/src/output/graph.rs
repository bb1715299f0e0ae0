//! The JSON artifact, whose format is in `docs/analyst.md`.

use serde_json::Value;

use crate::analysis::{Analysis, Cycle, Edge, ResolvedPackage, VersionDifference, WorkspaceRoot};
use crate::model::Dependency;
use crate::problem::Problem;

pub fn to_json(analysis: &Analysis) -> Value {
    let packages = analysis.packages.iter().enumerate();
    let differences = analysis.version_differences.iter();
    let skipped = |(folder, count): (&&str, &usize)| {
        object(&mut [("folder", (*folder).into()), ("manifests", (*count).into())])
    };
    object(&mut [
        ("packages", packages.map(|(index, p)| package(analysis, index, p)).collect()),
        ("workspaces", analysis.workspaces.iter().map(workspace).collect()),
        ("edges", analysis.edges.iter().map(|e| edge(analysis, e)).collect()),
        ("cycles", analysis.cycles.iter().map(|c| cycle(analysis, c)).collect()),
        ("versionDifferences", differences.map(|d| difference(analysis, d)).collect()),
        ("skipped", analysis.skipped.iter().map(skipped).collect()),
        ("problems", analysis.problems.as_slice().iter().map(problem).collect()),
    ])
}

/// Leaves out null fields. Smaller in wasm than `json!`, which also unwraps.
fn object(fields: &mut [(&str, Value)]) -> Value {
    let mut map = serde_json::Map::new();
    for (key, value) in fields.iter_mut().filter(|(_, value)| !value.is_null()) {
        map.insert((*key).into(), value.take());
    }
    Value::Object(map)
}

fn package(analysis: &Analysis, index: usize, package: &ResolvedPackage) -> Value {
    let dependencies = package.dependencies.iter().enumerate();
    object(&mut [
        ("id", package.id().into()),
        ("ecosystem", package.ecosystem.id().into()),
        ("name", package.name.as_deref().into()),
        ("version", package.version.as_deref().into()),
        ("file", package.file.as_str().into()),
        (
            "dependencies",
            dependencies.map(|(at, d)| dependency(d, analysis.target(index, at))).collect(),
        ),
    ])
}

fn dependency(dependency: &Dependency, target: Option<&ResolvedPackage>) -> Value {
    object(&mut [
        ("name", dependency.name.as_str().into()),
        ("alias", dependency.alias.as_deref().into()),
        ("requirement", dependency.requirement.as_deref().into()),
        ("kind", dependency.kind.id().into()),
        ("optional", dependency.optional.then_some(true).into()),
        ("group", dependency.group.as_deref().into()),
        ("condition", dependency.condition.as_deref().into()),
        ("source", dependency.source.id().into()),
        ("location", dependency.location.as_deref().into()),
        ("inherited", dependency.inherited.then_some(true).into()),
        ("package", target.map(ResolvedPackage::id).into()),
    ])
}

fn workspace(root: &WorkspaceRoot) -> Value {
    object(&mut [
        ("ecosystem", root.ecosystem.id().into()),
        ("file", root.file.as_str().into()),
        ("members", root.workspace.members.iter().map(String::as_str).collect()),
        ("dependencies", root.workspace.dependencies.iter().map(|d| dependency(d, None)).collect()),
    ])
}

fn edge(analysis: &Analysis, edge: &Edge) -> Value {
    object(&mut [
        ("from", id(analysis, edge.from)),
        ("to", id(analysis, edge.to)),
        ("kind", edge.kind.id().into()),
        ("local", edge.is_local.into()),
    ])
}

fn cycle(analysis: &Analysis, cycle: &Cycle) -> Value {
    object(&mut [
        ("packages", ids(analysis, &cycle.members)),
        ("path", ids(analysis, &cycle.path)),
        ("devOnly", cycle.dev_only.into()),
    ])
}

fn difference(analysis: &Analysis, difference: &VersionDifference) -> Value {
    let requirements = difference.requirements.iter().map(|requirement| {
        let packages = ids(analysis, &requirement.packages);
        object(&mut [("requirement", requirement.text.as_str().into()), ("packages", packages)])
    });
    object(&mut [
        ("ecosystem", difference.ecosystem.id().into()),
        ("name", difference.name.as_str().into()),
        ("requirements", requirements.collect()),
    ])
}

fn problem(problem: &Problem) -> Value {
    object(&mut [("file", problem.file.as_str().into()), ("cause", problem.cause.as_str().into())])
}

fn id(analysis: &Analysis, index: usize) -> Value {
    analysis.packages.get(index).map(ResolvedPackage::id).into()
}

fn ids(analysis: &Analysis, indexes: &[usize]) -> Value {
    indexes.iter().map(|&index| id(analysis, index)).collect()
}
