//! Reads a Python requirement such as `requests[socks] >=2,<3 ; os_name == "nt"`.

use crate::input::text::split;
use crate::model::{Dependency, Ecosystem, Source};

const OPERATORS: [&str; 8] = ["===", "==", "~=", "!=", "<=", ">=", "<", ">"];

pub fn parse(requirement: &str) -> Option<Dependency> {
    let rest = requirement.trim_start_matches(|c: char| c.is_alphanumeric() || "-_.".contains(c));
    let (name, rest) = split(requirement, requirement.len() - rest.len());
    if !name.starts_with(char::is_alphanumeric) {
        return None;
    }
    let name = Ecosystem::Python.canonical_name(name);
    let mut dependency = Dependency { name, ..Dependency::default() };
    let rest = match rest.trim_start().strip_prefix('[') {
        Some(extras) => extras.split_once(']')?.1,
        None => rest,
    };
    let marker = if let Some(reference) = rest.trim_start().strip_prefix('@') {
        // A URL may hold a semicolon, so only one next to a space starts the marker.
        let parts = reference.split_once(" ;").or_else(|| reference.split_once("; "));
        let (url, marker) = parts.unwrap_or((reference, ""));
        set_reference(&mut dependency, url.trim());
        marker
    } else {
        let (specifier, marker) = rest.split_once(';').unwrap_or((rest, ""));
        let clauses = specifier.trim().trim_start_matches('(').trim_end_matches(')').split(',');
        let clauses =
            clauses.map(str::trim).filter(|clause| !clause.is_empty()).map(version_clause);
        let clauses = clauses.collect::<Option<Vec<_>>>()?;
        dependency.requirement = (!clauses.is_empty()).then(|| clauses.join(","));
        marker
    };
    dependency.condition =
        Some(marker.trim()).filter(|marker| !marker.is_empty()).map(String::from);
    Some(dependency)
}

fn version_clause(clause: &str) -> Option<String> {
    let operator = OPERATORS.iter().find(|operator| clause.starts_with(**operator))?;
    let version = clause.strip_prefix(operator)?.trim_start();
    let is_version = version.chars().all(|c| c.is_ascii_alphanumeric() || ".*+!-_".contains(c));
    (is_version && !version.is_empty()).then(|| format!("{operator}{version}"))
}

fn set_reference(dependency: &mut Dependency, url: &str) {
    let path = url.strip_prefix("file://").or_else(|| url.strip_prefix("file:"));
    match path {
        Some(path) => dependency.set_source(Source::Path, path),
        None if url.starts_with("git+") => dependency.set_source(Source::Git, url),
        None if url.contains("://") => dependency.set_source(Source::Url, url),
        None => dependency.set_source(Source::Path, url),
    }
}
