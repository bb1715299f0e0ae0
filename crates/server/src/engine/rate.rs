//! Counting a caller's calls, by the generic cell rate algorithm: each call adds its share of the
//! period to a debt, which time pays off, and which may not grow past the period.

use super::Engine;
use crate::store::{Receipt, Result};
use crate::{Rate, shard};
use a2a_edge_core::Id;
use serde::{Deserialize, Serialize};

/// An object keeps its memory for ten idle seconds, so a smaller debt is not worth a billed write.
const STORED_DEBT_MICROS: i64 = 10_000_000;

/// A limit that a call would break.
#[derive(Serialize, Deserialize)]
pub(crate) struct Excess {
    pub(crate) limit: String,
    pub(crate) wait_seconds: u64,
}

impl Engine {
    /// Counts one call against every limit or, if any would break, against none.
    pub(super) fn count_call(&self, address: &str, is_message: bool) -> Result<Option<Excess>> {
        let now = self.platform.now() * 1000;
        let mut debts = Vec::new();
        let mut longest: Option<(i64, &Rate)> = None;
        for rate in self.hosted.access.rates.iter().filter(|rate| rate.counts(is_message)) {
            let name = shard::fingerprint(&[address.as_bytes(), rate.to_string().as_bytes()]);
            let key = Id::joined("l1", format_args!("{name:032x}"));
            let period = rate.period.as_micros() as i64;
            let paid_at = self.paid_at(&key)?.max(now) + period / i64::from(rate.count);
            let wait = paid_at - now - period;
            if wait > longest.map_or(0, |(wait, _)| wait) {
                longest = Some((wait, rate));
            }
            debts.push((key, paid_at));
        }
        if let Some((wait, rate)) = longest {
            let wait_seconds = wait.unsigned_abs().div_ceil(1_000_000);
            return Ok(Some(Excess { limit: rate.to_string(), wait_seconds }));
        }
        for (key, paid_at) in debts {
            self.keep_debt(key, paid_at, now)?;
        }
        Ok(None)
    }

    fn paid_at(&self, key: &Id) -> Result<i64> {
        if let Some(paid_at) = self.debts.borrow().get(key) {
            return Ok(*paid_at);
        }
        Ok(self.store.receipt(key)?.map_or(0, |receipt| receipt.received))
    }

    /// A large debt is stored as a receipt for no task, and expires as receipts do.
    fn keep_debt(&self, key: Id, paid_at: i64, now: i64) -> Result<()> {
        if paid_at - now > STORED_DEBT_MICROS {
            let (key, nonce, expires) = (key.clone(), key.clone(), paid_at / 1000 + 1);
            let receipt = Receipt { key, task: None, nonce, received: paid_at, expires };
            self.arm(expires);
            self.commit(|writer| writer.put_receipt(&receipt))?;
        }
        let mut debts = self.debts.borrow_mut();
        if debts.len() == debts.capacity() {
            debts.retain(|_, paid_at| *paid_at > now);
        }
        debts.insert(key, paid_at);
        Ok(())
    }
}
