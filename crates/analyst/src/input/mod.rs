//! Gets the text of manifests out of files, zips and messages.

pub mod archive;
pub mod file_type;
pub mod pasted;
pub mod text;
