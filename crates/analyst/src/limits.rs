//! Bounds that keep one analysis inside a 128 MB isolate.

pub const MIB: usize = 1024 * 1024;

pub const ZIP_ENTRIES: usize = 100_000;
pub const MANIFESTS: usize = 500;
pub const MANIFEST_BYTES: usize = MIB;
pub const TOTAL_BYTES: usize = 16 * MIB;
pub const DEPENDENCIES: usize = 10_000;
/// Names, versions and paths are copied for each dependency that refers to them.
pub const FIELD_BYTES: usize = 400;
/// A TOML token of one byte can become a table of several hundred.
pub const TOML_TOKENS: usize = 50_000;
pub const TOML_DEPTH: usize = 64;
pub const PROBLEMS: usize = 100;

pub fn check_manifest_size(bytes: usize) -> Result<(), String> {
    if bytes > MANIFEST_BYTES {
        return Err(format!(
            "larger than the limit of {} MiB for a manifest",
            MANIFEST_BYTES / MIB
        ));
    }
    Ok(())
}

pub fn total_size_refusal() -> String {
    format!("the manifests add up to more than the limit of {} MiB", TOTAL_BYTES / MIB)
}
