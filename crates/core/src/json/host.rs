use super::Node;
use crate::{Error, Timestamp};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// The conversions that hold no protocol rule. A browser has them already, and so need not
/// download the libraries behind [`Native`].
pub trait Host {
    /// Reads JSON, which may start with a byte order mark.
    fn parse<'a>(&self, json: &'a [u8]) -> Result<Node<'a>, Error>;

    /// The shortest JSON that reads back as this finite number, and never as an integer.
    fn write_float(&self, number: f64) -> String;

    /// What [`Timestamp`] writes for the time that it reads in `text`.
    fn rewrite_time(&self, text: &str) -> Option<String>;

    /// Standard base64, with padding.
    fn encode_base64(&self, bytes: &[u8]) -> String;

    /// Reads standard base64, with or without padding. An error says what is wrong with it.
    fn decode_base64(&self, text: &str) -> Result<Vec<u8>, String>;
}

/// Rust's libraries for each conversion.
#[derive(Clone, Copy, Debug)]
pub struct Native;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

impl Host for Native {
    fn parse<'a>(&self, json: &'a [u8]) -> Result<Node<'a>, Error> {
        Node::parse(json)
    }

    fn write_float(&self, number: f64) -> String {
        serde_json::to_string(&number).unwrap_or_default()
    }

    fn rewrite_time(&self, text: &str) -> Option<String> {
        Timestamp::parse(text).map(|time| time.to_string())
    }

    fn encode_base64(&self, bytes: &[u8]) -> String {
        BASE64.encode(bytes)
    }

    fn decode_base64(&self, text: &str) -> Result<Vec<u8>, String> {
        BASE64.decode(text).map_err(|cause| cause.to_string())
    }
}
