//! Reads `Cargo.toml`, `package.json` and `pyproject.toml` files and reports what depends on what.
//!
//! ```
//! let mut project = project_analyst::Project::default();
//! project.add_file(Some("package.json"), br#"{"name": "site", "dependencies": {"ui": "^1"}}"#);
//! project.add_text(r#"And this one: {"name": "ui", "version": "1.2.0"}"#);
//!
//! let analysis = project.analyse();
//! assert!(analysis.report().concat().contains("`site` depends on `ui`"));
//! assert_eq!(analysis.graph()["edges"][0]["to"], "npm:ui");
//! ```

mod analysis;
mod input;
mod limits;
mod manifest;
mod model;
mod output;
mod place;
mod problem;
mod project;

pub use analysis::Analysis;
pub use problem::Problem;
pub use project::Project;
