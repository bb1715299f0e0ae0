//! Finds and inflates the manifests in a zip, and nothing else in it.

use std::collections::BTreeMap;

use crc::{CRC_32_ISO_HDLC, Crc};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::file_type::base_name;
use crate::limits;
use crate::model::Ecosystem;

const FOREIGN_FOLDERS: [&str; 20] = [
    ".cache",
    ".cargo",
    ".git",
    ".hg",
    ".next",
    ".nox",
    ".nuxt",
    ".output",
    ".pnpm-store",
    ".svn",
    ".tox",
    ".venv",
    ".wrangler",
    ".yarn",
    "__MACOSX",
    "__pycache__",
    "bower_components",
    "dist",
    "node_modules",
    "site-packages",
];
/// Also plausible names for a package, so a manifest directly inside one is read.
const FOREIGN_PARENTS: [&str; 3] = ["target", "vendor", "venv"];
static CHECKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
const DAMAGED: &str = "the zip is truncated or damaged";

pub struct Zip<'a> {
    archive: ZipSliceArchive<&'a [u8]>,
    pub manifests: Vec<Entry>,
    /// How many manifests were passed over, by the folder that held them.
    pub skipped: BTreeMap<&'static str, usize>,
}

pub struct Entry {
    pub path: String,
    pub ecosystem: Ecosystem,
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_symlink: bool,
}

impl Entry {
    fn size(&self) -> usize {
        let size =
            self.wayfinder.uncompressed_size_hint().max(self.wayfinder.compressed_size_hint());
        usize::try_from(size).unwrap_or(usize::MAX)
    }
}

impl<'a> Zip<'a> {
    /// Checks the limits against the zip's directory, before anything is inflated.
    pub fn open(bytes: &'a [u8], byte_budget: usize) -> Result<Self, String> {
        let archive = ZipArchive::from_slice(bytes).map_err(|_| DAMAGED)?;
        let mut manifests = Vec::new();
        let mut skipped = BTreeMap::new();
        for (index, record) in archive.entries().enumerate() {
            if index >= limits::ZIP_ENTRIES {
                return Err(over_limit(limits::ZIP_ENTRIES, "entries"));
            }
            let record = record.map_err(|_| DAMAGED)?;
            let path = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
            let is_named = |e: &Ecosystem| base_name(&path).eq_ignore_ascii_case(e.file_name());
            let Some(ecosystem) = Ecosystem::ALL.into_iter().find(is_named) else { continue };
            if let Some(folder) = foreign_folder(&path) {
                *skipped.entry(folder).or_default() += 1;
                continue;
            }
            if record.flags().is_encrypted() {
                return Err("the zip is encrypted; send one without a password".into());
            }
            if path.len() > limits::FIELD_BYTES {
                return Err(over_limit(limits::FIELD_BYTES, "bytes in a manifest's path"));
            }
            if manifests.len() >= limits::MANIFESTS {
                return Err(over_limit(limits::MANIFESTS, "manifests"));
            }
            let (wayfinder, method) = (record.wayfinder(), record.compression_method());
            let is_symlink = record.mode().is_symlink();
            let index = manifests.partition_point(|other: &Entry| other.path <= path);
            manifests.insert(index, Entry { path, ecosystem, wayfinder, method, is_symlink });
        }
        if manifests.is_empty() {
            return Err(no_manifests(&skipped));
        }
        let readable = manifests.iter().map(Entry::size).filter(|&n| n <= limits::MANIFEST_BYTES);
        if readable.sum::<usize>() > byte_budget {
            return Err(limits::total_size_refusal());
        }
        Ok(Self { archive, manifests, skipped })
    }

    pub fn inflate(&self, entry: &Entry) -> Result<Vec<u8>, String> {
        limits::check_manifest_size(entry.size())?;
        if entry.is_symlink {
            return Err("a symbolic link, which is not followed".into());
        }
        let stored = self.archive.get_entry(entry.wayfinder).map_err(|_| DAMAGED)?;
        let bytes = match entry.method {
            CompressionMethod::STORE => stored.data().to_vec(),
            CompressionMethod::DEFLATE => {
                decompress_to_vec_with_limit(stored.data(), entry.size()).map_err(|_| DAMAGED)?
            }
            other => {
                let method = other.as_u16();
                return Err(format!(
                    "zip compression method {method} is not supported; use Deflate"
                ));
            }
        };
        if CHECKSUM.checksum(&bytes) != stored.claim_verifier().crc {
            return Err(format!("{DAMAGED} (wrong checksum)"));
        }
        Ok(bytes)
    }
}

fn foreign_folder(path: &str) -> Option<&'static str> {
    let (folders, _) = path.rsplit_once('/')?;
    let parents = folders.rsplit_once('/').map_or("", |(parents, _)| parents);
    let first_of = |names: &[&'static str], path: &str| {
        path.split('/')
            .find_map(|step| names.iter().copied().find(|n| n.eq_ignore_ascii_case(step)))
    };
    first_of(&FOREIGN_FOLDERS, folders).or_else(|| first_of(&FOREIGN_PARENTS, parents))
}

fn over_limit(limit: usize, what: &str) -> String {
    format!("the zip has more than the limit of {limit} {what}")
}

fn no_manifests(skipped: &BTreeMap<&str, usize>) -> String {
    let mut cause = String::from("the zip has no Cargo.toml, package.json or pyproject.toml");
    if !skipped.is_empty() {
        cause.push_str(" outside ");
        cause.push_str(&skipped.keys().copied().collect::<Vec<_>>().join(", "));
    }
    cause
}
