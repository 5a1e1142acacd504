//! What the spelling of a name shows.

/// Whether a name is one letter, perhaps with digits, an index or primes after it.
pub fn is_short(name: &str) -> bool {
    stem(name).chars().count() == 1 && name.starts_with(char::is_alphabetic) && !name.contains('-')
}

/// A name without its index, digits or primes.
pub fn stem(name: &str) -> &str {
    name.split('_').next().unwrap_or(name).trim_end_matches(|c: char| !c.is_alphabetic())
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub fn is_situation_name(name: &str) -> bool {
    name.strip_prefix(['s', 'S'])
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic) && !rest.contains('-'))
}

/// A name as Prolog needs it, with a small first letter: `At` is `at`, and `NB` is `nb`.
pub fn prolog_name(name: &str) -> String {
    if !name.contains(char::is_lowercase) {
        return name.to_lowercase();
    }
    name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect()
}
