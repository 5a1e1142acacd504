//! The word in the server's address that only the user who started it knows.

use subtle::ConstantTimeEq;

/// The random part of the server's address. It is new for each run, so it is of no use to whoever takes the port next.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn random() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self(format!("{:032x}", u128::from_ne_bytes(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is the first segment of a request's path. The time taken tells nothing of how much of it matches.
    pub fn begins(&self, path: &str) -> bool {
        let first = path.split('/').nth(1).unwrap_or_default();
        self.0.as_bytes().ct_eq(first.as_bytes()).into()
    }
}
