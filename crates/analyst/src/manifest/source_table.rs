//! The `path`, `git` and `url` keys, which Cargo, Poetry and uv spell alike.

use super::field::Field;
use crate::model::{Dependency, Source};

pub fn apply(table: &Field, dependency: &mut Dependency) -> Result<(), String> {
    if let Some(path) = table.text_at("path")? {
        dependency.set_source(Source::Path, &path);
    } else if let Some(mut url) = table.text_at("git")? {
        for key in ["rev", "tag", "branch"] {
            if let Some(reference) = table.text_at(key)? {
                url = format!("{url}#{reference}");
                break;
            }
        }
        dependency.set_source(Source::Git, &url);
    } else if let Some(url) = table.text_at("url")? {
        dependency.set_source(Source::Url, &url);
    } else {
        for key in ["registry", "source", "index"] {
            if let Some(registry) = table.text_at(key)? {
                dependency.set_source(Source::Registry, &registry);
            }
        }
    }
    Ok(())
}
