//! The bytes that a signer may have signed, and what each form leaves out.

use a2a_edge_core::wire::SignedForms;
use serde_json::Value;

pub(super) struct Form {
    value: Value,
    pub(super) canonical: Vec<u8>,
}

/// The distinct forms, the fullest first.
pub(super) fn of(served: &Value) -> Vec<Form> {
    let SignedForms { served, specified, served_pruned, specified_pruned, .. } =
        SignedForms::of(served);
    let mut forms: Vec<Form> = Vec::new();
    for value in [served, specified, served_pruned, specified_pruned] {
        if let Some(canonical) = canonicalise(&value)
            && forms.iter().all(|form| form.canonical != canonical)
        {
            forms.push(Form { value, canonical });
        }
    }
    forms
}

impl Form {
    pub(super) fn uncovered(&self, served: &Value) -> Vec<String> {
        let mut paths = Vec::new();
        compare(served, Some(&self.value), "", &mut paths);
        paths.retain(|path| path != "signatures");
        paths
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

/// An empty object counts, since its presence can mean something: a scheme needed with no scopes.
fn compare(served: &Value, signed: Option<&Value>, path: &str, paths: &mut Vec<String>) {
    let is_default = (is_empty(served) && !served.is_object()) || served.as_bool() == Some(false);
    match (served, signed) {
        (Value::Object(members), Some(signed)) => {
            let dot = if path.is_empty() { "" } else { "." };
            for (name, member) in members {
                compare(member, signed.get(name), &[path, dot, name].concat(), paths);
            }
        }
        (Value::Array(items), Some(Value::Array(signed))) if items.len() == signed.len() => {
            for (index, item) in items.iter().enumerate() {
                compare(item, signed.get(index), &format!("{path}[{index}]"), paths);
            }
        }
        (Value::Array(_), Some(_)) => paths.push(path.into()),
        (_, None) if !is_default => paths.push(path.into()),
        _ => {}
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn canonicalise(value: &Value) -> Option<Vec<u8>> {
    serde_json_canonicalizer::to_vec(value).ok()
}

/// RFC 8785 is `JSON.stringify` with sorted names, and a list of names as its replacer sets their order.
#[cfg(target_arch = "wasm32")]
fn canonicalise(value: &Value) -> Option<Vec<u8>> {
    fn collect(value: &Value, names: &js_sys::Array) {
        for (name, member) in value.as_object().into_iter().flatten() {
            names.push(&name.into());
            collect(member, names);
        }
        value.as_array().into_iter().flatten().for_each(|item| collect(item, names));
    }
    let names = js_sys::Array::new();
    collect(value, &names);
    let value = super::web_crypto::to_js(value).ok()?;
    Some(js_sys::JSON::stringify_with_replacer(&value, &names.sort()).ok()?.as_string()?.into())
}
