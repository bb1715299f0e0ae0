//! The bytes that a signer may have signed, and what each form leaves out.

use a2a_edge_core::wire::{self, Host, Node};

pub(super) struct Form {
    value: Node<'static>,
    /// Its canonical JSON, in base64url.
    pub(super) payload: String,
}

/// The distinct forms, the fullest first.
pub(super) fn of(host: &dyn Host, served: &Node<'static>) -> Vec<Form> {
    let mut forms: Vec<Form> = Vec::new();
    for value in wire::signed_forms(host, served) {
        if forms.iter().all(|form| form.value != value)
            && let Some(json) = canonicalise(host, &value)
        {
            forms.push(Form { value, payload: super::to_base64url(host, &json) });
        }
    }
    forms
}

impl Form {
    pub(super) fn uncovered(&self, served: &Node) -> Vec<String> {
        let mut paths = Vec::new();
        compare(served, Some(&self.value), "", &mut paths);
        paths
    }
}

/// An empty object counts, since its presence can mean something: a scheme needed with no scopes.
fn compare(served: &Node, signed: Option<&Node>, path: &str, paths: &mut Vec<String>) {
    match (served, signed) {
        (Node::Object(_), Some(signed)) => {
            let dot = if path.is_empty() { "" } else { "." };
            for (name, member) in served.members() {
                compare(member, signed.get(name), &[path, dot, name].concat(), paths);
            }
        }
        (Node::List(items), Some(Node::List(signed))) if items.len() == signed.len() => {
            for (index, item) in items.iter().enumerate() {
                compare(item, signed.get(index), &format!("{path}[{index}]"), paths);
            }
        }
        _ if path == "signatures" => {}
        (Node::List(_), Some(_)) | (Node::Object(_), None) => paths.push(path.into()),
        (Node::Bool(false), _) | (_, Some(_)) => {}
        (_, None) if served.is_empty() => {}
        (_, None) => paths.push(path.into()),
    }
}

/// RFC 8785.
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub fn canonicalise(_: &dyn Host, value: &Node) -> Option<Vec<u8>> {
    serde_json_canonicalizer::to_vec(value).ok()
}

/// RFC 8785 is `JSON.stringify` with sorted names, and a list of names as its replacer sets their order.
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub fn canonicalise(host: &dyn Host, value: &Node) -> Option<Vec<u8>> {
    fn collect(value: &Node, names: &js_sys::Array) {
        for (name, member) in value.members() {
            names.push(&(&**name).into());
            collect(member, names);
        }
        value.items().iter().for_each(|item| collect(item, names));
    }
    let names = js_sys::Array::new();
    collect(value, &names);
    let value = js_sys::JSON::parse(&wire::text::to_string(host, value)).ok()?;
    Some(js_sys::JSON::stringify_with_replacer(&value, &names.sort()).ok()?.as_string()?.into())
}
