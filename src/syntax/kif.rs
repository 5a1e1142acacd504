//! Recognises games in KIF, the prefix form of the Game Description Language, which is not read.

use std::path::Path;

use crate::diagnostic::Error;
use crate::text::decode;

const REFUSAL: &str = "this is a game in KIF, the prefix form of GDL, which sitcalc does not read; rulesheets are \
    infix, as in `legal(go) :- at(a)`, and have a name that ends in .hrf";

/// A game names its roles or has a rule long before this.
const TELLING_BYTES: usize = 64 << 10;

/// The reason to refuse a file that has KIF's extension or content.
pub fn refusal(name: &str, bytes: &[u8]) -> Option<Error> {
    let extension = Path::new(name).extension().unwrap_or_default();
    let start = decode(&bytes[..bytes.len().min(TELLING_BYTES)]);
    (extension.eq_ignore_ascii_case("kif") || is_kif(&start)).then(|| Error::new(name, REFUSAL))
}

fn is_kif(text: &str) -> bool {
    let mut code =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';')).peekable();
    let is_telling = |line: &str| {
        let head = line.strip_prefix('(').and_then(|list| list.split_whitespace().next());
        head.is_some_and(|head| ["role", "init", "<="].iter().any(|word| head.eq_ignore_ascii_case(word)))
    };
    code.peek().is_some_and(|first| first.starts_with('(')) && code.any(is_telling)
}
