use Number::{Fraction, Natural, Negative};

/// A JSON number. It holds what `serde_json`'s does, but lets a node take 16 bytes, not 24, in
/// WebAssembly. Nodes are moved so often that this saves a tenth of the time to read an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Natural(Packed<u64>),
    Negative(Packed<i64>),
    /// Always finite.
    Fraction(Packed<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed(4))]
pub struct Packed<T: Copy>(T);

impl Number {
    /// `None` unless it is finite.
    pub fn from_f64(number: f64) -> Option<Self> {
        number.is_finite().then_some(Fraction(Packed(number)))
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        match self {
            Natural(Packed(number)) => number as f64,
            Negative(Packed(number)) => number as f64,
            Fraction(Packed(number)) => number,
        }
    }

    /// `None` for a fraction, and below zero.
    pub fn as_u64(self) -> Option<u64> {
        if let Natural(Packed(number)) = self { Some(number) } else { None }
    }

    /// `None` for a fraction, and for a number that does not fit.
    pub fn as_i64(self) -> Option<i64> {
        if let Negative(Packed(number)) = self {
            Some(number)
        } else {
            self.as_u64()?.try_into().ok()
        }
    }

    pub(crate) fn into_value(self) -> serde_json::Value {
        match self {
            Natural(Packed(number)) => number.into(),
            Negative(Packed(number)) => number.into(),
            Fraction(Packed(number)) => number.into(),
        }
    }
}

impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match *self {
            Natural(Packed(number)) => output.serialize_u64(number),
            Negative(Packed(number)) => output.serialize_i64(number),
            Fraction(Packed(number)) => output.serialize_f64(number),
        }
    }
}

impl From<u64> for Number {
    fn from(number: u64) -> Self {
        Natural(Packed(number))
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        u64::try_from(number).map_or(Negative(Packed(number)), Self::from)
    }
}

impl From<i32> for Number {
    fn from(number: i32) -> Self {
        i64::from(number).into()
    }
}
