//! Where things live: object names, and the ids that lead to them. All of it is stored format.

use super::Caller;
use a2a_edge_core::Id;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) const MAX_SHARDS: u32 = 256;

/// A letter for the kind, then the format version.
const TASK: &str = "t1";
const CONTEXT: &str = "c1";

/// One object's identity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ObjectKey {
    pub(crate) agent: String,
    pub(crate) tenant: String,
    pub(crate) caller: Caller,
    pub(crate) shard: u32,
}

impl ObjectKey {
    pub(crate) fn name(&self) -> String {
        let Self { agent, tenant, caller: Caller { issuer, subject }, shard } = self;
        let fields = [agent, tenant, issuer, subject, &shard.to_string()];
        format!("a2a1-{:x}", hash(&fields.map(String::as_bytes)))
    }

    pub(crate) fn tenant(&self) -> Option<&str> {
        Some(self.tenant.as_str()).filter(|tenant| !tenant.is_empty())
    }

    pub(crate) fn sibling(&self, shard: u32) -> Self {
        Self { shard, ..self.clone() }
    }
}

pub(crate) fn is_object_name(text: &str) -> bool {
    text.strip_prefix("a2a1-")
        .is_some_and(|hash| hash.len() == 64 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Length prefixes keep `("ab", "c")` apart from `("a", "bc")`.
fn hash(fields: &[&[u8]]) -> sha2::digest::Output<Sha256> {
    let mut hasher = Sha256::new();
    for field in fields {
        hasher.update((field.len() as u64).to_be_bytes());
        hasher.update(field);
    }
    hasher.finalize()
}

/// The first half of the SHA-256 of `fields`.
pub(crate) fn fingerprint(fields: &[&[u8]]) -> u128 {
    u128::from_be_bytes(hash(fields).first_chunk().copied().unwrap_or_default())
}

pub(crate) fn new_task_id(shard: u32, random: u128) -> Id {
    Id::joined(TASK, format_args!("{shard}-{random:032x}"))
}

pub(crate) fn new_context_id(shard: u32, random: u128) -> Id {
    Id::joined(CONTEXT, format_args!("{shard}-{random:032x}"))
}

/// The end of a task's random id.
pub(crate) fn tag(task: &str) -> &str {
    task.get(task.len().saturating_sub(6)..).unwrap_or_default()
}

pub(crate) fn of_task(id: &str) -> Option<u32> {
    named_shard(TASK, id)
}

/// `None` for a context that a client named.
pub(crate) fn of_context(id: &str) -> Option<u32> {
    named_shard(CONTEXT, id)
}

fn named_shard(kind: &str, id: &str) -> Option<u32> {
    let (shard, random) = id.strip_prefix(kind)?.strip_prefix('-')?.split_once('-')?;
    let is_random = random.len() == 32 && random.bytes().all(|byte| byte.is_ascii_hexdigit());
    shard.parse().ok().filter(|_| is_random)
}

/// The shard of a name that a client chose, and the shards that it had under lower counts.
///
/// This is jump consistent hashing (Lamping and Veach, 2014): as the count rises a name moves only
/// to a new shard, and about ln(count) times, so there are few earlier homes to look in.
pub(crate) fn homes(name: &str, count: u32) -> (u32, Vec<u32>) {
    let (mut home, mut earlier) = (0_u32, Vec::new());
    loop {
        let draw = fingerprint(&[name.as_bytes(), &home.to_be_bytes()]) as u32;
        let next = ((u64::from(home) + 1) << 32) / (u64::from(draw) + 1);
        if next >= u64::from(count) {
            return (home, earlier);
        }
        earlier.push(home);
        home = next as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_after_any_raise() {
        for name in (0..200).map(|number| format!("context {number}")) {
            let (home, earlier) = homes(&name, 32);
            for lower in 1..32 {
                let (old, _) = homes(&name, lower);
                assert!(old == home || earlier.contains(&old), "{name} at {lower}");
            }
        }
    }

    #[test]
    fn names_spread_evenly() {
        let mut counts = [0; 16];
        for number in 0..16_000 {
            counts[homes(&number.to_string(), 16).0 as usize] += 1;
        }
        assert!(counts.iter().all(|count| (850..1150).contains(count)), "{counts:?}");
    }

    #[test]
    fn ids_carry_their_shard() {
        assert_eq!(new_task_id(12, 255).as_str(), "t1-12-000000000000000000000000000000ff");
        assert_eq!(of_task(&new_task_id(12, 255)), Some(12));
        assert_eq!(of_context(&new_context_id(3, 1)), Some(3));
        assert_eq!(of_task(&new_context_id(3, 1)), None);
        assert_eq!(of_task("t1-3-short"), None);
    }

    /// A change here orphans what users have stored.
    #[test]
    fn the_stored_format_holds() {
        let caller = Caller::named("alice");
        let key = ObjectKey { agent: "hotels".into(), tenant: String::new(), caller, shard: 0 };
        assert_eq!(
            key.name(),
            "a2a1-457781fd34ab7e617d3cbba1453d2fc2afc26ac7272e973aa190fb7381cd2bb5"
        );
        let caller = Caller::issued("https://login.example", "ada");
        let key = ObjectKey { tenant: "acme".into(), caller, shard: 12, ..key };
        assert_eq!(
            key.name(),
            "a2a1-0cccf8106c75bd0589f149f52240a977b1b6eddc48975838719232e4072caf74"
        );
        assert_eq!(homes("trip to Lisbon", 256), (130, vec![0, 4, 8, 14, 93, 98]));
    }
}
