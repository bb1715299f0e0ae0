//! Collects a project's manifests from files and messages.

use std::collections::BTreeMap;

use crate::analysis::{Analysis, SETTINGS_ONLY};
use crate::input::{archive, file_type, pasted, text};
use crate::model::{Ecosystem, ManifestFile};
use crate::place::Place;
use crate::problem::{Problem, Problems, shortened};
use crate::{limits, manifest};

const NO_PACKAGE: &str = "declares no package name, workspace or dependencies";

/// Whether a file was a manifest, or held only settings.
enum Held {
    Manifest,
    Settings,
}

/// The manifests given so far, and the problems met in reading them.
#[derive(Debug, Default)]
pub struct Project {
    files: Vec<ManifestFile>,
    problems: Problems,
    skipped: BTreeMap<&'static str, usize>,
    bytes_read: usize,
    zips: usize,
    pastes: usize,
}

impl Project {
    /// Adds a manifest or a zip. The name is only a hint, and may be a path.
    pub fn add_file(&mut self, name: Option<&str>, bytes: &[u8]) {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        let label = shortened(name.unwrap_or("unnamed file"), limits::FIELD_BYTES);
        let outcome = if file_type::is_zip(bytes) {
            self.read_zip(&label, bytes).map(|()| Held::Manifest)
        } else if let Some(cause) = file_type::refusal(&label, bytes) {
            Err(cause)
        } else {
            // Browsers send base names, which say nothing of where the file was.
            let place = Some(Place::of_file(0, &label)).filter(|place| !place.folders.is_empty());
            self.read_manifest(&label, place, file_type::ecosystem_hint(&label), bytes)
        };
        self.record(&label, outcome);
    }

    /// Adds the manifests pasted in a chat message, bare or in code fences. Prose adds nothing.
    pub fn add_text(&mut self, text: &str) {
        if text.len() > limits::TOTAL_BYTES {
            return self.add_problem("pasted text", &limits::total_size_refusal());
        }
        for paste in pasted::manifests(&text::with_plain_spacing(text)) {
            self.pastes += 1;
            let label = format!("pasted manifest {}", self.pastes);
            let outcome = self.read_manifest(&label, None, None, paste.as_bytes());
            self.record(&label, outcome);
        }
    }

    /// Records a problem met elsewhere, such as a URL that could not be fetched.
    pub fn add_problem(&mut self, file: &str, cause: &str) {
        self.problems.add(file, cause);
    }

    /// Whether any manifest has been read.
    pub fn has_manifests(&self) -> bool {
        !self.files.is_empty()
    }

    /// The problems so far. The analysis adds those that arise between files.
    pub fn problems(&self) -> &[Problem] {
        self.problems.as_slice()
    }

    /// Works out what depends on what.
    pub fn analyse(self) -> Analysis {
        Analysis::new(self.files, self.problems, self.skipped)
    }

    fn record(&mut self, label: &str, outcome: Result<Held, String>) {
        match outcome {
            Ok(Held::Manifest) => {}
            Ok(Held::Settings) => self.problems.add_note(label, NO_PACKAGE),
            Err(cause) => self.add_problem(label, &cause),
        }
    }

    fn read_zip(&mut self, zip_label: &str, bytes: &[u8]) -> Result<(), String> {
        let mut zip =
            archive::Zip::open(bytes, limits::TOTAL_BYTES.saturating_sub(self.bytes_read))?;
        self.zips += 1;
        let mut settings_only = 0;
        for entry in &zip.manifests {
            let label = format!("{zip_label}/{}", entry.path);
            let place = Some(Place::of_file(self.zips, &entry.path));
            let outcome = zip
                .inflate(entry)
                .and_then(|bytes| self.read_manifest(&label, place, Some(entry.ecosystem), &bytes));
            match outcome {
                Ok(Held::Settings) => settings_only += 1,
                other => self.record(&label, other),
            }
        }
        if settings_only > 0 {
            zip.skipped.insert(SETTINGS_ONLY, settings_only);
        }
        for (folder, count) in &zip.skipped {
            self.skipped.insert(folder, *count.max(self.skipped.get(folder).unwrap_or(&0)));
        }
        if settings_only == zip.manifests.len() {
            return Err(format!("each manifest in the zip {NO_PACKAGE}"));
        }
        Ok(())
    }

    fn read_manifest(
        &mut self,
        label: &str,
        place: Option<Place>,
        hint: Option<Ecosystem>,
        bytes: &[u8],
    ) -> Result<Held, String> {
        limits::check_manifest_size(bytes.len())?;
        if self.bytes_read + bytes.len() > limits::TOTAL_BYTES {
            return Err(limits::total_size_refusal());
        }
        self.bytes_read += bytes.len();
        let text = text::decode(bytes)?;
        let text = text::without_fence(&text);
        let Some(manifest) = manifest::read(text, hint)? else { return Ok(Held::Settings) };
        let fingerprint = text::fingerprint(text);
        self.keep(ManifestFile { label: label.into(), place, fingerprint, manifest })?;
        Ok(Held::Manifest)
    }

    fn keep(&mut self, file: ManifestFile) -> Result<(), String> {
        if let Some(earlier) = self.files.iter_mut().find(|kept| is_same_file(kept, &file)) {
            if earlier.place.is_none() && file.place.is_some() {
                *earlier = file;
            }
            return Ok(());
        }
        if self.files.len() >= limits::MANIFESTS {
            return Err(format!("past the limit of {} manifests", limits::MANIFESTS));
        }
        let weight: usize = self.files.iter().map(|kept| kept.manifest.weight()).sum();
        if weight + file.manifest.weight() > limits::DEPENDENCIES {
            return Err(format!("past the limit of {} dependencies in all", limits::DEPENDENCIES));
        }
        if let Some(caveat) = file.manifest.caveat {
            self.problems.add_note(&file.label, caveat);
        }
        self.files.push(file);
        Ok(())
    }
}

fn is_same_file(a: &ManifestFile, b: &ManifestFile) -> bool {
    let apart = matches!((&a.place, &b.place), (Some(a), Some(b)) if a.folders != b.folders);
    a.fingerprint == b.fingerprint && !apart && a.manifest == b.manifest
}
