use super::{read_card, to_json};
use crate::SecurityScheme;
use serde_json::Value;

/// What a signer may have signed of one card, before RFC 8785 is applied. Implementations disagree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignedForms {
    /// The card as served, which the Go SDK signs.
    pub served: Value,
    /// The specification's form: required and explicitly set fields, and no unknown member or scheme.
    pub specified: Value,
    /// The card as served, without anything empty.
    pub served_pruned: Value,
    /// The specification's form without anything empty, which the JavaScript and Python SDKs sign.
    pub specified_pruned: Value,
}

impl SignedForms {
    /// The forms of a card's JSON, none of which has its signatures.
    pub fn of(served: &Value) -> Self {
        let mut card = read_card(&to_json(served)).ok();
        if let Some(card) = &mut card {
            card.security_schemes.retain(|_, it| !matches!(it, SecurityScheme::Unrecognised(_)));
        }
        let specified = card.and_then(|card| serde_json::from_slice(&to_json(&card)).ok());
        let [served, specified] = [served.clone(), specified.unwrap_or_else(|| served.clone())]
            .map(|mut form| {
                form.as_object_mut().map(|card| card.remove("signatures"));
                form
            });
        let (mut served_pruned, mut specified_pruned) = (served.clone(), specified.clone());
        prune(&mut served_pruned);
        prune(&mut specified_pruned);
        Self { served, specified, served_pruned, specified_pruned }
    }
}

/// Whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => {
            items.retain_mut(prune);
            !items.is_empty()
        }
        Value::Object(members) => {
            members.retain(|_, member| prune(member));
            !members.is_empty()
        }
        _ => true,
    }
}
