use super::{read_card, read_json, to_json};
use crate::SecurityScheme;
use core::mem;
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
            retain(&mut card.security_schemes, |(_, it)| {
                !matches!(it, SecurityScheme::Unrecognised(_))
            });
        }
        let specified = card.and_then(|card| read_json(&to_json(&card)).ok());
        let [served, specified] = [served.clone(), specified.unwrap_or_else(|| served.clone())]
            .map(|mut form| {
                if let Value::Object(card) = &mut form {
                    retain(card, |(name, _)| name != "signatures");
                }
                form
            });
        let (mut served_pruned, mut specified_pruned) = (served.clone(), specified.clone());
        prune(&mut served_pruned);
        prune(&mut specified_pruned);
        Self { served, specified, served_pruned, specified_pruned }
    }
}

/// Builds the map again, since removal from a B-tree is much code for a browser to download.
fn retain<Entry, Map: Default + IntoIterator<Item = Entry> + Extend<Entry>>(
    map: &mut Map,
    keep: impl Fn(&mut Entry) -> bool,
) {
    let entries = mem::take(map).into_iter();
    map.extend(entries.filter_map(|mut entry| keep(&mut entry).then_some(entry)));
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
            retain(members, |(_, member)| prune(member));
            !members.is_empty()
        }
        _ => true,
    }
}
