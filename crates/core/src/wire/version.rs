/// A version of A2A that the codecs speak.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Version {
    /// The version of the data model.
    #[default]
    #[serde(rename = "1.0")]
    V1_0,
    /// The version before it, which [`v0_3`](super::v0_3) translates.
    #[serde(rename = "0.3")]
    V0_3,
}

impl Version {
    /// Every version, the preferred one first.
    pub const ALL: &[Self] = &[Self::V1_0, Self::V0_3];

    /// Its name in a card and in the `A2A-Version` header.
    pub fn name(self) -> &'static str {
        match self {
            Self::V1_0 => crate::PROTOCOL_VERSION,
            Self::V0_3 => "0.3",
        }
    }

    /// The version that `name` means. The patch number never counts.
    /// Version 0.2 has the methods and values of 0.3, and counts as it.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().as_bytes();
        match if let [b'v' | b'V', numbers @ ..] = name { numbers } else { name } {
            b"1" | b"1.0" | [b'1', b'.', b'0', b'.', ..] => Some(Self::V1_0),
            [b'0', b'.', b'2' | b'3'] | [b'0', b'.', b'2' | b'3', b'.', ..] => Some(Self::V0_3),
            _ => None,
        }
    }
}
