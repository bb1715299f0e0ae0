//! What a manifest declares, in terms common to the three ecosystems.

use crate::place::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Cargo,
    Npm,
    Python,
}

impl Ecosystem {
    pub const ALL: [Self; 3] = [Self::Cargo, Self::Npm, Self::Python];

    pub fn id(self) -> &'static str {
        match self {
            Self::Cargo => "cargo",
            Self::Npm => "npm",
            Self::Python => "python",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Cargo => "Cargo",
            Self::Npm => "npm",
            Self::Python => "Python",
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Cargo => "Cargo.toml",
            Self::Npm => "package.json",
            Self::Python => "pyproject.toml",
        }
    }

    /// The same for every spelling that the ecosystem's registry takes for one package.
    pub fn canonical_name(self, name: &str) -> String {
        match self {
            Self::Cargo => name.to_ascii_lowercase().replace('_', "-"),
            Self::Npm => name.into(),
            Self::Python => {
                let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
                words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Normal,
    Dev,
    Build,
    Peer,
}

impl Kind {
    pub fn id(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Dev => "dev",
            Self::Build => "build",
            Self::Peer => "peer",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Registry,
    Path,
    Git,
    Url,
    /// Another member of the same workspace.
    Workspace,
    /// Declared in a workspace root or catalog that is not at hand.
    Unknown,
}

impl Source {
    pub fn id(self) -> &'static str {
        match self {
            Self::Registry => "registry",
            Self::Path => "path",
            Self::Git => "git",
            Self::Url => "url",
            Self::Workspace => "workspace",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Path | Self::Workspace)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependency {
    pub name: String,
    /// What the dependent calls it, if not `name`.
    pub alias: Option<String>,
    pub requirement: Option<String>,
    pub kind: Kind,
    pub optional: bool,
    /// A Python extra or dependency group.
    pub group: Option<String>,
    /// A Cargo target or a Python environment marker.
    pub condition: Option<String>,
    pub source: Source,
    /// The path, URL or registry name that goes with `source`.
    pub location: Option<String>,
    pub inherited: bool,
}

impl Dependency {
    pub fn declared_name(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }

    pub fn set_source(&mut self, source: Source, location: &str) {
        self.source = source;
        self.location = Some(location.into());
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Package {
    pub name: Option<String>,
    pub version: Option<String>,
    pub inherits_version: bool,
    /// Cargo's `package.workspace`.
    pub workspace_path: Option<String>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Workspace {
    pub members: Vec<String>,
    pub version: Option<String>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Manifest {
    pub ecosystem: Ecosystem,
    pub package: Option<Package>,
    pub workspace: Option<Workspace>,
    /// What a valid manifest leaves unknown.
    pub caveat: Option<&'static str>,
}

impl Manifest {
    /// How much of the dependency limit this manifest takes up.
    pub fn weight(&self) -> usize {
        let shared = self.workspace.as_ref().map_or(0, |w| w.members.len() + w.dependencies.len());
        shared + self.package.as_ref().map_or(0, |package| package.dependencies.len())
    }
}

#[derive(Debug)]
pub struct ManifestFile {
    pub label: String,
    pub place: Option<Place>,
    pub fingerprint: u64,
    pub manifest: Manifest,
}
