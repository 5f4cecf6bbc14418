//! Points, exact to a hundredth.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number of points. Whole ones are written without a decimal point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
pub struct Points(#[schemars(with = "f64")] i64);

impl Points {
    pub const ZERO: Points = Points(0);

    /// The nearest hundredth.
    pub fn new(points: f64) -> Self {
        Points((points * 100.0).round() as i64)
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub fn hundredths(self) -> i64 {
        self.0
    }

    /// Reads points that may be negative.
    pub fn deserialize_signed<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        let points = Some(f64::deserialize(deserializer)?).filter(|points| points.abs() <= 1e6);
        let too_large = || serde::de::Error::custom("a number from -1000000 to 1000000 is needed");
        points.map(Points::new).ok_or_else(too_large)
    }

    /// Such as `+1` or `−0.5`.
    pub fn signed(self) -> String {
        format!("{}{}", if self.0 < 0 { '−' } else { '+' }, Points(self.0.abs()))
    }

    /// `earned / of` of these points, rounded down to a multiple of `step`.
    pub fn share(self, earned: usize, of: usize, step: Points) -> Points {
        let exact = self.0 * earned as i64 / of.max(1) as i64;
        Points(exact - exact % step.0.max(1))
    }
}

impl Add for Points {
    type Output = Points;
    fn add(self, other: Points) -> Points {
        Points(self.0 + other.0)
    }
}

impl Sub for Points {
    type Output = Points;
    fn sub(self, other: Points) -> Points {
        Points(self.0 - other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_i64(self.0 / 100),
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let points = f64::deserialize(deserializer)?;
        if (0.0..=1e6).contains(&points) {
            Ok(Points::new(points))
        } else {
            Err(serde::de::Error::custom("points must be a number from 0 to 1000000"))
        }
    }
}
