#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::{edges, graph_of};
use serde_json::json;

const STANDARD: &str = r#"
[project]
name = "Shop_API"
dependencies = ["Requests[socks] >= 2, <3 ; os_name == 'nt'", "shop.core"]
optional-dependencies.all = ["shop-api[fast]"]
[dependency-groups]
test = ["pytest", { include-group = "lint" }]
[tool.uv.sources]
shop-core = { workspace = true }
"#;
const POETRY: &str = r#"
[tool.poetry]
name = "Shop-Core"
[tool.poetry.dependencies]
python = "^3.11"
numpy = [{ version = "^1", python = "<3.12" }, { version = "^2", python = ">=3.12" }]
[tool.poetry.group.docs.dependencies]
theme = { path = "../theme" }
"#;

#[test]
fn standard_tables_with_normalised_names() {
    let graph = graph_of(&[("pyproject.toml", STANDARD), ("pyproject.toml", POETRY)]);
    assert_eq!(
        graph["packages"][0]["dependencies"],
        json!([
            {"name": "requests", "requirement": ">=2,<3", "kind": "normal", "source": "registry",
             "condition": "os_name == 'nt'"},
            {"name": "shop-core", "kind": "normal", "source": "workspace", "package": "python:shop-core"},
            {"name": "shop-api", "kind": "normal", "source": "registry", "optional": true, "group": "all"},
            {"name": "pytest", "kind": "dev", "source": "registry", "group": "test"},
        ])
    );
    assert_eq!(edges(&graph), ["python:shop-api > python:shop-core"]);
}

#[test]
fn poetry_tables() {
    assert_eq!(
        graph_of(&[("pyproject.toml", POETRY)])["packages"][0]["dependencies"],
        json!([
            {"name": "numpy", "requirement": "^1", "kind": "normal", "source": "registry", "condition": "python <3.12"},
            {"name": "numpy", "requirement": "^2", "kind": "normal", "source": "registry", "condition": "python >=3.12"},
            {"name": "theme", "kind": "dev", "source": "path", "location": "../theme", "group": "docs"},
        ])
    );
}

#[test]
fn dynamic_dependencies_are_not_taken_for_none() {
    let graph =
        graph_of(&[("pyproject.toml", "[project]\nname = 'a'\ndynamic = ['dependencies']")]);
    assert_eq!(
        graph["problems"][0]["cause"],
        "some dependencies are dynamic: the build computes them, so they are not listed"
    );
}
