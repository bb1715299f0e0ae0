use super::form::{Tree, View};
use super::{Host, Native, Node, read_card_as, to_json};
use crate::json_name;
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
        let json = to_json(served);
        let served = Node::parse(&json).unwrap_or_default().into_sorted();
        let [served, specified, served_pruned, specified_pruned] =
            signed_forms(&Native, &served).map(Node::into_value);
        Self { served, specified, served_pruned, specified_pruned }
    }
}

/// The [`SignedForms`] of a [sorted](Node::into_sorted) card, in the order of that struct.
pub fn signed_forms(host: &dyn Host, served: &Node<'static>) -> [Node<'static>; 4] {
    let [mut served, mut specified] = [served.clone(), specified_form(host, served)];
    for form in [&mut served, &mut specified] {
        if let Node::Object(card) = form {
            card.0.retain(|(name, _)| name != json_name!(signatures));
        }
    }
    let [mut served_pruned, mut specified_pruned] = [served.clone(), specified.clone()];
    prune(&mut served_pruned);
    prune(&mut specified_pruned);
    [served, specified, served_pruned, specified_pruned]
}

fn specified_form(host: &dyn Host, served: &Node<'static>) -> Node<'static> {
    let Ok(Node::Object(mut card)) = read_card_as::<Tree>(host, served.clone()).map(|it| it.0)
    else {
        return served.clone();
    };
    if let Some(Node::Object(schemes)) = card.peek(json_name!(security_schemes)) {
        schemes.0.retain(|(_, scheme)| View::<Tree, _>(scheme).demand(host).is_some());
        if schemes.0.is_empty() {
            card.remove(json_name!(security_schemes));
        }
    }
    Node::Object(card).into_sorted()
}

/// Whether anything is left.
fn prune(value: &mut Node) -> bool {
    match value {
        Node::List(items) => items.retain_mut(prune),
        Node::Object(members) => members.0.retain_mut(|(_, member)| prune(member)),
        _ => {}
    }
    !value.is_empty()
}
