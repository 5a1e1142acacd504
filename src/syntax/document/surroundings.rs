//! What the words and signs around a formula say of it.

use super::lexer::{Lexeme, Sign};
use super::spelling::is_short;

/// How many lexemes back the word "goal" still names a formula.
pub const LONGEST_LABEL: usize = 60;
/// In lexemes, of what may stand between two lines that were meant as one axiom.
pub const LONGEST_REMARK: usize = 15;
/// Words with which a condition goes on.
const CONTINUATIONS: [&str; 9] = ["and", "or", "but", "xor", "unless", "except", "provided", "if", "when"];

/// Whether these lexemes end in the start of a line, or in a label such as `(3)` or `Start:`.
pub fn starts_its_line(before: &[Lexeme]) -> bool {
    let word = before
        .iter()
        .rev()
        .take_while(|it| !it.is_line_end() && !matches!(it.sign, Sign::Colon | Sign::FullStop));
    word.take(LONGEST_LABEL).all(|it| !it.is_word() || it.text.len() == 1 || it.is("if"))
}

pub fn ends_its_line(after: &[Lexeme]) -> bool {
    let rest = after.iter().take_while(|it| !it.is_line_end() && it.sign != Sign::FullStop);
    rest.take(LONGEST_LABEL).all(|it| !it.is_word() && it.sign != Sign::Colon)
}

/// Whether an axiom stops at a sign that cannot be read, with more of it to come.
pub fn is_cut_short(axiom: &[Lexeme], after: &[Lexeme]) -> bool {
    let is_unknown_sign = after[0].sign == Sign::Other
        && after[0].text.starts_with(|it| ('∀'..='⋿').contains(&it) || it == '…');
    let rest = after
        .iter()
        .take(LONGEST_LABEL)
        .take_while(|it| !it.is_line_end() && ![Sign::FullStop, Sign::Comma, Sign::Colon].contains(&it.sign));
    let mut signs = rest.take_while(|it| it.text != "(").filter(|it| !it.is_word() && it.text != ";");
    looks_like_an_axiom(axiom) && (is_unknown_sign || signs.any(|it| matches!(it.sign, Sign::And | Sign::Or)))
}

/// The start of the rest of a line, if that reads like a further condition.
pub fn unread_condition(after: &[Lexeme]) -> Option<&Lexeme> {
    let length = after
        .iter()
        .take(LONGEST_REMARK)
        .take_while(|it| !it.is_line_end() && it.sign != Sign::FullStop)
        .count();
    let rest = &after[usize::from(after[0].sign == Sign::Comma).min(length)..length];
    let is_another_axiom =
        has_arrow(&after[..after.iter().take(LONGEST_LABEL).take_while(|it| !it.is_line_end()).count()]);
    let first = rest.first().filter(|it| it.is_word() && !is_another_axiom)?;
    let has_comparison = rest.iter().any(|it| matches!(it.sign, Sign::Comparison(_)) && !it.is_word());
    (CONTINUATIONS.iter().any(|word| first.is(word)) || first.is("where") && has_comparison).then_some(first)
}

/// Whether a formula is only the end of a longer one, whose start could not be read. An arrow may also be a bullet.
pub fn is_fragment(before: &[Lexeme], formula: &[Lexeme]) -> bool {
    let [.., earlier, connective] = before else { return false };
    let is_bullet = earlier.is_line_end() || earlier.sign == Sign::Colon || has_arrow(formula);
    has_connective(std::slice::from_ref(connective))
        && !connective.is_word()
        && connective.text != ";"
        && !is_bullet
}

/// As in "we have all items: …".
pub fn is_quantifier_of_prose(lexemes: &[Lexeme], at: usize) -> bool {
    let is_common_word = ["all", "some", "exist"].iter().any(|word| lexemes[at].is(word));
    is_common_word && at > 0 && lexemes[at - 1].sign == Sign::Name && !is_short(&lexemes[at + 1].text)
}

/// The first line end from this index on that has no connective beside it.
pub fn end_of_axiom(lexemes: &[Lexeme], from: usize) -> usize {
    let is_joined = |at: usize| [at - 1, at + 1].iter().any(|&side| has_connective(&lexemes[side..=side]));
    let is_end =
        |&at: &usize| lexemes[at].sign == Sign::Break || lexemes[at].sign == Sign::LineEnd && !is_joined(at);
    (from..lexemes.len()).find(is_end).unwrap_or(lexemes.len())
}

/// If a Prolog rule or directive starts at this index, the index of its full stop.
pub fn prolog_rule_end(lexemes: &[Lexeme], at: usize) -> Option<usize> {
    if at > 0 && !lexemes[at - 1].is_line_end() {
        return None;
    }
    let mut line = lexemes[at..].iter().take_while(|it| !it.is_line_end());
    let neck = at + line.position(|it| it.sign == Sign::Neck)?;
    if neck > at && lexemes[neck - 1].sign != Sign::Close && neck != at + 1 {
        return None;
    }
    let mut body = (neck..lexemes.len() - 1)
        .take_while(|&at| at == neck || ![Sign::Break, Sign::Neck].contains(&lexemes[at].sign));
    body.find(|&at| {
        lexemes[at].sign == Sign::FullStop && (!lexemes[at + 1].is_attached || lexemes[at + 1].is_line_end())
    })
}

/// Without an arrow or a defining `=`, it may well be a clause form or a step of a proof. With no atom but Poss, it is
/// a general schema.
pub fn looks_like_an_axiom(lexemes: &[Lexeme]) -> bool {
    let applied = || {
        lexemes
            .windows(2)
            .filter(|pair| pair[1].text == "(")
            .map(|pair| &pair[0])
            .filter(|it| it.sign == Sign::Name)
    };
    // Golog's `Do` is about programs.
    let is_keyword = |name: &Lexeme| {
        ["poss", "do", "result", "goal"].iter().any(|word| name.is(word)) && name.text != "Do"
    };
    let is_about_situations =
        applied().any(is_keyword) || lexemes.iter().any(|it| it.is("s0") || it.is("s_0"));
    let is_particular = applied().any(|name| !name.is("poss"))
        || lexemes.windows(3).any(|it| it[0].is("poss") && !is_short(&it[2].text));
    let defines =
        lexemes.windows(2).any(|pair| pair[0].sign == Sign::Close && pair[1].sign == Sign::Comparison("="));
    is_about_situations && is_particular && (defines || has_arrow(lexemes))
}

pub fn has_connective(lexemes: &[Lexeme]) -> bool {
    has_arrow(lexemes) || lexemes.iter().any(|it| matches!(it.sign, Sign::And | Sign::Or))
}

pub fn has_arrow(lexemes: &[Lexeme]) -> bool {
    lexemes
        .iter()
        .any(|it| matches!(it.sign, Sign::Implies | Sign::ImpliedBy | Sign::Equivalent | Sign::Neck))
}
