//! Enforcing, and publishing, who may do what.

mod authenticate;
mod challenge;
mod permit;
mod publish;
mod rate;
mod skills;
mod tenant;

pub(super) use authenticate::authenticate;
pub(super) use challenge::Refusal;
pub(super) use permit::{Permit, issue};
pub(super) use publish::publish;
pub(super) use rate::{count_authentication, count_call};
pub(super) use tenant::choose_tenant;
