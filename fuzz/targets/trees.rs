//! The browser's path against the typed one: the JSON reader, the normaliser and the reducer.
#![no_main]

use a2a_edge_core::wire::form::{Tree, Typed};
use a2a_edge_core::wire::{
    self, Binding, Call, Codec, Host, Native, Operation, TreeCall, Version, text,
};
use a2a_edge_core::{AgentCard, Task};

fn read(json: &[u8]) {
    let tree = text::read(json, |number| number.parse().expect("a number"));
    assert_eq!(tree, Native.parse(json).ok());
    let Some(tree) = tree else { return };
    let written = text::to_string(&Native, &tree.clone().into_sorted());
    assert_eq!(written, tree.clone().into_value().to_string());

    let card = wire::read_card_as::<Tree>(&Native, tree.clone());
    let card = card.map(|card| text::to_string(&Native, &card.0).into_bytes());
    assert_eq!(card, wire::read_card(json).map(|card: AgentCard| wire::to_json(&card)));
    for &operation in Operation::ALL {
        let call = TreeCall::read(&Native, operation, tree.clone());
        let call = call.map(|call| text::to_string(&Native, call.params()).into_bytes());
        assert_eq!(call, Call::from_json(operation, json).map(|call| wire::to_json(&call)));
    }
}

fn fold<'a>(codec: Codec, events: impl Iterator<Item = &'a [u8]>) {
    let (mut typed_task, mut tree_task) = (None::<Task>, None);
    for data in events {
        let (typed, tree) = (codec.read_event::<Typed>(data), codec.read_event::<Tree>(data));
        assert_eq!(typed.as_ref().map(Option::is_some), tree.as_ref().map(Option::is_some));
        let (Ok(Some(typed)), Ok(Some(tree))) = (typed, tree) else { continue };
        let typed = typed.into();
        typed_task = typed_task.or_else(|| Task::implied_by(&typed));
        tree_task = tree_task.or_else(|| tree.implied_task());
        let (Some(typed_task), Some(tree_task)) = (&mut typed_task, &mut tree_task) else {
            continue;
        };
        assert_eq!(tree_task.edit().apply(&tree), typed_task.apply(typed));
        assert_eq!(text::to_string(&Native, &tree_task.0).into_bytes(), wire::to_json(typed_task));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read(input);
    for &version in Version::ALL {
        fold(Codec::new(&Native, Binding::HttpJson, version), input.split(|byte| *byte == b'\n'));
    }
});
